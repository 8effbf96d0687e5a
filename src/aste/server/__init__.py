"""The HTTP service. Needs the `serve` extra."""
