"""What the index knows of sentences and spans. Rows that are alike share one group.

A group names labels by their stored ids. Read those through `LabelSet`, as some may be retired.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import count
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from annotator.corpus.id_arrays import NO_IDS, Ids
from nermodels.markup import Markup


class SentenceGroup(NamedTuple):
    """All that filters and counts ask about a sentence. A project has few distinct groups."""

    source: str
    state: str
    split: str
    labels_version: int
    #: How many more answers a partly labelled sentence needs. 0 in any other state.
    missing_answers: int


class EntityGroup(NamedTuple):
    """An accepted span, without its layers."""

    source: str
    label: int
    length: int
    #: Whether its sentence has any layer. If so, the span is in a `LayeredSpan` group too.
    is_layered: bool


class LayeredSpan(NamedTuple):
    """All that is said of an accepted span. Only a sentence with layers has such rows."""

    label: int
    attributes: frozenset[int] = frozenset()
    codes: frozenset[str] = frozenset()
    #: For each relation from or to the span: its label, and that of the span at its other end.
    relations: frozenset[tuple[int, int]] = frozenset()
    #: Whether it shares a character with another span.
    is_nested: bool = False


class RelationGroup(NamedTuple):
    label: int
    head_label: int
    tail_label: int


class CategoryGroup(NamedTuple):
    """All the categories of a sentence that has any."""

    categories: frozenset[int]


def layered_spans(markup: Markup[int]) -> Iterator[LayeredSpan]:
    """The group of each of the markup's spans, in their order."""
    spans = markup.spans
    ends: defaultdict[int, set[tuple[int, int]]] = defaultdict(set)
    for relation in markup.relations:
        ends[relation.head].add((relation.label, spans[relation.tail].label))
        ends[relation.tail].add((relation.label, spans[relation.head].label))
    reached = 0
    for at, span in enumerate(spans):
        meets_next = at + 1 < len(spans) and spans[at + 1].start < span.end
        is_nested = span.start < reached or meets_next
        yield LayeredSpan(
            span.label, span.attributes, span.codes, frozenset(ends.get(at, ())), is_nested
        )
        reached = max(reached, span.end)


class GroupedRows[Group: (SentenceGroup, EntityGroup, LayeredSpan, RelationGroup, CategoryGroup)]:
    """A row for each sentence, span or relation: its sentence's id and its group's number."""

    def __init__(self, group_type: type[Group]) -> None:
        self._group_type: type[Group] = group_type
        #: Gives the next number to a new group. Keys are plain tuples, which are quicker to make.
        self.number_of: dict[tuple[Any, ...], int] = defaultdict(count().__next__)
        self._sentence_ids, self._numbers = NO_IDS, np.empty(0, np.int32)

    def replace(self, outdated: Ids, new: list[Batch]) -> None:
        """Drop the rows of the `outdated` sentences, and add new rows."""
        kept = np.isin(self._sentence_ids, outdated, invert=True)
        batches = [Batch(self._sentence_ids[kept], self._numbers[kept]), *new]
        self._sentence_ids = np.concatenate([batch.sentence_ids for batch in batches])
        self._numbers = np.concatenate([batch.numbers for batch in batches])

    def batch_of(self, rows: list[tuple[int, tuple[Any, ...]]]) -> Batch:
        """From `(sentence id, group)`."""
        return Batch.of([pk for pk, _ in rows], [self.number_of[group] for _, group in rows])

    def counts(self) -> dict[Group, int]:
        totals = np.bincount(self._numbers, minlength=len(self.number_of)).tolist()
        return {group: total for group, total in zip(self._groups(), totals, strict=True) if total}

    def where(self, is_wanted: Callable[[Group], bool]) -> Ids:
        """The sentence id of each row in a wanted group, in no particular order."""
        chosen = np.array([is_wanted(group) for group in self._groups()], bool)[self._numbers]
        return self._sentence_ids[np.flatnonzero(chosen)]

    def _groups(self) -> Iterator[Group]:
        return map(self._group_type._make, self.number_of)


class Batch(NamedTuple):
    sentence_ids: Ids
    numbers: NDArray[np.int32]

    @classmethod
    def of(cls, sentence_ids: list[int], numbers: list[int]) -> Batch:
        return cls(np.array(sentence_ids, np.int64), np.array(numbers, np.int32))
