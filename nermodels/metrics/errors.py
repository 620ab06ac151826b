"""Sorting a model's errors into kinds."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal, get_args

from nermodels.metrics.clusters import Cluster, align_spans
from nermodels.spans import Span

ErrorKind = Literal["wrong_type", "wrong_boundary", "split", "merged", "missed", "spurious"]
ERROR_KINDS: tuple[ErrorKind, ...] = get_args(ErrorKind)
CONTEXT = 15


@dataclass(frozen=True, slots=True)
class Mention:
    start: int
    end: int
    label: str
    text: str


@dataclass(frozen=True, slots=True)
class ErrorExample:
    """One error. `before + text + after` is an excerpt; offsets count in the whole record."""

    record: int  #: position among the gold records, from 0
    id: str | int | None
    before: str
    text: str
    after: str
    gold: list[Mention]
    predicted: list[Mention]


@dataclass(slots=True)
class ErrorGroup:
    kind: ErrorKind
    count: int = 0
    examples: list[ErrorExample] = field(default_factory=list)


def find_errors(
    gold: Sequence[Span], predicted: Sequence[Span]
) -> Iterator[tuple[ErrorKind, Cluster]]:
    """Yield one error for each cluster of spans that does not match exactly."""
    if gold == predicted:
        return
    for cluster in align_spans([gold, predicted]):
        wanted, found = cluster.readings
        if wanted != found:
            yield _kind(wanted, found), cluster


def _kind(wanted: Sequence[Span], found: Sequence[Span]) -> ErrorKind:
    if not found:
        return "missed"
    if not wanted:
        return "spurious"
    if len(wanted) == len(found) == 1:
        same_extent = (wanted[0].start, wanted[0].end) == (found[0].start, found[0].end)
        return "wrong_type" if same_extent else "wrong_boundary"
    if len(wanted) == 1:
        return "split"
    return "merged" if len(found) == 1 else "wrong_boundary"


def cluster_to_example(
    cluster: Cluster, text: str, *, record: int, id: str | int | None
) -> ErrorExample:
    start, end, readings = cluster
    gold, predicted = (
        [Mention(s.start, s.end, s.label, text[s.start : s.end]) for s in spans]
        for spans in readings
    )
    before, after = text[max(0, start - CONTEXT) : start], text[end : end + CONTEXT]
    return ErrorExample(record, id, before, text[start:end], after, gold, predicted)
