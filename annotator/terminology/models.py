"""A terminology's rows never change. Another is written beside it, and then takes its place."""

from django.db import models
from django.utils import timezone

from annotator.corpus.models import unindexed
from annotator.projects.models import Project
from nermodels.spans import CODE_CHARACTERS


class Terminology(models.Model):
    class State(models.TextChoices):
        #: Its rows are being written.
        PENDING = "pending"
        ACTIVE = "active"
        #: Replaced, removed or left unfinished. Its rows wait to be deleted.
        DISCARDED = "discarded"

    project = models.ForeignKey(Project, models.CASCADE, related_name="+")
    state = models.CharField(max_length=10, choices=State, default=State.PENDING)
    #: That of the file.
    name = models.CharField(max_length=255)
    code_count = models.PositiveIntegerField()
    synonym_count = models.PositiveIntegerField()
    #: The size of its `IndexPart`s together.
    index_bytes = models.BigIntegerField()
    created_at = models.DateTimeField(default=timezone.now)
    #: While it is pending, its last write.
    written_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["project"], condition=models.Q(state="active"), name="one_terminology"
            )
        ]


class StoredConcept(models.Model):
    """A `nermodels.terminology.concepts.Concept`. Ids rise in the order of the file."""

    terminology = models.ForeignKey(Terminology, models.CASCADE, related_name="+")
    code = models.CharField(max_length=CODE_CHARACTERS)
    name = models.TextField()
    #: None if it has none.
    synonyms = models.JSONField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["terminology", "code"], name="one_code")]


class IndexPart(models.Model):
    """A piece of `TerminologyIndex.to_bytes`, small enough for one short transaction."""

    terminology = unindexed(Terminology)
    number = models.PositiveIntegerField()
    content = models.BinaryField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["terminology", "number"], name="one_index_part")
        ]
