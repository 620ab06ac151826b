"""Documents, sentences and their accepted spans."""
