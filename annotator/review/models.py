"""No table here holds a sentence's text, so purging a document has nothing to erase in them."""

from django.db import models
from django.utils import timezone

from annotator.corpus.fields import MarkupField
from annotator.corpus.models import Sentence, unindexed
from annotator.labelling.models import Author
from annotator.projects.models import Label, Project
from nermodels.facts import FactKind
from nermodels.markup import Markup


class ReviewState(models.Model):
    """A project's agreement threshold, and how up to date this app's derived rows are."""

    project = models.OneToOneField(Project, models.CASCADE, primary_key=True)
    #: Managers are told of a label or a person whose F1 is below this.
    threshold = models.FloatField(default=0.7)
    #: The project's revision when `Comparison` and `Grade` were last updated.
    compared_revision = models.BigIntegerField(default=-1)
    #: The merges and deletions of labels that the comparisons have taken in.
    compared_labels = models.JSONField(default=list)
    #: The `compared_revision` from which the notices were last worked out.
    watched_revision = models.BigIntegerField(default=-1)
    #: The project's revision when `InconsistentTerm` was last filled.
    terms_revision = models.BigIntegerField(default=-1)
    #: When the last search for suspects ended.
    suspects_at = models.DateTimeField(null=True)


def review_state_of(project: Project) -> ReviewState:
    return ReviewState.objects.get_or_create(project=project)[0]


def update_review_state(project: Project, **changes: object) -> None:
    ReviewState.objects.update_or_create(project=project, defaults=changes)


class Comparison(models.Model):
    """A sentence's annotations compared, as `nermodels.quality.comparisons` packs them."""

    sentence = models.OneToOneField(Sentence, models.CASCADE, primary_key=True, related_name="+")
    project = models.ForeignKey(Project, models.CASCADE, related_name="+")
    pairs = models.BinaryField()
    spans = models.BinaryField()
    characters = models.BinaryField()


class Grade(models.Model):
    """A person's work on a sentence, scored against the accepted markup.

    There is a row only for an answer to a known-answer sentence, one that came with a wrong
    suggestion, or one that a reviewer overruled. All but `overruled_at` is about the person's last
    independent answer.
    """

    project = unindexed(Project)
    sentence = models.ForeignKey(Sentence, models.CASCADE, related_name="+")
    author = unindexed(Author)
    #: When a reviewer's decision changed this person's current spans, if one did.
    overruled_at = models.DateTimeField(null=True)
    is_check = models.BooleanField(default=False)
    round = models.IntegerField(null=True)
    correct = models.IntegerField(default=0)
    spurious = models.IntegerField(default=0)
    missed = models.IntegerField(default=0)
    #: The same for categories, and for attributes, codes and relations on the correct spans.
    layers_correct = models.IntegerField(db_default=0, default=0)
    layers_spurious = models.IntegerField(db_default=0, default=0)
    layers_missed = models.IntegerField(db_default=0, default=0)
    #: Suggestions that were not accepted in the end, and how many of them this person kept.
    wrong_shown = models.IntegerField(default=0)
    wrong_kept = models.IntegerField(default=0)

    class Meta:
        indexes = [models.Index(fields=["project", "author"], name="grade_author")]


class CaseReservation(models.Model):
    """Keeps a sentence out of other reviewers' queues for a while. They can still decide it."""

    sentence = models.OneToOneField(Sentence, models.CASCADE, primary_key=True, related_name="+")
    author = models.ForeignKey(Author, models.CASCADE, related_name="+")
    expires_at = models.DateTimeField()


class Notice(models.Model):
    """A layer, label or person below the threshold. It is deleted when their F1 recovers."""

    class Kind(models.TextChoices):
        LABEL = "label"
        PERSON = "person"
        KNOWN_ANSWERS = "known_answers"
        LAYER = "layer"

    project = models.ForeignKey(Project, models.CASCADE, related_name="+")
    kind = models.CharField(max_length=20, choices=Kind)
    layer = models.CharField(
        max_length=10, choices=[(kind.value, kind.value) for kind in FactKind], db_default="span"
    )
    label = models.ForeignKey(Label, models.CASCADE, null=True, related_name="+")
    author = models.ForeignKey(Author, models.CASCADE, null=True, related_name="+")
    round = models.IntegerField()
    f1 = models.FloatField()
    sentences = models.IntegerField()
    dismissed = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)


class InconsistentTerm(models.Model):
    """A term that is labelled or coded in several ways, stored as one place where it stands.

    The likeliest slips have the lowest ids.
    """

    project = models.ForeignKey(Project, models.CASCADE, related_name="+")
    sentence = models.ForeignKey(Sentence, models.CASCADE, related_name="+")
    start = models.IntegerField()
    end = models.IntegerField()
    of_codes = models.BooleanField(db_default=False)
    #: `[label id or None, count]` or, if `of_codes`, `[list of codes, count]`. Commonest first.
    uses = models.JSONField()


class Suspect(models.Model):
    """An accepted sentence that models contest. It is listed while it has the same spans."""

    sentence = models.OneToOneField(Sentence, models.CASCADE, primary_key=True, related_name="+")
    project = models.ForeignKey(Project, models.CASCADE, related_name="+")
    #: The accepted markup that was contested.
    markup = MarkupField[Markup[int] | None, Markup[int] | None](null=True)
    score = models.FloatField()
    #: The same markup, with the fix made.
    proposal = MarkupField[Markup[int], Markup[int]]()
    dismissed = models.BooleanField(default=False)
