"""Every pair of readings of every sentence, as tables that any agreement figure is a sum over.

Comparing spans is slow Python and summing is quick numpy. So a sentence is compared once, into
bytes that can be stored, and a corpus is measured or filtered by joining those bytes.
"""

import struct
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from hashlib import blake2b
from typing import Any, Literal, NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

from nermodels.quality.differences import KINDS, compare_readings
from nermodels.spans import Span

Table = NDArray[Any]
#: Neither of a pair had help; they had different help; both saw the same suggestions.
Assistance = Literal["unassisted", "mixed", "assisted"]
ASSISTANCE: tuple[Assistance, ...] = get_args(Assistance)
NO_LABEL = 0
NO_ROUND = 0


def _layout(**columns: str) -> tuple[struct.Struct, np.dtype[Any]]:
    row = struct.Struct("<" + "".join(columns.values()))
    return row, np.dtype([(name, "<" + code) for name, code in columns.items()])


# One row for two people's readings of a sentence, with how many rows it owns in the other tables.
_PAIR, _PAIRS = _layout(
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
_SPAN, _SPANS = _layout(first="i", second="i", kind="b", start="i", end="i", term="q")
# How many characters the first person gave one label and the second another.
_CHARACTER, _CHARACTERS = _layout(first="i", second="i", count="i")


class Reading(NamedTuple):
    person: int
    spans: Sequence[Span]
    suggested: Sequence[Span] | None = None  #: None or empty is unassisted
    unknown_labels: frozenset[str] = frozenset()


class Pair(NamedTuple):
    """Two people's readings of a sentence, the lower-numbered person's first."""

    first: Reading
    second: Reading
    #: The round in whose figures it counts.
    round: int = NO_ROUND
    #: Whether it counts in the overall figures. A superseded one counts only in its round.
    is_latest: bool = True

    def comparable_spans(self) -> tuple[list[Span], list[Span]]:
        """Each side's spans, without the labels that either person did not have."""
        unknown = self.first.unknown_labels | self.second.unknown_labels
        return (
            [span for span in self.first.spans if span.label not in unknown],
            [span for span in self.second.spans if span.label not in unknown],
        )

    @property
    def assistance(self) -> Assistance:
        first, second = set(self.first.suggested or ()), set(self.second.suggested or ())
        return "mixed" if first != second else "assisted" if first else "unassisted"


class Packed(NamedTuple):
    pairs: bytes
    spans: bytes
    characters: bytes


def hash_term(term: str) -> int:
    return int.from_bytes(blake2b(term.encode(), digest_size=6).digest()) + 1


def compare_sentence(
    sentence: int, text: str, pairs: Iterable[Pair], code: Callable[[str], int]
) -> Packed:
    """`code` gives each label a number above zero."""
    pair_rows: list[bytes] = []
    spans: list[bytes] = []
    characters: list[bytes] = []
    for pair in pairs:
        span_rows, character_rows = _compare_pair(text, *pair.comparable_spans(), code)
        who = (pair.first.person, pair.second.person, ASSISTANCE.index(pair.assistance))
        sizes = (len(span_rows), len(character_rows))
        pair_rows.append(_PAIR.pack(sentence, *who, pair.round, pair.is_latest, *sizes))
        spans += span_rows
        characters += character_rows
    return Packed(b"".join(pair_rows), b"".join(spans), b"".join(characters))


def _compare_pair(
    text: str, first: Sequence[Span], second: Sequence[Span], code: Callable[[str], int]
) -> tuple[list[bytes], list[bytes]]:
    rows = []
    characters = {(NO_LABEL, NO_LABEL): len(text)}
    for kind, start, end, (ours, theirs) in compare_readings([first, second]):
        if kind in ("agreed", "label"):
            labels = [(code(ours[0].label), code(theirs[0].label))]
            cells = [(labels[0], end - start)]
        else:
            labels = [(code(span.label), NO_LABEL) for span in ours]
            labels += [(NO_LABEL, code(span.label)) for span in theirs]
            painted = (_paint(spans, start, end, code) for spans in (ours, theirs))
            cells = [(cell, 1) for cell in zip(*painted, strict=True)]
        term = hash_term(text[start:end])
        for pair in labels:
            rows.append(_SPAN.pack(*pair, KINDS.index(kind), start, end, term))
            term = 0
        for cell, count in cells:
            characters[cell] = characters.get(cell, 0) + count
        characters[NO_LABEL, NO_LABEL] -= end - start
    return rows, [_CHARACTER.pack(*cell, count) for cell, count in characters.items()]


def _paint(spans: Iterable[Span], start: int, end: int, code: Callable[[str], int]) -> list[int]:
    codes = [NO_LABEL] * (end - start)
    for span in spans:
        codes[span.start - start : span.end - start] = [code(span.label)] * (span.end - span.start)
    return codes


@dataclass(frozen=True)
class Comparisons:
    pairs: Table
    spans: Table
    characters: Table

    @classmethod
    def join(cls, packed: Iterable[tuple[bytes, bytes, bytes]]) -> "Comparisons":
        rows = list(packed)
        return cls(
            *(
                np.frombuffer(b"".join([row[column] for row in rows]), layout)
                for column, layout in enumerate((_PAIRS, _SPANS, _CHARACTERS))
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
    ) -> "Comparisons":
        """Keep one round's pairs, or else the latest, with that help and with all of `people`."""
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
