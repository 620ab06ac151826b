"""Every pair of readings of every sentence, as tables that any agreement figure is a sum over.

Comparing spans is slow Python and summing is quick numpy. So a sentence is compared once, into
bytes that can be stored, and a corpus is measured or filtered by joining those bytes. The site
stores them, so a change to a layout below needs a migration that deletes its `Comparison` rows.
"""

import struct
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from hashlib import blake2b
from typing import Any, Literal, NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

from nermodels.markup import Markup
from nermodels.quality.differences import KINDS, compare_readings, require_only_spans
from nermodels.spans import Span

Table = NDArray[Any]
#: Neither of two people saw suggestions; they saw different ones; both saw the same ones.
Assistance = Literal["unassisted", "mixed", "assisted"]
ASSISTANCE: tuple[Assistance, ...] = get_args(Assistance)
NO_LABEL = 0
NO_ROUND = 0


def _layout(**columns: str) -> tuple[struct.Struct, np.dtype[Any]]:
    """The same packed columns for `struct`, which writes a row, and NumPy, which reads them all."""
    row = struct.Struct("<" + "".join(columns.values()))
    return row, np.dtype([(name, "<" + code) for name, code in columns.items()])


# One row for two people's readings of a sentence, with how many rows it owns in the other tables.
_PAIR_ROW, _PAIR_TABLE = _layout(
    sentence="q",
    first="i",
    second="i",
    assistance="b",
    round="i",
    is_latest="?",
    spans="i",
    characters="i",
)
# One row for the offsets of a span, with each person's label there. `term` is a hash of the text
# from `start` to `end`. It is set on the first row of each difference and is 0 on the others.
_SPAN_ROW, _SPAN_TABLE = _layout(first="i", second="i", kind="b", start="i", end="i", term="q")
# How many characters the first person gave one label and the second another.
_CHARACTER_ROW, _CHARACTER_TABLE = _layout(first="i", second="i", count="i")


class Reading(NamedTuple):
    """One person's markup of a sentence. People and labels are numbers above zero."""

    person: int
    markup: Markup[int]
    #: The suggestions that they were shown.
    suggested: frozenset[Span[int]] = frozenset()
    unknown_labels: frozenset[int] = frozenset()


class Pair(NamedTuple):
    """Two people's readings of a sentence, the lower-numbered person's first."""

    first: Reading
    second: Reading
    #: The round in whose figures it counts.
    round: int = NO_ROUND
    #: Whether it counts in the overall figures. A superseded one counts only in its round.
    is_latest: bool = True

    def comparable_markup(self) -> tuple[Markup[int], Markup[int]]:
        """Each side's markup, without the labels that either person did not have."""
        unknown = self.first.unknown_labels | self.second.unknown_labels
        return self.first.markup.without(unknown), self.second.markup.without(unknown)

    @property
    def assistance(self) -> Assistance:
        first, second = self.first.suggested, self.second.suggested
        return "mixed" if first != second else "assisted" if first else "unassisted"


class PackedComparisons(NamedTuple):
    """One sentence's rows of each table."""

    pairs: bytes
    spans: bytes
    characters: bytes


def hash_term(term: str) -> int:
    """A number above zero that stands for a term, so that the tables hold no text."""
    return int.from_bytes(blake2b(term.encode(), digest_size=6).digest()) + 1


def compare_sentence(sentence: int, text: str, pairs: Iterable[Pair]) -> PackedComparisons:
    pair_rows: list[bytes] = []
    spans: list[bytes] = []
    characters: list[bytes] = []
    for pair in pairs:
        first, second = pair.comparable_markup()
        span_rows = list(_span_rows(text, first, second))
        character_rows = _character_rows(len(text), first, second)
        who = (pair.first.person, pair.second.person, ASSISTANCE.index(pair.assistance))
        sizes = (len(span_rows), len(character_rows))
        pair_rows.append(_PAIR_ROW.pack(sentence, *who, pair.round, pair.is_latest, *sizes))
        spans += span_rows
        characters += character_rows
    return PackedComparisons(b"".join(pair_rows), b"".join(spans), b"".join(characters))


