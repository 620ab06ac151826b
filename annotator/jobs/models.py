from django.conf import settings
from django.db import models
from django.utils import timezone


class Queue(models.TextChoices):
    """Training has a queue of its own, so that an import never waits for RoBERTa."""

    SHORT = "short"
    TRAINING = "training"


class Job(models.Model):
    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"

    UNFINISHED = (State.QUEUED, State.RUNNING)

    kind = models.CharField(max_length=40)
    queue = models.CharField(max_length=10, choices=Queue)
    project_id = models.BigIntegerField(null=True, db_index=True)
    params = models.JSONField(default=dict)
    #: Of the jobs that share a key, at most one waits and at most one runs.
    key = models.CharField(max_length=100, blank=True)
    created_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True)

    state = models.CharField(max_length=10, choices=State, default=State.QUEUED, db_index=True)
    #: Counts the starts. A worker's writes filter on it, so those of a superseded attempt miss.
    attempt = models.PositiveIntegerField(default=0)
    cancel_requested = models.BooleanField(default=False)
    progress = models.FloatField(null=True)
    #: What is happening, and why it failed, as `[English, Chinese]`.
    note = models.JSONField(default=list)
    error = models.JSONField(default=list)
    result = models.JSONField(null=True)

    created_at = models.DateTimeField(default=timezone.now)
    #: While queued, when its message was sent; while running, when its worker was last heard.
    heartbeat_at = models.DateTimeField(default=timezone.now)
    started_at = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["key", "state"],
                condition=~models.Q(key="") & models.Q(state__in=["queued", "running"]),
                name="one_job_for_a_key",
            )
        ]


class Worker(models.Model):
    """A background process, as it last reported itself."""

    name = models.CharField(max_length=200, primary_key=True)
    #: The queue that it takes jobs from, or "beat" for the scheduler.
    queue = models.CharField(max_length=10)
    seen_at = models.DateTimeField()
