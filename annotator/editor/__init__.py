"""The editor's endpoints: the queue, with its suggestions, and saving."""
