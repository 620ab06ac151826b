"""A project's terminology as it is stored: which codes are known, and what they are called."""
