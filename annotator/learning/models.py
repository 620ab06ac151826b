from datetime import time

from django.db import models
from django.utils import timezone

from annotator.jobs.models import Job
from annotator.projects.models import Project
from nermodels.suggestions.proposals import SuggesterId, SuggesterKind
from nermodels.suggestions.retraining import DEFAULT_MODEL, Tier

#: A project serves at most one model of each tier, and pools what they find.
TIERS = [(tier.value, tier.value) for tier in Tier]


class Plan(models.Model):
    """How a project's main model is trained. The quick one needs no settings."""

    class Schedule(models.TextChoices):
        NEW_DATA = "new_data"
        DAILY = "daily"
        MANUAL = "manual"

    project = models.OneToOneField(Project, models.CASCADE, primary_key=True)
    model = models.CharField(max_length=50, default=DEFAULT_MODEL)
    #: A hub name or a folder on the training worker. Blank is the model's own default.
    encoder = models.CharField(max_length=300, blank=True)
    schedule = models.CharField(max_length=10, choices=Schedule, default=Schedule.NEW_DATA)
    #: How many new sentences start a run. None lets that grow with the corpus.
    new_sentences = models.PositiveIntegerField(null=True)
    #: In UTC. The default is two in the morning in China.
    daily_at = models.TimeField(default=time(18))


class LearningState(models.Model):
    """How far a project's training and pre-annotation have caught up with its corpus."""

    project = models.OneToOneField(Project, models.CASCADE, primary_key=True)
    #: The project's revision when `tasks.start_due_work` last ran. -1 asks for another check.
    checked_revision = models.BigIntegerField(default=-1)
    #: The version that ordered the head of the queue, and the project's revision then.
    ordered_by = models.IntegerField(default=0)
    ordered_revision = models.BigIntegerField(default=0)
    #: Names the latest pass over the whole pool. Earlier passes stop when they see it.
    pool_pass = models.CharField(max_length=50, blank=True)


class Run(models.Model):
    """What a training job has reported so far."""

    job = models.OneToOneField(Job, models.CASCADE, primary_key=True)
    project = models.ForeignKey(Project, models.CASCADE)
    #: The model that it trains, which the plan may no longer name.
    model = models.CharField(max_length=50, db_default="")
    #: `{epoch, loss, dev_f1}` for each epoch.
    curve = models.JSONField(default=list)
    #: `[seconds from the start, English, Chinese]` for each step.
    log = models.JSONField(default=list)


class Version(models.Model):
    """One trained model of a project, with its scores and the gate's verdict."""

    #: Verdicts besides the gate's: the served version changed while it trained; an import or a
    #: merge of labels that it learnt from has been undone.
    OVERTAKEN, UNDONE = "overtaken", "undone"

    project = models.ForeignKey(Project, models.CASCADE, related_name="model_versions")
    number = models.PositiveIntegerField()
    tier = models.CharField(max_length=5, choices=TIERS)
    model = models.CharField(max_length=50)
    encoder = models.CharField(max_length=300, blank=True)
    #: A zip of the model's folder, in storage. Blank once it has been pruned.
    weights = models.CharField(max_length=200, blank=True)
    size = models.BigIntegerField()
    #: The id that each of the model's label names had.
    labels = models.JSONField()

    #: The training snapshot: the project's revision, and how much was accepted by then.
    revision = models.BigIntegerField()
    sentences = models.PositiveIntegerField()
    #: The ids of the imports that it learnt from, and of the labels that were merged into others.
    imports = models.JSONField(default=list)
    merged_labels = models.JSONField(default=list)
    seconds = models.FloatField()
    created_at = models.DateTimeField(default=timezone.now)

    held_out = models.PositiveIntegerField()
    score = models.JSONField()
    #: The whole `Evaluation`. Its examples name sentences and quote none.
    evaluation = models.JSONField()
    verdict = models.CharField(max_length=10)
    #: The number of the version that it was measured against, and that one's F1 on the same set.
    baseline = models.PositiveIntegerField(null=True)
    baseline_f1 = models.FloatField(null=True)

    is_served = models.BooleanField(default=False)
    served_at = models.DateTimeField(null=True)
    #: It had learnt from a document that has since been purged.
    is_withdrawn = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "number"], name="version_number"),
            models.UniqueConstraint(
                fields=["project", "tier"], condition=models.Q(is_served=True), name="one_served"
            ),
        ]

    @property
    def suggester_id(self) -> SuggesterId:
        return SuggesterId(SuggesterKind.MODEL, self.model, self.number)


class TermList(models.Model):
    """An uploaded list of terms."""

    project = models.ForeignKey(Project, models.CASCADE)
    name = models.CharField(max_length=255)
    #: `[term, label id]`. A term whose label is None is only a hint to the models.
    terms = models.JSONField()
    count = models.PositiveIntegerField()
    labelled = models.PositiveIntegerField()
    created_at = models.DateTimeField(default=timezone.now)
