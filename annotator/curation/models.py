from django.conf import settings
from django.db import models
from django.utils import timezone

from annotator.projects.models import Label, Project


class LabelChange(models.Model):
    """The renaming, merging or deletion of a label, with what is needed to take it back."""

    class Kind(models.TextChoices):
        RENAME = "rename"
        MERGE = "merge"
        DELETE = "delete"

    project = models.ForeignKey(Project, models.CASCADE)
    kind = models.CharField(max_length=10, choices=Kind)
    label = models.ForeignKey(Label, models.CASCADE, related_name="+")
    into = models.ForeignKey(Label, models.CASCADE, null=True, related_name="+")
    #: What was done, as `[English, Chinese]`, with the names that the labels had then.
    summary = models.JSONField()
    #: The names that a renaming changed, as they were and as it made them.
    before = models.JSONField(default=dict)
    after = models.JSONField(default=dict)
    #: Whether a `relabel` job has yet to apply the change, or its undoing, to the sentences.
    unsettled = models.BooleanField(default=False)
    created_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True)
    created_at = models.DateTimeField(default=timezone.now)
    undone_at = models.DateTimeField(null=True)
