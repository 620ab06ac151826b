"""Exports stream from the database. A release is an export that is kept."""
