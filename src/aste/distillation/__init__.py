"""Teaching a small model from a large one, on text that nobody has labelled."""
