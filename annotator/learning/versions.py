"""Serving, pruning and withdrawing model versions."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from annotator.accounts.audit import audit
from annotator.accounts.models import User
from annotator.bulk import batched
from annotator.corpus.clock import lock
from annotator.corpus.models import Sentence, Split
from annotator.jobs import control
from annotator.jobs.models import Job
from annotator.learning.models import Forecast, Upkeep, Version
from annotator.learning.weights import WeightsGone
from annotator.projects.models import Project
from nermodels.suggestions.retraining import Tier

#: Of each tier, besides the served version and the one served before it.
NEWEST_KEPT = 3


def versions_of(project: Project) -> QuerySet[Version]:
    return Version.objects.filter(project=project).defer("evaluation").order_by("-number")


def served(project: Project) -> dict[str, Version]:
    return {version.tier: version for version in versions_of(project).filter(is_served=True)}


@transaction.atomic
def serve(version: Version) -> None:
    lock(version.project)
    version.refresh_from_db(fields=["weights"])
    if not version.weights:
        raise WeightsGone(version)
    versions_of(version.project).filter(tier=version.tier, is_served=True).update(is_served=False)
    version.is_served, version.served_at = True, timezone.now()
    version.save(update_fields=["is_served", "served_at"])
    check_soon(version.project)


@transaction.atomic
def choose(version: Version, *, serving: bool, by: User) -> None:
    """Serve a version, or stop serving it, whatever the gate said."""
    project, number = version.project, version.number
    if serving:
        serve(version)
        audit(by, project.pk, "model", f"Served model {number}", f"启用了模型版本 {number}")
    else:
        lock(project)
        version.is_served = False
        version.save(update_fields=["is_served"])
        check_soon(project)
        audit(by, project.pk, "model", f"Stopped model {number}", f"停用了模型版本 {number}")
    if not served(project):
        _drop_forecasts(project)


def check_soon(project: Project) -> None:
    Upkeep.objects.filter(project=project).update(checked_revision=-1)


@transaction.atomic
def prune(project: Project) -> None:
    lock(project)
    for tier in Tier:
        stored = versions_of(project).filter(tier=tier).exclude(weights="")
        once_served = stored.filter(served_at__isnull=False).order_by("-served_at")
        spared = [version.pk for version in (*stored[:NEWEST_KEPT], *once_served[:2])]
        _drop_weights(stored.exclude(Q(pk__in=spared) | Q(is_served=True)))


@transaction.atomic
def forget_purged(project: Project, sentence_ids: Sequence[int], **_: Any) -> None:
    """Models keep words of what they learnt from, so all go, and new ones are trained."""
    worked_on = Sentence.objects.exclude(split=Split.TEST).exclude(state="open", revision=0)
    if not any(worked_on.filter(pk__in=ids).exists() for ids in batched(sentence_ids)):
        return
    lock(project)
    for job in Job.objects.filter(
        project_id=project.pk, kind__in=["train", "train-quick"], state=Job.State.RUNNING
    ):
        control.cancel(job)
    versions_of(project).update(is_served=False, is_withdrawn=True)
    _drop_weights(versions_of(project).exclude(weights=""))
    _drop_forecasts(project)
    check_soon(project)


def _drop_weights(versions: QuerySet[Version]) -> None:
    for name in versions.values_list("weights", flat=True):
        transaction.on_commit(partial(default_storage.delete, name), robust=True)
    versions.update(weights="")


def _drop_forecasts(project: Project) -> None:
    Forecast.objects.filter(sentence__project=project).delete()
    Sentence.objects.filter(project=project, priority__isnull=False).update(priority=None)
    Upkeep.objects.filter(project=project).update(ordered_by=0, pool_pass="")
