"""Imports insert these rows without model instances, so their defaults live in the database."""

from enum import StrEnum
from typing import Any, ClassVar, Self

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone

from annotator.corpus.fields import MarkupField
from annotator.projects.models import Project
from nermodels.markup import Markup


def unindexed(to: Any, **options: Any) -> Any:
    """A foreign key that a wider index serves, or that nothing looks up by."""
    return models.ForeignKey(to, models.CASCADE, db_index=False, related_name="+", **options)


class Clock(models.Model):
    """Counts a project's changes. Its row is also the lock that puts them in order."""

    project = models.OneToOneField(Project, models.CASCADE, primary_key=True)
    revision = models.BigIntegerField(default=0)
    #: The last revision that changed many sentences without raising each one's own `revision`.
    bulk_revision = models.BigIntegerField(default=0)


class Changeset(models.Model):
    """One import or bulk edit. Its rows are invisible unless it is applied."""

    class State(models.TextChoices):
        PENDING = "pending"
        APPLIED = "applied"
        UNDONE = "undone"
        #: Never applied. A sweep deletes it with all of its rows.
        ABANDONED = "abandoned"
        #: Holds the documents that a purge is removing. They take no saves, and no sweep
        #: deletes them.
        PURGING = "purge"

    class Kind(StrEnum):
        IMPORT = "import"
        FIX = "fix"
        ARCHIVE = "archive"
        #: Holds the documents of undone imports on which people have worked.
        KEPT = "kept"
        #: Stands for a purge until it has ended. The purge's audit entry has this action too.
        PURGE = "purge"

    project = models.ForeignKey(Project, models.CASCADE)
    kind = models.CharField(max_length=20)
    title = models.CharField(max_length=255, blank=True)
    details = models.JSONField(default=dict)
    state = models.CharField(max_length=10, choices=State, default=State.PENDING)
    #: The changeset was applied or undone, and `settle_changeset` has not finished yet.
    unsettled = models.BooleanField(default=False)
    #: The project's revision when `settle_changeset` finished.
    settled_revision = models.BigIntegerField(db_default=0)
    created_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True)
    created_at = models.DateTimeField(default=timezone.now)
    #: Its last change of state or, while pending, its last write.
    changed_at = models.DateTimeField(default=timezone.now)


def hidden_changesets(project: Project) -> models.QuerySet[Changeset]:
    return Changeset.objects.filter(project=project).exclude(state=Changeset.State.APPLIED)


class VisibleManager[M: models.Model](models.Manager[M]):
    def of(self, project: Project) -> models.QuerySet[M]:
        """The project's rows, without those of an unfinished or undone import."""
        return self.filter(project=project).exclude(changeset__in=hidden_changesets(project))


class Document(models.Model):
    project = unindexed(Project)
    changeset = models.ForeignKey(Changeset, models.CASCADE)
    #: The `document_digest` of its sentences, by which a later import recognises the document.
    digest = models.BigIntegerField()
    #: The id or file name that the document came with.
    name = models.TextField(db_default="")
    source = models.CharField(max_length=255, db_default="")
    meta = models.JSONField(null=True)

    objects: ClassVar[VisibleManager[Self]] = VisibleManager()

    class Meta:
        indexes = [models.Index(fields=["project", "digest"], name="document_digest")]


class RepeatedDocument(models.Model):
    """A later import's copy of a document. That import inherits it if the first is undone."""

    document = models.ForeignKey(Document, models.CASCADE, related_name="repeats")
    changeset = models.ForeignKey(Changeset, models.CASCADE, related_name="+")
    name = models.TextField(db_default="")
    source = models.CharField(max_length=255, db_default="")
    meta = models.JSONField(null=True)
    #: `Sentence.meta` as this import has it, as a list of `{"sentence": id, "meta": meta}`.
    lines = models.JSONField(null=True)
    #: The ids of the document's sentences that this import brought, which may be only some.
    sentence_ids = models.JSONField()
    #: The split that this import gave the document, if any.
    split = models.CharField(max_length=5, db_default="")


class Split(models.TextChoices):
    TRAIN = "train"
    DEV = "dev"
    #: Held out: labelled unassisted, and used only to score models.
    TEST = "test"


