"""Stored files that wait to be deleted. `annotator.storage` is the way in."""
