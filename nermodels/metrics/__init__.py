"""Scores of spans against other spans."""
