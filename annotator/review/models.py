"""Nothing here holds a sentence's words, so deleting a sentence leaves none behind."""

from django.db import models
from django.utils import timezone

from annotator.corpus.models import Sentence, unindexed
from annotator.labelling.models import Author
from annotator.projects.models import Label, Project


class Standing(models.Model):
    """A project's threshold, and the revisions at which its derived rows were last made."""

    project = models.OneToOneField(Project, models.CASCADE, primary_key=True)
    #: Managers are told of a label or a person whose F1 is below this.
    threshold = models.FloatField(default=0.7)
    compared_revision = models.BigIntegerField(default=-1)
    #: The merges and deletions of labels that the comparisons have taken in.
    compared_labels = models.JSONField(default=list)
    watched_revision = models.BigIntegerField(default=-1)
    terms_revision = models.BigIntegerField(default=-1)
    suspects_at = models.DateTimeField(null=True)


def standing_of(project: Project) -> Standing:
    return Standing.objects.get_or_create(project=project)[0]


def update_standing(project: Project, **changes: object) -> None:
    Standing.objects.update_or_create(project=project, defaults=changes)


class Comparison(models.Model):
    """A sentence's annotations compared, as `nermodels.quality.comparisons` packs them."""

    sentence = models.OneToOneField(Sentence, models.CASCADE, primary_key=True, related_name="+")
    project = models.ForeignKey(Project, models.CASCADE, related_name="+")
    pairs = models.BinaryField()
    spans = models.BinaryField()
    characters = models.BinaryField()


class Grade(models.Model):
    """A person's work on a sentence against what was settled, kept only where that says something.

    All but `overruled_at` is about their last independent answer.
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
    #: Suggestions that were not accepted in the end, and how many of them this person kept.
    wrong_shown = models.IntegerField(default=0)
    wrong_kept = models.IntegerField(default=0)

    class Meta:
        indexes = [models.Index(fields=["project", "author"], name="grade_author")]


class Hold(models.Model):
    """Keeps other reviewers' queues off a sentence for a while. It forbids nothing."""

    sentence = models.OneToOneField(Sentence, models.CASCADE, primary_key=True, related_name="+")
    author = models.ForeignKey(Author, models.CASCADE, related_name="+")
    expires_at = models.DateTimeField()


class Notice(models.Model):
    """A label or a person below the threshold. It goes when they recover."""

    class Kind(models.TextChoices):
        LABEL = "label"
        PERSON = "person"
        KNOWN_ANSWERS = "known_answers"

    project = models.ForeignKey(Project, models.CASCADE, related_name="+")
    kind = models.CharField(max_length=20, choices=Kind)
    label = models.ForeignKey(Label, models.CASCADE, null=True, related_name="+")
    author = models.ForeignKey(Author, models.CASCADE, null=True, related_name="+")
    round = models.IntegerField()
    f1 = models.FloatField()
    sentences = models.IntegerField()
    dismissed = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)


class VariedTerm(models.Model):
    """A string that is treated in several ways, by one place where it stands. Ids rank them."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="+")
    sentence = models.ForeignKey(Sentence, models.CASCADE, related_name="+")
    start = models.IntegerField()
    end = models.IntegerField()
    #: `[label id or None, count]`, commonest first.
    uses = models.JSONField()


class Suspect(models.Model):
    """An accepted sentence that models contest. It is listed while it has the same spans."""

    sentence = models.OneToOneField(Sentence, models.CASCADE, primary_key=True, related_name="+")
    project = models.ForeignKey(Project, models.CASCADE, related_name="+")
    #: The accepted spans that were contested.
    spans = models.JSONField(null=True)
    score = models.FloatField()
    #: All of the sentence's spans, with the fix made.
    proposal = models.JSONField()
    dismissed = models.BooleanField(default=False)
