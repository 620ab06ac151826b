"""Reading sentences out: in order, in batches, or as records for the models."""

from collections.abc import Iterator
from typing import Any

from django.db.models import Count, QuerySet

from annotator.bulk import batched
from annotator.corpus.models import Sentence
from annotator.prepared import prepared
from annotator.projects.label_set import LabelSet
from annotator.projects.models import Project
from nermodels.records import Record


def scan(rows: QuerySet[Any], *fields: str, size: int = 2000) -> Iterator[tuple[Any, ...]]:
    """Yield `(id, *fields)` in id order, in flat memory and with no cursor left open."""
    last = 0
    while batch := list(rows.filter(pk__gt=last).order_by("pk").values_list("pk", *fields)[:size]):
        yield from batch
        last = batch[-1][0]


def scan_unindexed(rows: QuerySet[Any], *fields: str) -> Iterator[tuple[Any, ...]]:
    """Like `scan`, for rows that no index has in id order, which `scan` would sort per batch."""
    for ids in batched(sorted(rows.values_list("pk", flat=True))):
        batch = rows.model._base_manager.filter(pk__in=ids).order_by("pk")
        yield from batch.values_list("pk", *fields)


def accepted(project: Project) -> QuerySet[Sentence]:
    return Sentence.objects.of(project).filter(state=Sentence.State.ACCEPTED)


def as_records(project: Project, sentences: QuerySet[Sentence]) -> Iterator[Record]:
    """Yield sentences with their accepted spans, in import order. Each `id` is the sentence's."""
    labels = LabelSet(project)
    for pk, text, markup, version, source in scan(
        sentences, "text", "markup", "labels_version", "document__source"
    ):
        record = labels.record(text, markup, version)
        record.id, record.meta = pk, {"source": source} if source else {}
        yield record


def count_states(project: Project) -> dict[str, int]:
    counts = Sentence.objects.of(project).values_list("state").annotate(Count("id")).order_by()
    return dict.fromkeys(Sentence.State.values, 0) | dict(counts)


def surroundings(sentences: list[Sentence], *, reach: int = 6) -> dict[int, list[Sentence]]:
    """Map each sentence's id to the nearby sentences of its document, itself included."""
    return {s.pk: _between(s.document_id, s.pk - reach, s.pk + reach) for s in sentences}


@prepared
def _between(document_id: int, first: int, last: int) -> QuerySet[Sentence]:
    rows = Sentence.objects.filter(document=document_id, pk__gte=first, pk__lte=last)
    return rows.order_by("pk").only("role", "text")
