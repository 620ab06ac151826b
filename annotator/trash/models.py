from django.db import models
from django.utils import timezone


class PendingDeletion(models.Model):
    """A stored file that is to go. The row lasts until the file is known to be gone."""

    path = models.CharField(max_length=255, primary_key=True)
    due_at = models.DateTimeField(default=timezone.now)
