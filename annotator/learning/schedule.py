"""Whether a project's models are due to be retrained."""

from datetime import UTC, datetime, timedelta
from typing import Any, NamedTuple

from django.utils import timezone

from annotator.corpus.clock import changed_since, read_clock
from annotator.corpus.models import Split
from annotator.jobs.models import Job
from annotator.learning.data import teaching
from annotator.learning.models import Plan, Version
from annotator.learning.versions import check_soon, versions_of
from annotator.projects.models import Project
from nermodels import MODELS
from nermodels.suggestions.retraining import Tier, new_sentences_wanted


class Backlog(NamedTuple):
    #: Sentences accepted, changed or withdrawn since the tier's last version.
    new: int
    wanted: int
    last: Version | None


def plan_of(project: Project) -> Plan:
    return Plan.objects.filter(project=project).first() or Plan(project=project)


def change_plan(project: Project, changes: dict[str, Any]) -> None:
    Plan.objects.update_or_create(project=project, defaults=changes)
    check_soon(project)


def starts_download(plan: Plan, changes: dict[str, Any]) -> bool:
    """Whether a change could make the server fetch an encoder, or read one of its own folders."""
    model = changes.get("model", plan.model)
    new_encoder = changes.get("encoder", plan.encoder) != plan.encoder
    return new_encoder or (model != plan.model and MODELS[model].needs_encoder)


def backlog(project: Project, tier: Tier, plan: Plan) -> Backlog:
    last = versions_of(project).filter(tier=tier, is_withdrawn=False).first()
    if last is None:
        new = teaching(project).count()
    else:
        changed = changed_since(project, last.revision).exclude(split=Split.TEST)
        new = changed.filter(spans__isnull=False).count()
        if read_clock(project).bulk_revision > last.revision:
            new = max(new, abs(teaching(project).count() - last.sentences))
    chosen = plan.new_sentences if tier == Tier.MAIN else None
    return Backlog(new, chosen or new_sentences_wanted(tier, last.sentences if last else 0), last)


def is_due(project: Project, tier: Tier, plan: Plan) -> bool:
    if tier == Tier.MAIN and plan.schedule == Plan.Schedule.MANUAL:
        return False
    new, wanted, last = backlog(project, tier, plan)
    if tier == Tier.MAIN and plan.schedule == Plan.Schedule.DAILY:
        wanted = plan.new_sentences or 1
        now = timezone.now()
        today = datetime.combine(now.date(), plan.daily_at, UTC)
        struck = today if today <= now else today - timedelta(days=1)
        # A computer that was off at the hour catches up, but only on what was waiting by then.
        if last and last.created_at >= struck:
            return False
        waiting = teaching(project).filter(accepted_at__lt=struck)
        if not (waiting.filter(accepted_at__gt=_began(last)) if last else waiting).exists():
            return False
    return new >= wanted and teaching(project).filter(split=Split.TRAIN).exclude(spans=[]).exists()


def is_held_back(project: Project, key: str, pause: timedelta) -> bool:
    """Whether a job with this key is under way, or stopped too recently to be tried again."""
    latest = Job.objects.filter(project_id=project.pk, key=key).order_by("-pk").first()
    if latest is None or latest.state == Job.State.DONE:
        return False
    return latest.finished_at is None or timezone.now() - latest.finished_at < pause


def _began(version: Version) -> datetime:
    return version.created_at - timedelta(seconds=version.seconds)
