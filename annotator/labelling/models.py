from typing import ClassVar, Self

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone

from annotator.corpus.models import Changeset, Sentence, VisibleManager, unindexed
from annotator.projects.models import Project


class Author(models.Model):
    """Someone whose work is in a project. An imported author has a name and no account."""

    project = models.ForeignKey(Project, models.CASCADE)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True)
    name = models.CharField(max_length=255)
    #: How many sentences the queue has dealt them, which times held-out and known-answer ones.
    dealt = models.PositiveIntegerField(default=0)
    #: Whether they have saved in the editor.
    has_labelled = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "user"], name="author_account"),
            models.UniqueConstraint(
                fields=["project", "name"], condition=Q(user=None), name="author_name"
            ),
        ]


class AnnotationManager(VisibleManager["Annotation"]):
    def current(self, project: Project) -> models.QuerySet["Annotation"]:
        """Each author's latest answer for each sentence."""
        return self.of(project).filter(is_current=True)


class Annotation(models.Model):
    """One author's complete spans for one sentence. A revision is a new row."""

    project = unindexed(Project)
    sentence = models.ForeignKey(Sentence, models.CASCADE, related_name="annotations")
    author = unindexed(Author)
    #: The import that brought it, if any.
    changeset = models.ForeignKey(Changeset, models.CASCADE, null=True)
    #: `[start, end, label id]` as drawn. `LabelSet.resolve` applies later merges of labels.
    spans = models.JSONField()
    #: `[start, end, label id, confidence, source]` as shown. None means unassisted.
    suggested = models.JSONField(null=True)
    seconds = models.FloatField(null=True)
    round = models.IntegerField()
    labels_version = models.IntegerField()
    guidelines_version = models.IntegerField()
    #: Imported as accepted: it needs no second person and no review.
    is_trusted = models.BooleanField(db_default=False)
    #: An answer to a known-answer sentence. It measures its author and has no say in the corpus.
    is_check = models.BooleanField(db_default=False)
    is_current = models.BooleanField(db_default=False)
    #: Chosen by the browser, so that a save which is sent twice is stored once.
    save_id = models.UUIDField(null=True)
    created_at = models.DateTimeField(default=timezone.now)

    objects: ClassVar[AnnotationManager] = AnnotationManager()

    class Meta:
        indexes = [
            models.Index(fields=["project", "author", "id"], name="annotation_author"),
            models.Index(fields=["project", "id"], name="annotation_order"),
        ]
        constraints = [
            models.UniqueConstraint(
                fields=["save_id"], condition=Q(save_id__isnull=False), name="saved_once"
            )
        ]


class Decision(models.Model):
    """A reviewer's or a bulk fix's spans. They stand until someone annotates the sentence again."""

    project = models.ForeignKey(Project, models.CASCADE)
    sentence = models.ForeignKey(Sentence, models.CASCADE, related_name="decisions")
    author = models.ForeignKey(Author, models.CASCADE)
    changeset = models.ForeignKey(Changeset, models.CASCADE, null=True)
    spans = models.JSONField()
    #: The id of the newest annotation that it took into account.
    through = models.BigIntegerField()
    labels_version = models.IntegerField()
    comment = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    undone_at = models.DateTimeField(null=True)

    objects: ClassVar[VisibleManager[Self]] = VisibleManager()


class Comment(models.Model):
    project = models.ForeignKey(Project, models.CASCADE)
    sentence = models.ForeignKey(Sentence, models.CASCADE, related_name="comments")
    author = models.ForeignKey(Author, models.CASCADE)
    text = models.TextField()
    #: It asks for a reviewer's attention, until one clears this.
    is_flag = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)


class Claim(models.Model):
    """What a sentence is to one person before they save it."""

    class Kind(models.TextChoices):
        #: Dealt by the queue, until `expires_at`.
        RESERVED = "reserved"
        #: Given by a manager, or sent back by a reviewer with a `note`.
        ASSIGNED = "assigned"
        #: Accepted before a label was added, and given out to be completed.
        REQUEUED = "requeued"
        SKIPPED = "skipped"

    sentence = models.ForeignKey(Sentence, models.CASCADE, db_index=False, related_name="claims")
    author = unindexed(Author)
    kind = models.CharField(max_length=10, choices=Kind)
    note = models.TextField(blank=True)
    expires_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["sentence", "author"], name="one_claim")]
        indexes = [models.Index(fields=["author", "kind", "id"], name="claim_author")]


class Round(models.Model):
    """The start of a round of work. Round 1 starts with the project, and has no row."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="rounds")
    number = models.PositiveIntegerField()
    name = models.CharField(max_length=100, blank=True)
    guidelines_version = models.PositiveIntegerField()
    started_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "number"], name="one_round")]
