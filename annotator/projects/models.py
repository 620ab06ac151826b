from django.conf import settings
from django.db import models
from django.utils import timezone

from annotator.accounts.models import Link


class Project(models.Model):
    class Order(models.TextChoices):
        ACTIVE = "active"
        RANDOM = "random"
        FILE = "file"

    name = models.CharField(max_length=100, unique=True)
    guidelines = models.TextField(blank=True)
    guidelines_version = models.PositiveIntegerField(default=1)
    #: Raised whenever a label is added, renamed, retired or restored.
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
    #: It is arriving from an archive, is being deleted, or is the empty row of a deleted one.
    is_hidden = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)

    def lock_and_refresh(self) -> None:
        """Hold the row until the transaction ends, so that a version is raised only once."""
        self.refresh_from_db(from_queryset=Project.objects.select_for_update(no_key=True))


class Guidelines(models.Model):
    """A version of the guidelines that has been replaced."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="past_guidelines")
    version = models.PositiveIntegerField()
    text = models.TextField()


class Label(models.Model):
    """A label's row stays for as long as its project, because annotations name it by id."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="all_labels")
    #: As it is written in files.
    name = models.CharField(max_length=100)
    name_en = models.CharField(max_length=100)
    name_zh = models.CharField(max_length=100)
    key = models.CharField(max_length=1, blank=True)
    colour = models.CharField(max_length=7)
    definition = models.TextField(blank=True)
    examples = models.JSONField(default=list)
    #: The project's `labels_version` from which it has existed.
    since_version = models.PositiveIntegerField(default=1)
    #: A retired label's spans count as `merged_into`'s or, without that, as never drawn.
    retired = models.BooleanField(default=False)
    merged_into = models.ForeignKey("self", models.CASCADE, null=True)
    #: `[first version, first version back or None, merged into or None]` for each time that it
    #: was retired. Work done under those versions could neither see it nor use it.
    absences = models.JSONField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["project", "name"], condition=models.Q(retired=False), name="label_name"
            )
        ]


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
