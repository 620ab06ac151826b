"""How far a labelled corpus can be trusted: agreement, merging and likely errors."""
