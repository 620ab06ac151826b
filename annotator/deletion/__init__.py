"""Deleting a project for good, and clearing deleted rows out of the database's files."""