def _span_rows(text: str, first: Markup[int], second: Markup[int]) -> Iterator[bytes]:
    for difference in compare_readings([first, second]):
        ours, theirs = difference.readings
        if difference.kind in ("agreed", "label"):
            labels = [(ours[0].label, theirs[0].label)]
        else:
            labels = [(span.label, NO_LABEL) for span in ours]
            labels += [(NO_LABEL, span.label) for span in theirs]
        kind, start, end = KINDS.index(difference.kind), difference.start, difference.end
        term = hash_term(text[start:end])
        for pair in labels:
            yield _SPAN_ROW.pack(*pair, kind, start, end, term)
            term = 0


def _character_rows(length: int, first: Markup[int], second: Markup[int]) -> list[bytes]:
    counts = Counter({(NO_LABEL, NO_LABEL): 0})
    counts.update(zip(*(_character_labels(length, each) for each in (first, second)), strict=True))
    return [_CHARACTER_ROW.pack(*labels, count) for labels, count in counts.items()]


def _character_labels(length: int, markup: Markup[int]) -> list[int]:
    """Each character's label. Inside several spans, their labels together count as one."""
    if markup.layers():
        require_only_spans(markup)
        covering: list[list[int]] = [[] for _ in range(length)]
        for span in markup.spans:
            for labels in covering[span.start : span.end]:
                labels.append(span.label)
        return [_combined_label(labels) for labels in covering]
    labels = [NO_LABEL] * length
    for span in markup.spans:
        labels[span.start : span.end] = [span.label] * (span.end - span.start)
    return labels


def _combined_label(labels: list[int]) -> int:
    """Several labels get a hash, which is negative so as to be no single label's number."""
    if len(labels) < 2:
        return labels[0] if labels else NO_LABEL
    return -1 - hash_term(str(sorted(labels))) % 2**31


@dataclass(frozen=True)
class Comparisons:
    """The three tables of many sentences. Span and character rows are in their pairs' order."""

    pairs: Table
    spans: Table
    characters: Table

    @classmethod
    def join(cls, packed: Iterable[tuple[bytes, bytes, bytes]]) -> Comparisons:
        rows = list(packed)
        return cls(
            *(
                np.frombuffer(b"".join([row[column] for row in rows]), layout)
                for column, layout in enumerate((_PAIR_TABLE, _SPAN_TABLE, _CHARACTER_TABLE))
            )
        )

    def for_spans(self, of_pairs: Table) -> Table:
        """Spread one value for each pair over that pair's span rows."""
        return np.repeat(of_pairs, self.pairs["spans"])

    def for_characters(self, of_pairs: Table) -> Table:
        return np.repeat(of_pairs, self.pairs["characters"])

    def select(
        self,
        *,
        assistance: Assistance | None = None,
        round: int | None = None,
        people: Iterable[int] = (),
    ) -> Comparisons:
        """Keep one round's pairs, or else the latest, with that assistance and all of `people`."""
        pairs = self.pairs
        keep = pairs["is_latest"].copy() if round is None else pairs["round"] == round
        if assistance is not None:
            keep &= pairs["assistance"] == ASSISTANCE.index(assistance)
        for person in people:
            keep &= (pairs["first"] == person) | (pairs["second"] == person)
        if keep.all():
            return self
        return Comparisons(
            pairs.compress(keep),
            self.spans.compress(self.for_spans(keep)),
            self.characters.compress(self.for_characters(keep)),
        )

    def sentences(
        self, *, labels: Iterable[int] = (), kind: str | None = None, term: str | None = None
    ) -> list[int]:
        """The sentences behind a figure, those with a matching difference first, newest first."""
        spans, labels = self.spans, list(labels)
        match = np.ones(len(spans), dtype=bool)
        for label in labels:
            match &= (spans["first"] == label) | (spans["second"] == label)
        if kind is not None:
            match &= spans["kind"] == KINDS.index(kind)
        if term is not None:
            match &= spans["term"] == hash_term(term)
        owners = self.for_spans(self.pairs["sentence"])
        disputed = np.unique(owners[match & (spans["kind"] != KINDS.index("agreed"))])
        everything = owners[match] if labels or kind or term else self.pairs["sentence"]
        return [*disputed[::-1].tolist(), *np.setdiff1d(everything, disputed)[::-1].tolist()]
