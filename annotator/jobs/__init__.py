"""Background work. The `Job` row is the truth; a Celery message carries only its id."""
