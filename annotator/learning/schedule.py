"""Whether a project's models are due to be retrained."""

from datetime import UTC, datetime, timedelta
from functools import cached_property
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone

from annotator.corpus.clock import changed_since, read_clock
from annotator.corpus.models import Entity, Sentence, Split
from annotator.jobs.models import Job
from annotator.learning.datasets import training_sentences
from annotator.learning.models import Plan, Version
from annotator.learning.versions import request_check, versions_of
from annotator.projects.models import Project
from nermodels import MODELS
from nermodels.suggestions.retraining import Tier, WaitsFor, missing_data, new_sentences_wanted

WHILE_RUNNING = datetime.max.replace(tzinfo=UTC)
#: How long a run that failed or was cancelled keeps the next automatic one from starting.
PAUSES = {Tier.MAIN: timedelta(hours=1), Tier.QUICK: timedelta(minutes=1)}


def plan_of(project: Project) -> Plan:
    return Plan.objects.filter(project=project).first() or Plan(project=project)


def change_plan(project: Project, changes: dict[str, Any]) -> None:
    Plan.objects.update_or_create(project=project, defaults=changes)
    request_check(project)


def starts_download(plan: Plan, changes: dict[str, Any]) -> bool:
    """Whether a change could make the server fetch an encoder, or read one of its own folders."""
    model = changes.get("model", plan.model)
    new_encoder = changes.get("encoder", plan.encoder) != plan.encoder
    return new_encoder or (model != plan.model and MODELS[model].needs_encoder)


def training_key(project: Project, tier: Tier) -> str:
    return f"train-{project.pk}" if tier == Tier.MAIN else f"train-quick-{project.pk}"


class NextRun:
    """When a tier is next trained. It starts runs, and the Models page shows it.

    It adds a project's plan, and pauses after failures, to the rule in `retraining`.
    """

    def __init__(self, project: Project, tier: Tier, plan: Plan) -> None:
        self._project = project
        self._plan = plan if tier == Tier.MAIN else Plan()  # the quick model has no settings
        self._is_daily = self._plan.schedule == Plan.Schedule.DAILY
        last = versions_of(project).filter(tier=tier, is_withdrawn=False).first()
        self._last = last if last and last.verdict != Version.UNDONE else None
        self._held_until = held_back_until(project, training_key(project, tier), PAUSES[tier])
        usual = new_sentences_wanted(tier, self._last.sentences if self._last else 0)
        #: How many new sentences start a run.
        self.wanted = self._plan.new_sentences or (1 if self._is_daily else usual)

    @property
    def waits_for(self) -> WaitsFor:
        if self._held_until == WHILE_RUNNING:
            return WaitsFor.RUN
        if self._plan.schedule == Plan.Schedule.MANUAL:
            return WaitsFor.REQUEST
        has_spans = Entity.objects.of(self._project).filter(sentence__split=Split.TRAIN).exists
        missing = missing_data(new=self.new, wanted=self.wanted, has_spans=has_spans)
        if missing != WaitsFor.NOTHING:
            return missing
        if self._is_daily and not self._was_due_at_its_hour():
            return WaitsFor.HOUR
        return WaitsFor.PAUSE if self._held_until else WaitsFor.NOTHING

    @property
    def paused_until(self) -> datetime | None:
        automatic = self._plan.schedule != Plan.Schedule.MANUAL
        return self._held_until if automatic and self._held_until != WHILE_RUNNING else None

    @cached_property
    def new(self) -> int:
        """Count the sentences that were accepted, changed or withdrawn since the last version."""
        project, last = self._project, self._last
        if last is None or self._is_daily:
            return self._accepted_since().count()
        changed = changed_since(project, last.revision).exclude(split=Split.TEST)
        new = changed.filter(markup__isnull=False).count()
        if read_clock(project).bulk_revision > last.revision:
            return max(new, abs(training_sentences(project).count() - last.sentences))
        return new

    def _accepted_since(self) -> QuerySet[Sentence]:
        project, last = self._project, self._last
        if last is None:
            return training_sentences(project)
        began = last.created_at - timedelta(seconds=last.seconds)
        since = training_sentences(project).filter(accepted_at__gt=began)
        if read_clock(project).bulk_revision > last.revision:
            return since
        return since & changed_since(project, last.revision)  # so that an index is used

    def _was_due_at_its_hour(self) -> bool:
        """A computer that was off at the hour catches up, but only on what was waiting by then."""
        now = timezone.now()
        today = datetime.combine(now.date(), self._plan.daily_at, UTC)
        struck = today if today <= now else today - timedelta(days=1)
        waiting = self._accepted_since().filter(accepted_at__lt=struck)
        return waiting[: self.wanted].count() == self.wanted


def held_back_until(project: Project, key: str, pause: timedelta) -> datetime | None:
    """When a job with this key may start, if one is under way or stopped too recently."""
    latest = Job.objects.filter(project_id=project.pk, key=key).order_by("-pk").first()
    if latest is None or latest.state == Job.State.DONE:
        return None
    until = latest.finished_at + pause if latest.finished_at else WHILE_RUNNING
    return until if until > timezone.now() else None
