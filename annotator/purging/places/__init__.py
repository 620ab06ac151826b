"""The places where a project stores text. Each can find a string, and remove it."""
