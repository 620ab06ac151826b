"""Naming the ways in which people's spans differ."""

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple, get_args

from nermodels.metrics.clusters import cluster_spans
from nermodels.spans import Span

Kind = Literal["agreed", "label", "boundary", "missing"]
KINDS: tuple[Kind, ...] = get_args(Kind)


class Difference(NamedTuple):
    """A stretch of text and what each person marked in it."""

    kind: Kind
    start: int
    end: int
    readings: tuple[tuple[Span, ...], ...]


def compare_readings(readings: Sequence[Iterable[Span]]) -> list[Difference]:
    """Return every stretch that anyone marked, the agreed ones too, in text order."""
    return [Difference(_kind(c.readings), *c) for c in cluster_spans(readings)]


def _kind(readings: Sequence[tuple[Span, ...]]) -> Kind:
    marked = set(filter(None, readings))
    if len(marked) == 1:
        return "agreed" if all(readings) else "missing"
    extents = {tuple(span[:2] for span in spans) for spans in marked}
    return "label" if len(extents) == 1 else "boundary"
