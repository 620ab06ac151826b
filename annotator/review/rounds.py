"""A project's rounds, with the guidelines that each one's work was done under."""

from collections import defaultdict
from typing import Any

from django.db import transaction
from django.db.models import BooleanField, ExpressionWrapper, Q

from annotator.labelling.assignments import start_round
from annotator.labelling.models import Annotation, Round
from annotator.projects.models import Project
from annotator.review.models import Notice


def rounds_of(project: Project) -> list[dict[str, Any]]:
    first = Round(number=1, guidelines_version=1, started_at=project.created_at)
    rounds = [first, *Round.objects.filter(project=project).order_by("number")]
    is_saved = ExpressionWrapper(Q(changeset=None), BooleanField())
    work = Annotation.objects.of(project).annotate(is_saved=is_saved)
    versions = defaultdict(list)
    for number, saved, version in sorted(
        work.values_list("round", "is_saved", "guidelines_version").distinct()
    ):
        versions[number, saved].append(version)

    def versions_of(each: Round) -> list[int]:
        # Saves come first: imported work may be older than the guidelines that it arrived under.
        if_no_work = project.guidelines_version if each is rounds[-1] else each.guidelines_version
        return versions[each.number, True] or versions[each.number, False] or [if_no_work]

    return [_describe(each, versions_of(each)) for each in rounds]


@transaction.atomic
def begin_round(project: Project, name: str) -> dict[str, Any]:
    started = start_round(project, name)
    Notice.objects.filter(project=project).delete()  # they are about the round that has ended
    return _describe(started, [started.guidelines_version])


def _describe(each: Round, versions: list[int]) -> dict[str, Any]:
    return {
        "number": each.number,
        "name": each.name,
        "started_at": each.started_at,
        "guidelines_versions": versions,
        "guidelines_version": versions[-1],
    }
