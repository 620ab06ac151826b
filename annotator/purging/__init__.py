"""Finding a string wherever a project stores it, and purging a string or a document for good."""
