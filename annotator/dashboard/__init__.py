"""A project's progress and pace, and the counts and lengths of its accepted spans."""
