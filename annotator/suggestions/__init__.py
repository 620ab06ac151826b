"""Stored proposals, by sentence and suggester."""
