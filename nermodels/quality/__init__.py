"""How far a labelled corpus can be trusted: agreement, merging and likely errors.

An *item* is a sentence with everyone's markup, and a *reading* is one person's markup of it.
"""
