"""Fitting weights. Nothing here is imported to load a model or to tag."""
