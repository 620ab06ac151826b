"""Changing the labels of a corpus that is in use, and completing sentences for new labels."""
