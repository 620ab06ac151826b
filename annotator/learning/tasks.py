"""Training and pre-annotation as jobs, and the periodic checks that start them."""

from typing import Any

import msgspec
from django.db import transaction
from django.db.models import F, Q

from annotator.accounts.models import User
from annotator.corpus.clock import read_clock
from annotator.jobs.control import live_workers, submit
from annotator.jobs.models import Job, Queue
from annotator.jobs.registry import job, periodic
from annotator.jobs.running import RunningJob
from annotator.learning import preannotation
from annotator.learning.models import LearningState, Version
from annotator.learning.schedule import (
    PAUSES,
    NextRun,
    held_back_until,
    plan_of,
    training_key,
)
from annotator.learning.versions import request_check, retire_undone, served
from annotator.projects.access import project_of
from annotator.projects.models import Project
from nermodels.suggestions.retraining import QUICK_MODEL, Tier, WaitsFor


@periodic(seconds=2)
def check_changed_projects() -> None:
    unchecked = Q(learningstate=None) | ~Q(learningstate__checked_revision=F("clock__revision"))
    for project in Project.objects.filter(
        unchecked, clock__isnull=False, state=Project.State.ACTIVE
    ):
        start_due_work(project)


@periodic(seconds=20)
def check_all_projects() -> None:
    """Catch what no change to the corpus announces: the hour, assignments and a new order."""
    for project in Project.objects.filter(state=Project.State.ACTIVE):
        start_due_work(project)


def start_due_work(project: Project) -> None:
    """Start whatever work a project is due."""
    retire_undone(project)
    state, clock = LearningState.objects.get_or_create(project=project)[0], read_clock(project)
    LearningState.objects.filter(project=project).exclude(checked_revision=clock.revision).update(
        checked_revision=clock.revision
    )
    plan, serving = plan_of(project), served(project)
    for tier, kind in ((Tier.QUICK, train_quick), (Tier.MAIN, train_main)):
        if NextRun(project, tier, plan).waits_for == WaitsFor.NOTHING:
            submit(kind, project.pk, key=training_key(project, tier))
    if not serving:
        return
    key = f"preannotate-{project.pk}"
    if not held_back_until(project, key, PAUSES[Tier.QUICK]) and preannotation.head_is_behind(
        project, serving, state
    ):
        submit(preannotate_head, project.pk, key=key)
    if main := serving.get(Tier.MAIN):
        _start_pool_pass(project, state, f"{main.number}-{clock.bulk_revision}")


def start_training(project: Project, *, by: User | None = None) -> Job:
    """Queue a run, unless one is waiting already. It takes the plan as it is when it starts."""
    return submit(train_main, project.pk, by=by, key=training_key(project, Tier.MAIN))


@job("train", queue=Queue.TRAINING)
def train_main(running: RunningJob, model: str | None = None, echo: bool = False) -> dict[str, int]:
    from annotator.learning.training import train_version

    project = project_of(running)
    version = train_version(running, project, Tier.MAIN, model or plan_of(project).model, echo=echo)
    return {"version": version.number}


# On the short queue, so that it does not wait for the main model.
@job("train-quick", resumes=True, quiet=True)
def train_quick(running: RunningJob) -> None:
    from annotator.learning.training import train_version

    project = project_of(running)
    train_version(running, project, Tier.QUICK, QUICK_MODEL)
    request_check(project)


@job("preannotate", resumes=True, quiet=True)
def preannotate_head(running: RunningJob) -> None:
    project = project_of(running)
    preannotation.refresh_head(running, project)
    request_check(project)


def _start_pool_pass(project: Project, state: LearningState, name: str) -> None:
    """Pre-annotate the whole pool. Each training worker gets a lane: every nth block of ids."""
    if state.pool_pass == name:
        return
    with transaction.atomic():
        if (
            LearningState.objects.filter(project=project)
            .exclude(pool_pass=name)
            .update(pool_pass=name)
        ):
            lanes = max(1, live_workers().filter(queue=Queue.TRAINING).count())
            for lane in range(lanes):
                submit(preannotate_pool, project.pk, name=name, lane=lane, lanes=lanes, after=0)


@job("preannotate-pool", queue=Queue.TRAINING, resumes=True, quiet=True)
def preannotate_pool(running: RunningJob, name: str, lane: int, lanes: int, after: int) -> None:
    """Do one block and queue the next, so that a training run gets its turn between them."""
    if not LearningState.objects.filter(project=running.job.project_id, pool_pass=name).exists():
        return
    project = project_of(running)
    reached = preannotation.preannotate_block(running, project, lane=lane, lanes=lanes, after=after)
    if reached is not None:
        submit(preannotate_pool, project.pk, name=name, lane=lane, lanes=lanes, after=reached)


@job("learning-curve", queue=Queue.TRAINING, resumes=True)
def learning_curve(running: RunningJob) -> Any:
    from annotator.learning.training import draw_learning_curve

    return draw_learning_curve(running, project_of(running))


@job("compare-models", resumes=True, quiet=True)
def compare_models(running: RunningJob, versions: list[int]) -> Any:
    from annotator.learning.comparison import compare_versions

    first, second = (Version.objects.get(pk=pk) for pk in versions)
    return compare_versions(running, first, second)


@job("try-model", quiet=True)
def try_model(running: RunningJob, version: int, text: str) -> Any:
    from annotator.learning.model_cache import tag_text

    return msgspec.to_builtins(tag_text(Version.objects.get(pk=version), text))
