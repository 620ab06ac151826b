"""Browsing, searching and repairing the corpus."""
