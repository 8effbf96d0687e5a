"""Thin layers that put the one extractor into other tools."""
