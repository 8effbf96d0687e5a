"""Reproducing the paper, evaluating models and describing data."""
