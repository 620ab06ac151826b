"""Which of a project's sentences teach, which test, and which wait."""

from collections.abc import Iterator
from dataclasses import dataclass

from django.db.models import QuerySet

from annotator.corpus.models import Sentence, Split
from annotator.corpus.reading import accepted, as_records
from annotator.projects.models import Project
from nermodels.records import Record
from nermodels.suggestions.retraining import scorable


def teaching(project: Project) -> QuerySet[Sentence]:
    return accepted(project).exclude(split=Split.TEST)


def held_out(project: Project) -> QuerySet[Sentence]:
    return accepted(project).filter(split=Split.TEST)


def pool_from(project: Project, lot: float) -> Iterator[tuple[int, str]]:
    """Yield unlabelled training sentences' ids and texts in random order, from a point in it."""
    pool = Sentence.objects.of(project).filter(state=Sentence.State.OPEN, split=Split.TRAIN)
    for part in (pool.filter(lot__gte=lot), pool.filter(lot__lt=lot)):
        last = -1.0
        while rows := list(
            part.filter(lot__gt=last).order_by("lot").values_list("pk", "text", "lot")[:2000]
        ):
            yield from (row[:2] for row in rows)
            last = rows[-1][2]


@dataclass(frozen=True)
class Snapshot:
    records: list[Record]
    dev: list[Record]
    held_out: list[Record]


def take_snapshot(project: Project) -> Snapshot:
    records, dev, tests = (
        list(as_records(project, accepted(project).filter(split=split)))
        for split in (Split.TRAIN, Split.DEV, Split.TEST)
    )
    return Snapshot(records, dev, scorable(tests, [*records, *dev]))
