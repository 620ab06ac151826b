"""Grouping the spans that overlap across several readings (people's or models') of one text."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise, permutations
from operator import attrgetter
from typing import NamedTuple

from nermodels.spans import Span, overlap

extent = attrgetter("start", "end")
_extent_and_label = attrgetter("start", "end", "label")


class Cluster[L: (str, int) = str](NamedTuple):
    """A stretch of text covered by a chain of overlapping spans, and each reading's part in it."""

    start: int
    end: int
    readings: tuple[tuple[Span[L], ...], ...]


def align_spans[L: (str, int)](readings: Sequence[Iterable[Span[L]]]) -> list[Cluster[L]]:
    """Group the spans that are different views of one thing, in text order.

    Among flat readings that is each chain of overlapping spans. Where a reading nests, each level
    is grouped apart, so that an outer span does not join the differences inside it.
    """
    aligned = []
    for chain in _chains(readings):
        aligned += sorted(_untangled(chain), key=extent) if _nests(chain) else [chain]
    return aligned


def similarity[L: (str, int)](a: Span[L], b: Span[L]) -> float:
    """Intersection over union, of two spans that overlap."""
    return (min(a.end, b.end) - max(a.start, b.start)) / (max(a.end, b.end) - min(a.start, b.start))


def _chains[L: (str, int)](readings: Sequence[Iterable[Span[L]]]) -> list[Cluster[L]]:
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


def _nests[L: (str, int)](chain: Cluster[L]) -> bool:
    return any(
        later.start < earlier.end
        for spans in chain.readings
        if len(spans) > 1
        for earlier, later in pairwise(spans)
    )


def _untangled[L: (str, int)](chain: Cluster[L]) -> Iterator[Cluster[L]]:
    """Take out the spans that everyone has, then the extents, and group what is left."""
    left = [list(spans) for spans in chain.readings]
    for key in (_extent_and_label, extent):
        for span in list(left[0]):
            found = [[other for other in spans if key(other) == key(span)] for spans in left]
            # Two people's `a` must stay together, even if one of them has `b` here too.
            chosen = [each[0] for each in found if each]
            rest = {other for each in found for other in each[1:]}
            if all(found) and rest.isdisjoint(chosen):
                yield Cluster(span.start, span.end, tuple((each,) for each in chosen))
                for spans, each in zip(left, chosen, strict=True):
                    spans.remove(each)
    for part in _chains(left):
        yield from _counterparts(part) if _nests(part) else [part]


def _counterparts[L: (str, int)](chain: Cluster[L]) -> Iterator[Cluster[L]]:
    """Join each span to its likest in each reading that lacks it, unless that one is a closer
    match for a span at another level."""
    group = {span: span for spans in chain.readings for span in spans}

    def likest(span: Span[L], among: Iterable[Span[L]]) -> Span[L] | None:
        near = (other for other in among if overlap(span, other))
        return max(near, key=lambda o: (similarity(span, o), o.label == span.label), default=None)

    for ours, theirs in permutations(map(set, chain.readings), 2):
        only_ours, only_theirs = sorted(ours - theirs), sorted(theirs - ours)
        for span in only_ours:
            other = likest(span, only_theirs)
            back = other and likest(other, only_ours)
            if other and back and (back == span or not overlap(back, span)):
                old, new = group[other], group[span]
                group = {each: new if head == old else head for each, head in group.items()}
    members = defaultdict(set)
    for span in sorted(group):
        members[group[span]].add(span)
    for spans in members.values():
        readings = tuple(tuple(s for s in each if s in spans) for each in chain.readings)
        yield Cluster(min(s.start for s in spans), max(s.end for s in spans), readings)
