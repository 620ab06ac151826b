"""Apps declare their jobs and periodic duties in a `tasks` module, with these decorators."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from django.utils.module_loading import autodiscover_modules

from annotator.jobs.models import Queue

Duty = TypeVar("Duty", bound=Callable[[], Any])


@dataclass(frozen=True)
class JobKind:
    name: str
    #: Called with the `Running` job and its parameters. What it returns is the job's result.
    function: Callable[..., Any]
    queue: Queue
    #: Whether it starts again by itself after its worker is lost, so must be safe to repeat.
    resumes: bool
    #: Whether it is housekeeping, which is listed only if it fails and is soon forgotten.
    quiet: bool
    #: Whether every reviewer may follow it. Otherwise only managers and whoever started it may.
    for_reviewers: bool


KINDS: dict[str, JobKind] = {}
DUTIES: dict[str, tuple[float, Callable[[], Any]]] = {}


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


def periodic(*, seconds: float) -> Callable[[Duty], Duty]:
    """Have beat call a function in a short-job worker. It should be brief, or submit a job."""

    def register(function: Duty) -> Duty:
        DUTIES[f"{function.__module__}.{function.__name__}"] = seconds, function
        return function

    return register


def discover() -> None:
    autodiscover_modules("tasks")
