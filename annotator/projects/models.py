from django.conf import settings
from django.db import models
from django.utils import timezone
from msgspec import Struct

from annotator.accounts.models import Link
from annotator.json_fields import StructListField
from nermodels.layers import LabelKind


class Project(models.Model):
    class Order(models.TextChoices):
        ACTIVE = "active"
        RANDOM = "random"
        FILE = "file"

    class State(models.TextChoices):
        """People see only active projects."""

        ACTIVE = "active"
        #: A job is filling the project from an archive.
        OPENING = "opening"
        #: A job is deleting the project's contents.
        DELETING = "deleting"
        #: An empty row, which keeps the id from being used again.
        DELETED = "deleted"

    name = models.CharField(max_length=100, unique=True)
    guidelines = models.TextField(blank=True)
    guidelines_version = models.PositiveIntegerField(default=1)
    #: Raised whenever a label is added, renamed, retired or restored, or what it allows changes.
    labels_version = models.PositiveIntegerField(default=1)
    round = models.PositiveIntegerField(default=1)

    order = models.CharField(max_length=10, choices=Order, default=Order.ACTIVE)
    #: How many people label every held-out sentence and `overlap_share` of the rest.
    #: None means two once the project has two annotators, and one until then.
    overlap_people = models.PositiveSmallIntegerField(null=True)
    overlap_share = models.FloatField(default=0.1)
    #: The share of the queue that is sentences with known answers, while there are any.
    check_share = models.FloatField(default=0.05)
    require_review = models.BooleanField(default=False)
    warn_punctuation = models.BooleanField(default=False)
    #: Whether a sentence may have more than one category.
    several_categories = models.BooleanField(default=False, db_default=False)
    state = models.CharField(max_length=10, choices=State, default=State.ACTIVE)
    created_at = models.DateTimeField(default=timezone.now)

    def lock_and_refresh(self) -> None:
        """Reload and lock the row, so that two changes cannot take the same version number."""
        self.refresh_from_db(from_queryset=Project.objects.select_for_update(no_key=True))


class Guidelines(models.Model):
    """A version of the guidelines that has been replaced."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="past_guidelines")
    version = models.PositiveIntegerField()
    text = models.TextField()


class Absence(Struct, array_like=True):
    """The versions of the label set in which a label was retired, so that nobody could use it."""

    first_version: int
    #: The first version that had the label again, if it has been restored.
    back_in_version: int | None
    #: The id of the label that it was merged into meanwhile. None if it was deleted.
    merged_into: int | None


class EarlierScope(Struct, array_like=True):
    """A label's `applies_to` and `pairs` in the versions of the label set before a change."""

    until_version: int
    applies_to: list[int] | None
    pairs: list[list[int]] | None


class Label(models.Model):
    """A label's row stays for as long as its project, because annotations name it by id."""

    class State(models.TextChoices):
        ACTIVE = "active"
        #: Created by an import that is still running. Nobody sees it unless that succeeds.
        PENDING = "pending"
        #: Its spans count as those of `merged_into` or, without that, as never drawn.
        RETIRED = "retired"

    project = models.ForeignKey(Project, models.CASCADE, related_name="all_labels")
    kind = models.CharField(
        max_length=10,
        choices=[(kind.value, kind.value) for kind in LabelKind],
        default=LabelKind.SPAN.value,
        db_default=LabelKind.SPAN.value,
    )
    #: The name that imports and exports use. All three names of a choice's value have the form
    #: `attribute=value`.
    name = models.CharField(max_length=100)
    name_en = models.CharField(max_length=100)
    name_zh = models.CharField(max_length=100)
    key = models.CharField(max_length=1, blank=True)
    colour = models.CharField(max_length=7)
    definition = models.TextField(blank=True)
    examples = models.JSONField(default=list)
    #: The project's `labels_version` when the label was added.
    since_version = models.PositiveIntegerField(default=1)
    state = models.CharField(max_length=10, choices=State, default=State.ACTIVE)
    merged_into = models.ForeignKey("self", models.CASCADE, null=True)
    #: An active label has them too: past retirements, and the version of any import that knew
    #: nothing of it.
    absences = StructListField[list[Absence] | None, list[Absence] | None](Absence, null=True)
    #: For an attribute's value, or the switch of codes: the ids of the span labels that take it.
    #: None means all.
    applies_to = models.JSONField(null=True)
    #: For a relation: the `[head, tail]` ids of the span labels that it joins. None means any.
    pairs = models.JSONField(null=True)
    earlier_scopes = StructListField[list[EarlierScope] | None, list[EarlierScope] | None](
        EarlierScope, null=True
    )
    #: For an attribute's value: the editor gives it to each new span that it applies to.
    is_default = models.BooleanField(default=False, db_default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["project", "kind", "name"],
                condition=models.Q(state="active"),
                name="label_name",
            )
        ]

    @property
    def is_active(self) -> bool:
        return self.state == Label.State.ACTIVE


class Role(models.TextChoices):
    ANNOTATOR = "annotator"
    REVIEWER = "reviewer"
    MANAGER = "manager"


class Membership(models.Model):
    project = models.ForeignKey(Project, models.CASCADE)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE)
    role = models.CharField(max_length=10, choices=Role)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "user"], name="one_membership")]


class Invitation(models.Model):
    link = models.OneToOneField(Link, models.CASCADE)
    project = models.ForeignKey(Project, models.CASCADE)
    role = models.CharField(max_length=10, choices=Role)
