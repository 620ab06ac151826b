"""Grouping the spans that overlap across several readings (people's or models') of one text."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from nermodels.spans import Span


class Cluster[L: (str, int) = str](NamedTuple):
    """A stretch of text covered by a chain of overlapping spans, and each reading's part in it."""

    start: int
    end: int
    readings: tuple[tuple[Span[L], ...], ...]


def cluster_spans[L: (str, int)](readings: Sequence[Iterable[Span[L]]]) -> list[Cluster[L]]:
    groups: list[list[list[Span[L]]]] = []
    starts: list[int] = []
    ends: list[int] = []
    for span, reader in sorted((s, i) for i, spans in enumerate(readings) for s in spans):
        if not ends or span.start >= ends[-1]:
            groups.append([[] for _ in readings])
            starts.append(span.start)
            ends.append(span.end)
        ends[-1] = max(ends[-1], span.end)
        groups[-1][reader].append(span)
    return [
        Cluster(start, end, tuple(map(tuple, group)))
        for start, end, group in zip(starts, ends, groups, strict=True)
    ]
