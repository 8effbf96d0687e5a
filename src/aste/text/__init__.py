"""Sentences, words and windows, each with its offsets into the untouched text."""
