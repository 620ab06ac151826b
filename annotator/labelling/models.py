from typing import ClassVar

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone
from msgspec import Struct

from annotator.corpus.fields import MarkupField
from annotator.corpus.models import (
    Changeset,
    Sentence,
    VisibleManager,
    hidden_changesets,
    unindexed,
)
from annotator.json_fields import StructField, StructListField
from annotator.labelling.edits import AnyEdit
from annotator.projects.models import Project
from nermodels.markup import Markup
from nermodels.suggestions.proposals import SuggestedSpan

Suggested = list[SuggestedSpan[int]]


class Author(models.Model):
    """Someone whose work is in a project. An imported author has a name and no account."""

    project = models.ForeignKey(Project, models.CASCADE)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True)
    name = models.CharField(max_length=255)
    #: How many sentences the author has been dealt. It decides when a held-out sentence or a
    #: check is due.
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


class InPass(Struct, frozen=True, gc=False):
    """How an annotation was made in a pass over accepted sentences: see `passes`."""

    #: The `labels_version` of the accepted markup that was given out. The annotation answers for
    #: what that version did not offer. One sentence's saves in one pass have the same number.
    from_version: int
    #: Made before its author could have seen another's answer in the pass, or a decision on it.
    #: `Annotation.is_independent` is False in a pass, since the spans were given.
    is_independent: bool
    #: The project required review at the time.
    needs_review: bool


class AnnotationManager(VisibleManager["Annotation"]):
    def current(self, project: Project) -> models.QuerySet[Annotation]:
        """Each author's latest answer for each sentence."""
        return self.of(project).filter(is_current=True)


class Annotation(models.Model):
    """One author's complete spans for one sentence. A revision is a new row."""

    class Repeats(models.TextChoices):
        #: The annotation has the same spans as its author's previous annotation.
        OWN = "own"
        #: The annotation has the accepted spans or anyone's. Its file named no author, or named
        #: someone who has an account.
        ANY = "any"

    project = unindexed(Project)
    sentence = models.ForeignKey(Sentence, models.CASCADE, related_name="annotations")
    author = unindexed(Author)
    #: The import that brought the annotation, if any.
    changeset = models.ForeignKey(Changeset, models.CASCADE, null=True)
    #: As drawn. `LabelSet.resolve` applies later merges and deletions of labels.
    markup = MarkupField[Markup[int], Markup[int]]()
    #: What the author changed in the markup that they started from: their previous answer or, if
    #: `is_completion`, the accepted markup of a requeued sentence. None if they started afresh.
    edits = StructListField[list[AnyEdit] | None, list[AnyEdit] | None](AnyEdit, null=True)
    is_completion = models.BooleanField(db_default=False)
    in_pass = StructField[InPass | None, InPass | None](InPass, null=True)
    #: The suggestions that the author was shown, as their browser reported. None means unassisted.
    suggested = StructListField[Suggested | None, Suggested | None](SuggestedSpan[int], null=True)
    seconds = models.FloatField(null=True)
    round = models.IntegerField()
    labels_version = models.IntegerField()
    guidelines_version = models.IntegerField()
    #: Imported as accepted: it needs no second person and no review.
    is_trusted = models.BooleanField(db_default=False)
    #: An answer to a known-answer sentence. It grades its author, and does not enter the corpus.
    is_check = models.BooleanField(db_default=False)
    is_current = models.BooleanField(db_default=False)
    #: Made before its author had any feedback on the sentence, or had seen others' answers.
    is_independent = models.BooleanField(db_default=True)
    #: Whose spans this annotation repeated when it was stored, if anyone's. `History` ignores an
    #: imported repeat while those spans still stand.
    repeats = models.CharField(max_length=3, choices=Repeats, db_default="")
    #: For an imported repeat, the original's id. `History` sorts the repeat by this id, so that it
    #: takes the original's place if the original is undone.
    place = models.BigIntegerField(null=True)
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


class DecisionManager(VisibleManager["Decision"]):
    def by_reviewers(self, project: Project) -> models.QuerySet[Decision]:
        """The decisions that are not undone, without bulk fixes."""
        return self.filter(project=project, changeset=None, undone_at=None)


class Decision(models.Model):
    """A reviewer's spans for a sentence, or a bulk fix's edits to it. `history` applies them."""

    project = models.ForeignKey(Project, models.CASCADE)
    sentence = models.ForeignKey(Sentence, models.CASCADE, related_name="decisions")
    author = models.ForeignKey(Author, models.CASCADE)
    #: The bulk fix that this row is part of, if any.
    changeset = models.ForeignKey(Changeset, models.CASCADE, null=True)
    #: All that the reviewer accepted. None for a bulk fix, which vouches only for its edits.
    markup = MarkupField[Markup[int] | None, Markup[int] | None](null=True)
    #: The changes to the markup on which the answers agreed. None if they did not agree.
    edits = StructListField[list[AnyEdit] | None, list[AnyEdit] | None](AnyEdit, null=True)
    #: The id of the sentence's newest annotation at the time, after which `History` replays this.
    through = models.BigIntegerField()
    labels_version = models.IntegerField()
    comment = models.TextField(blank=True)
    #: The example that the reviewer added to the guidelines with this decision, if any.
    example = models.TextField(db_default="")
    created_at = models.DateTimeField(default=timezone.now)
    undone_at = models.DateTimeField(null=True)

    objects: ClassVar[DecisionManager] = DecisionManager()


