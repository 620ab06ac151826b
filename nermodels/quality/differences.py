"""Naming the ways in which people's spans differ."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, get_args

from nermodels.markup import Markup
from nermodels.metrics.clusters import align_spans, extent
from nermodels.spans import Span

Kind = Literal["agreed", "label", "boundary", "missing"]
KINDS: tuple[Kind, ...] = get_args(Kind)


class Difference[L: (str, int) = str](NamedTuple):
    """A stretch of text and the spans that each person marked in it."""

    kind: Kind
    start: int
    end: int
    readings: tuple[tuple[Span[L], ...], ...]


def compare_readings[L: (str, int)](readings: Sequence[Markup[L]]) -> list[Difference[L]]:
    """Return every stretch that anyone marked, the agreed ones too, in text order.

    Spans are compared by extent and label. Stretches overlap only where someone's spans do.
    """
    return [
        Difference(kind_of(cluster.readings), *cluster)
        for cluster in align_spans([markup.bare_spans() for markup in readings])
    ]


def kind_of[L: (str, int)](readings: Sequence[tuple[Span[L], ...]]) -> Kind:
    marked = set(filter(None, readings))
    if len(marked) == 1:
        return "agreed" if all(readings) else "missing"
    extents = {tuple(map(extent, spans)) for spans in marked}
    return "label" if len(extents) == 1 else "boundary"
