"""Apps declare their jobs and periodic tasks in a `tasks` module, with these decorators."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from annotator.jobs.models import Queue


@dataclass(frozen=True)
class JobKind:
    #: Stored in each `Job` row, so it must outlive any renaming of the function.
    name: str
    #: Called with the `RunningJob` and its parameters. What it returns is the job's result.
    function: Callable[..., Any]
    queue: Queue
    #: Whether it starts again by itself after its worker is lost, so must be safe to repeat.
    resumes: bool
    #: Whether it is housekeeping, which is listed only if it fails, and kept for an hour.
    quiet: bool
    #: Whether every reviewer may follow it. Otherwise only managers and whoever started it may.
    for_reviewers: bool


@dataclass(frozen=True)
class PeriodicTask:
    seconds: float
    function: Callable[[], Any]


KINDS: dict[str, JobKind] = {}
PERIODIC: dict[str, PeriodicTask] = {}


def job(
    name: str,
    *,
    queue: Queue = Queue.SHORT,
    resumes: bool = False,
    quiet: bool = False,
    for_reviewers: bool = False,
) -> Callable[[Callable[..., Any]], JobKind]:
    def register(function: Callable[..., Any]) -> JobKind:
        KINDS[name] = JobKind(name, function, queue, resumes, quiet, for_reviewers)
        return KINDS[name]

    return register


def periodic[F: Callable[[], Any]](*, seconds: float) -> Callable[[F], F]:
    """Have beat call a function in a short-job worker. It should be brief, or submit a job."""

    def register(function: F) -> F:
        PERIODIC[f"{function.__module__}.{function.__name__}"] = PeriodicTask(seconds, function)
        return function

    return register
