"""Naming the ways in which people's spans differ."""

from collections.abc import Iterator, Sequence
from operator import attrgetter
from typing import Literal, NamedTuple, get_args

from nermodels.layers import Layer
from nermodels.markup import Markup
from nermodels.messages import UserError
from nermodels.metrics.clusters import Cluster, cluster_spans
from nermodels.spans import Span

Kind = Literal["agreed", "label", "boundary", "missing"]
KINDS: tuple[Kind, ...] = get_args(Kind)

_extent = attrgetter("start", "end")
_extent_and_label = attrgetter("start", "end", "label")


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
    differences = []
    for cluster in cluster_spans([markup.bare_spans() for markup in readings]):
        is_simple = max(map(len, cluster.readings)) == 1
        for part in [cluster] if is_simple else sorted(_untangled(cluster), key=_extent):
            differences.append(
                Difference(_kind(part.readings), part.start, part.end, part.readings)
            )
    return differences


def require_only_spans[L: (str, int)](markup: Markup[L]) -> None:
    """Refuse the layers that agreement and merging do not cover, rather than pass over them."""
    if others := ", ".join(sorted(markup.layers() - {Layer.NESTING})):
        raise UserError(
            f"Only spans can be compared or merged, and this markup also has: {others}.",
            f"只能比对或合并片段，而此标注还含有：{others}。",
        )


def _untangled[L: (str, int)](cluster: Cluster[L]) -> Iterator[Cluster[L]]:
    """Take out the spans that everyone has, then the extents, and cluster what is left.

    Otherwise one missed inner span would make the span around it a disagreement too.
    """
    left = [list(spans) for spans in cluster.readings]
    for key in (_extent_and_label, _extent):
        for span in list(left[0]):
            found = [[other for other in spans if key(other) == key(span)] for spans in left]
            if all(found):
                yield Cluster(span.start, span.end, tuple((each[0],) for each in found))
                for spans, each in zip(left, found, strict=True):
                    spans.remove(each[0])
    yield from cluster_spans(left)


def _kind[L: (str, int)](readings: Sequence[tuple[Span[L], ...]]) -> Kind:
    marked = set(filter(None, readings))
    if len(marked) == 1:
        return "agreed" if all(readings) else "missing"
    extents = {tuple(map(_extent, spans)) for spans in marked}
    return "label" if len(extents) == 1 else "boundary"
