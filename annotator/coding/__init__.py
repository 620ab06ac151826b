"""Giving codes to spans: uploading a terminology, searching it, and a term's earlier codes."""
