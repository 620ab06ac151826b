"""Terminologies: reading them as they are published, and searching them."""
