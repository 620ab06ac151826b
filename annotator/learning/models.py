from datetime import time

from django.db import models
from django.utils import timezone

from annotator.corpus.models import Sentence
from annotator.jobs.models import Job
from annotator.projects.models import Project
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


class Upkeep(models.Model):
    """What the background work has caught up with."""

    project = models.OneToOneField(Project, models.CASCADE, primary_key=True)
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
    rival = models.PositiveIntegerField(null=True)
    rival_f1 = models.FloatField(null=True)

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


class Forecast(models.Model):
    """The served models' candidates for a sentence. The live lexicon joins them as it is shown."""

    sentence = models.OneToOneField(Sentence, models.CASCADE, primary_key=True)
    #: `[start, end, label id, confidence, source]`; they may overlap. The labels are the models'
    #: own, so that merges, deletions and their undoing apply on reading.
    candidates = models.JSONField()
    #: The number of the version of each tier that made them, or 0.
    quick = models.IntegerField()
    main = models.IntegerField()


class TermList(models.Model):
    project = models.ForeignKey(Project, models.CASCADE)
    name = models.CharField(max_length=255)
    #: `[term, label id]`. A term whose label is None is only a hint to the models.
    terms = models.JSONField()
    count = models.PositiveIntegerField()
    labelled = models.PositiveIntegerField()
    created_at = models.DateTimeField(default=timezone.now)