class Sentence(models.Model):
    """The unit of work. Ids rise in the order of import, and so within a document."""

    class State(models.TextChoices):
        OPEN = "open"
        #: Labelled, by fewer people than it needs.
        PARTIAL = "partial"
        #: Labelled by one person, in a project that requires review.
        UNREVIEWED = "unreviewed"
        DISPUTED = "disputed"
        ACCEPTED = "accepted"

    #: The states in which a sentence wants more people.
    UNFINISHED = (State.OPEN, State.PARTIAL)

    project = unindexed(Project)
    changeset = models.ForeignKey(Changeset, models.CASCADE)
    document = models.ForeignKey(Document, models.CASCADE, related_name="sentences")
    #: Where the sentence starts in its part of the document, such as a question or an answer.
    offset = models.IntegerField(db_default=0)
    role = models.CharField(max_length=20, db_default="")
    text = models.TextField()
    #: The id and metadata of its own line in a file, where these differ from its document's.
    meta = models.JSONField(null=True)
    split = models.CharField(max_length=5, choices=Split)
    #: From 0 to 1, by a hash of the text. It gives the random order, and decides overlap.
    shuffle_key = models.FloatField()
    #: Set by active learning. The highest priority is dealt first, and sentences with None last.
    priority = models.FloatField(null=True)
    #: Its accepted spans are a known answer, against which annotators are checked.
    is_check = models.BooleanField(db_default=False)

    # The rest follows from annotations and decisions; the labelling app alone changes it.
    state = models.CharField(max_length=10, choices=State, db_default=State.OPEN)
    #: How many people the sentence needs (0 counts as 1), and how many have labelled it.
    needed = models.SmallIntegerField(db_default=0)
    answers = models.SmallIntegerField(db_default=0)
    #: The sentence was accepted before the project came to require review, so it needs none until
    #: someone saves new or changed spans for it.
    review_waived = models.BooleanField(db_default=False)
    #: The accepted markup. None unless `state` is accepted.
    markup = MarkupField[Markup[int] | None, Markup[int] | None](null=True)
    #: Labels that this version of the set lacked are unknown, not absent, in `markup`.
    labels_version = models.IntegerField(db_default=0)
    accepted_at = models.DateTimeField(null=True)
    #: The project's revision when the sentence last changed, or 0 if it is still as imported.
    revision = models.BigIntegerField(db_default=0)
    #: Like `revision`, but not raised by a bulk fix, nor by a label change after which the markup
    #: reads the same. A bulk fix skips a sentence if this has risen since the fix was prepared.
    worked_revision = models.BigIntegerField(db_default=0)

    objects: ClassVar[VisibleManager[Self]] = VisibleManager()

    class Meta:
        indexes = [
            models.Index(fields=["project", "id"], name="sentence_order"),
            models.Index(fields=["project", "state", "id", "changeset"], name="sentence_state"),
            models.Index(
                fields=["project", "split", "shuffle_key", "changeset"],
                condition=Q(state="open"),
                name="sentence_shuffled",
            ),
            models.Index(
                fields=["project", "state", "priority"],
                condition=Q(priority__isnull=False),
                name="sentence_priority",
            ),
            models.Index(
                fields=["project", "revision"],
                condition=Q(revision__gt=0),
                name="sentence_revision",
            ),
            models.Index(
                fields=["project", "shuffle_key"], condition=Q(is_check=True), name="sentence_check"
            ),
        ]

    @property
    def assisted(self) -> bool:
        """Whether suggestions and term history may be shown with the sentence."""
        return self.split != Split.TEST and not self.is_check


class Entity(models.Model):
    """An accepted span, indexed by its text. It is derived from `Sentence.markup`."""

    #: A longer span is indexed by its first characters, since PostgreSQL limits an entry's size.
    MAX_TEXT = 200

    project = unindexed(Project, db_constraint=False)
    changeset = unindexed(Changeset, db_constraint=False)
    sentence = models.ForeignKey(Sentence, models.CASCADE, related_name="entities")
    label_id = models.BigIntegerField()
    text = models.CharField(max_length=MAX_TEXT)
    start = models.IntegerField()
    end = models.IntegerField()
    #: The span's codes, in order, or None if it has none.
    codes = models.JSONField(null=True)

    objects: ClassVar[VisibleManager[Self]] = VisibleManager()

    class Meta:
        indexes = [
            models.Index(fields=["project", "text", "label_id", "changeset"], name="entity_text"),
            models.Index(
                fields=["project", "text"], condition=Q(codes__isnull=False), name="entity_coded"
            ),
        ]