class Comment(models.Model):
    #: Selects flags, answered or not.
    WAS_FLAGGED = Q(is_flag=True) | Q(answered_at__isnull=False)

    project = models.ForeignKey(Project, models.CASCADE)
    sentence = models.ForeignKey(Sentence, models.CASCADE, related_name="comments")
    author = models.ForeignKey(Author, models.CASCADE)
    text = models.TextField()
    #: The comment asks for a reviewer's attention. This is cleared once it has been answered.
    is_flag = models.BooleanField(default=False)
    #: Chosen by the browser, so that a comment which is sent twice is stored once.
    save_id = models.UUIDField(null=True)
    created_at = models.DateTimeField(default=timezone.now)

    # The rest is set once a flag has been answered.
    answered_at = models.DateTimeField(null=True)
    answered_by = unindexed(Author, null=True)
    reply = models.TextField(db_default="")
    #: The decision that answered the flag. Undoing the decision raises the flag again.
    decision = models.ForeignKey(Decision, models.SET_NULL, null=True, related_name="flags")


class ClaimManager(models.Manager["Claim"]):
    def of(self, project: Project) -> models.QuerySet[Claim]:
        """The claims on the project's sentences, without those of an undone import."""
        claims = self.filter(author__project=project)
        return claims.exclude(sentence__changeset__in=hidden_changesets(project))


class Claim(models.Model):
    """One person's reservation, assignment or skip of a sentence that they have not yet saved."""

    class Kind(models.TextChoices):
        #: Dealt by the queue, until `expires_at`.
        RESERVED = "reserved"
        #: Dealt by the queue, and left to the others.
        SKIPPED = "skipped"
        #: Given by a manager.
        ASSIGNED = "assigned"
        #: Returned to its annotator by a reviewer, with a `note`.
        SENT_BACK = "sent_back"
        #: Sent back, and then decided. Undoing the decision sends it back again.
        OVERTAKEN = "overtaken"
        #: Labelled while the project lacked a label, and given out to be completed.
        REQUEUED = "requeued"

    #: The kinds that stay one person's until they save, in the order in which they are dealt.
    GIVEN = (Kind.SENT_BACK, Kind.ASSIGNED, Kind.REQUEUED)

    sentence = models.ForeignKey(Sentence, models.CASCADE, db_index=False, related_name="claims")
    author = unindexed(Author)
    kind = models.CharField(max_length=10, choices=Kind)
    note = models.TextField(blank=True)
    expires_at = models.DateTimeField(null=True)
    #: The sentence was dealt as a check, so its save is a check's even if `Sentence.is_check` has
    #: been cleared since.
    is_check = models.BooleanField(db_default=False)
    #: The person skipped a claim in `GIVEN`. It stays theirs, and is dealt again after `unskip`.
    is_postponed = models.BooleanField(db_default=False)
    #: For a requeue that is part of a pass, as `InPass.from_version`.
    pass_from = models.IntegerField(null=True)
    overtaken_by = models.ForeignKey(
        Decision, models.SET_NULL, null=True, db_index=False, related_name="+"
    )

    objects: ClassVar[ClaimManager] = ClaimManager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["sentence", "author"], name="one_claim")]
        indexes = [models.Index(fields=["author", "kind", "id"], name="claim_author")]


class PassCase(models.Model):
    """An accepted sentence whose answers in a pass wait for a reviewer. `settle` keeps this."""

    sentence = models.OneToOneField(Sentence, models.CASCADE, primary_key=True, related_name="+")
    project = models.ForeignKey(Project, models.CASCADE, related_name="+")
    #: Disputed or unreviewed.
    state = models.CharField(max_length=10, choices=Sentence.State)


class Exposure(models.Model):
    """A person has seen others' answers to a sentence, or a reviewer's words about it."""

    sentence = models.ForeignKey(Sentence, models.CASCADE, db_index=False, related_name="+")
    author = unindexed(Author)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["sentence", "author"], name="one_exposure")]


class Round(models.Model):
    """The start of a round of work. Round 1 starts with the project, and has no row."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="rounds")
    number = models.PositiveIntegerField()
    name = models.CharField(max_length=100, blank=True)
    guidelines_version = models.PositiveIntegerField()
    #: The project's `labels_version` when this round started, and so when the last one ended.
    labels_version = models.PositiveIntegerField(default=1)
    started_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "number"], name="one_round")]
