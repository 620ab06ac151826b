"""Stored files that wait to be deleted. Use them through `annotator.storage`."""
