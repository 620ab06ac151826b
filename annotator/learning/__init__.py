"""Training runs, model versions and suggestions."""
