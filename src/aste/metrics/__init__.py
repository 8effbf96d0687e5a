"""The one scorer, and what is built on it."""
