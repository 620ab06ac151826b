"""Projects with their members, labels and guidelines."""
