"""Trained models, which load and tag without torch. `registry` lists them by name."""
