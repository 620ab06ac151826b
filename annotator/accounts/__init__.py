"""People, one-time links, personal tokens and the audit log."""
