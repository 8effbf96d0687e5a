"""Choosing sentences for people to label, and writing them for their tool."""
