from typing import Any

from django.conf import settings
from django.db import models
from django.utils import timezone

from annotator.corpus.models import Changeset
from annotator.jobs.models import Job
from annotator.projects.models import Project


class Upload(models.Model):
    """Files that were given for import, and what came of them."""

    project = models.ForeignKey(Project, models.CASCADE)
    title = models.CharField(max_length=255)
    #: `[name, path in storage, size]` for each file. Empty once they have been deleted.
    files = models.JSONField(default=list)
    #: The fields of `importing.choices.Choices`.
    choices = models.JSONField(default=dict)
    #: Of the last preview or import. `samples` is there only until the import.
    summary: Any = models.JSONField(null=True)
    #: The whole report as `[English, Chinese]` lines, which may be many.
    report = models.JSONField(default=list)
    job = models.ForeignKey(Job, models.SET_NULL, null=True)
    #: Set once it is imported.
    changeset = models.OneToOneField(Changeset, models.SET_NULL, null=True)
    created_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True)
    created_at = models.DateTimeField(default=timezone.now)


class Release(models.Model):
    """A frozen version of the corpus."""

    project = models.ForeignKey(Project, models.CASCADE)
    name = models.CharField(max_length=100)
    #: In storage. Empty once it is withdrawn, because something in it was purged.
    path = models.CharField(max_length=255)
    size = models.BigIntegerField()
    sha256 = models.CharField(max_length=64)
    card = models.JSONField()
    sentence_ids = models.JSONField()
    created_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="release_name")]
