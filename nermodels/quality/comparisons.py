"""Every pair of readings of every sentence, as tables that any agreement figure is a sum over.

Comparing spans is slow Python and summing is quick numpy. So a sentence is compared once, into
bytes that can be stored, and a corpus is measured or filtered by joining those bytes. The site
stores them, so a change to a layout below needs a migration that deletes its `Comparison` rows.
"""

import struct
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from hashlib import blake2b
from itertools import zip_longest
from typing import Any, Literal, NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

from nermodels.facts import Fact, FactKind, facts_on
from nermodels.markup import Markup
from nermodels.metrics.layer_scores import counted_under
from nermodels.metrics.unknown import NO_NAMES, Names, had_a_category, without_unknown
from nermodels.quality.differences import KINDS, Kind, compare_readings
from nermodels.quality.questions import LAYERS, facts_by_question
from nermodels.spans import Span

Table = NDArray[Any]
#: Neither of two people saw suggestions; they saw different ones; both saw the same ones.
Assistance = Literal["unassisted", "mixed", "assisted"]
ASSISTANCE: tuple[Assistance, ...] = get_args(Assistance)
NO_LABEL = 0
NO_ROUND = 0
#: Stands for a layer. Its one row for a pair has each person's categories together as one label.
CATEGORY_SETS = "category sets"
_ROW_LAYERS = (*LAYERS, CATEGORY_SETS)


def _layout(**columns: str) -> tuple[struct.Struct, np.dtype[Any]]:
    """The same packed columns for `struct`, which writes a row, and NumPy, which reads them all."""
    row = struct.Struct("<" + "".join(columns.values()))
    return row, np.dtype([(name, "<" + code) for name, code in columns.items()])


# One row for two people's readings of a sentence, with how many rows it owns in the other tables.
# It owns no row of characters if, and only if, its spans were given and so are not compared.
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
# The other layers have rows here too, one for each fact or two rival facts: see `_kind_number`.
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
    #: Whether they only added a layer to spans that were fixed, which then show no agreement.
    spans_given: bool = False


class Pair(NamedTuple):
    """Two people's readings of a sentence, the lower-numbered person's first."""

    first: Reading
    second: Reading
    #: The round in whose figures it counts.
    round: int = NO_ROUND
    #: Whether it counts in the overall figures. A superseded one counts only in its round.
    is_latest: bool = True

    @property
    def unknown_labels(self) -> frozenset[int]:
        return self.first.unknown_labels | self.second.unknown_labels

    def comparable_markup(self, names: Names = NO_NAMES) -> tuple[Markup[int], Markup[int]]:
        """Each side's markup, without the labels and layers that either person did not have."""
        first, second, unknown = self.first.markup, self.second.markup, self.unknown_labels
        if not unknown:
            return first, second
        return (
            without_unknown(first, unknown, beside=second, names=names),
            without_unknown(second, unknown, beside=first, names=names),
        )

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


def compare_sentence(
    sentence: int,
    text: str,
    pairs: Iterable[Pair],
    *,
    names: Names = NO_NAMES,
    categories: Collection[int] = (),
) -> PackedComparisons:
    """`names` tell which values make one choice, and which labels are switches. `categories` are
    those on offer, without which choosing none would be no answer."""
    pair_rows: list[bytes] = []
    spans: list[bytes] = []
    characters: list[bytes] = []
    for pair in pairs:
        first, second = pair.comparable_markup(names)
        is_layered = bool(first.layers() or second.layers())
        span_rows: list[bytes] = []
        character_rows: list[bytes] = []
        if not (pair.first.spans_given or pair.second.spans_given):
            span_rows += _span_rows(text, first, second)
            labelling = _nested_character_labels if is_layered else _character_labels
            character_rows = _character_rows(
                labelling(len(text), first), labelling(len(text), second)
            )
        if is_layered:
            span_rows += _fact_rows(text, first, second, names)
        if (
            first.categories
            or second.categories
            or had_a_category(categories, pair.unknown_labels, names)
        ):
            chosen = (_combined_label(list(each.categories)) for each in (first, second))
            span_rows.append(_SPAN_ROW.pack(*chosen, _kind_number(CATEGORY_SETS), 0, 0, 0))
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
            labels = [(a.label, b.label) for a, b in zip(ours, theirs, strict=True)]
        else:
            labels = [(span.label, NO_LABEL) for span in ours]
            labels += [(NO_LABEL, span.label) for span in theirs]
        kind, start, end = KINDS.index(difference.kind), difference.start, difference.end
        term = hash_term(text[start:end])
        for pair in labels:
            yield _SPAN_ROW.pack(*pair, kind, start, end, term)
            term = 0


def _fact_rows(text: str, first: Markup[int], second: Markup[int], names: Names) -> Iterator[bytes]:
    """The rows of attributes, codes and relations on spans that both have, and of categories."""
    matched = first.bare_spans() & second.bare_spans()
    ours, theirs = (facts_on(markup.facts(), matched) for markup in (first, second))
    for question, facts in facts_by_question(ours | theirs, names).items():
        rows: list[tuple[int, int, Kind]]
        rows = [(label, label, "agreed") for label in _counted_under(facts & ours & theirs)]
        only = _counted_under(facts - theirs), _counted_under(facts - ours)
        for a, b in zip_longest(*only, fillvalue=NO_LABEL):
            if a == b:  # two codes, or two directions, would read as a match on one row
                rows += [(a, NO_LABEL, "label"), (NO_LABEL, b, "label")]
            else:
                rows.append((a, b, "label" if a and b else "missing"))
        start, end = question.extent
        for a, b, kind in rows:
            number = _kind_number(question.layer, kind)
            yield _SPAN_ROW.pack(a, b, number, start, end, hash_term(text[start:end]))


def _counted_under(facts: Iterable[Fact[int]]) -> list[int]:
    return sorted(map(counted_under, facts))


def _kind_number(layer: str, kind: Kind = "agreed") -> int:
    """A row's layer and kind of difference in one number. Spans take the lowest."""
    return _ROW_LAYERS.index(layer) * len(KINDS) + KINDS.index(kind)


def _character_rows(first: list[int], second: list[int]) -> list[bytes]:
    counts = Counter({(NO_LABEL, NO_LABEL): 0})
    counts.update(zip(first, second, strict=True))
    return [_CHARACTER_ROW.pack(*labels, count) for labels, count in counts.items()]


def _character_labels(length: int, markup: Markup[int]) -> list[int]:
    labels = [NO_LABEL] * length
    for span in markup.spans:
        labels[span.start : span.end] = [span.label] * (span.end - span.start)
    return labels


def _nested_character_labels(length: int, markup: Markup[int]) -> list[int]:
    """Inside several spans, their labels together count as one."""
    covering: list[list[int]] = [[] for _ in range(length)]
    for span in markup.spans:
        for labels in covering[span.start : span.end]:
            labels.append(span.label)
    return [_combined_label(labels) for labels in covering]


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
    #: The one layer whose rows are in `spans`, once `of_layer` has chosen it.
    layer: str | None = None

    @classmethod
    def join(cls, packed: Iterable[tuple[bytes, bytes, bytes]]) -> Comparisons:
        rows = list(packed)
        pairs, spans, characters = (
            np.frombuffer(b"".join([row[column] for row in rows]), layout)
            for column, layout in enumerate((_PAIR_TABLE, _SPAN_TABLE, _CHARACTER_TABLE))
        )
        return cls(pairs, spans, characters)

    @property
    def has_layers(self) -> bool:
        """Whether anything but spans was compared."""
        return bool((self.spans["kind"] >= len(KINDS)).any())

    def for_spans(self, of_pairs: Table) -> Table:
        """Spread one value for each pair over that pair's span rows."""
        return np.repeat(of_pairs, self.pairs["spans"])

    def for_characters(self, of_pairs: Table) -> Table:
        return np.repeat(of_pairs, self.pairs["characters"])

    def of_layer(self, layer: str) -> Comparisons:
        """Keep the rows of one `FactKind`, or of `CATEGORY_SETS`, and the pairs compared in it."""
        chosen = replace(self, layer=layer)
        if layer != FactKind.SPAN or self.has_layers:
            keep = self.spans["kind"] // len(KINDS) == _ROW_LAYERS.index(layer)
            chosen = chosen.with_rows(keep)
            chosen.spans["kind"] %= len(KINDS)
        return (
            chosen._with_pairs(chosen.pairs["characters"] > 0) if layer == FactKind.SPAN else chosen
        )

    def with_rows(self, keep: Table) -> Comparisons:
        """Keep some rows of `spans`. Above spans, a pair that is left with none is dropped."""
        pairs = self.pairs.copy()
        owners = self.for_spans(np.arange(len(pairs)))
        pairs["spans"] = np.bincount(owners[keep], minlength=len(pairs))
        chosen = replace(self, pairs=pairs, spans=self.spans.compress(keep))
        return chosen if self.layer == FactKind.SPAN else chosen._with_pairs(pairs["spans"] > 0)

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
        return self._with_pairs(keep)

    def _with_pairs(self, keep: Table) -> Comparisons:
        if keep.all():
            return self
        return Comparisons(
            self.pairs.compress(keep),
            self.spans.compress(self.for_spans(keep)),
            self.characters.compress(self.for_characters(keep)),
            self.layer,
        )

    def sentences(
        self,
        *,
        layer: FactKind = FactKind.SPAN,
        labels: Iterable[int] = (),
        kind: str | None = None,
        term: str | None = None,
    ) -> list[int]:
        """The sentences behind a figure, those with a matching difference first, newest first."""
        chosen, labels = self.of_layer(layer), list(labels)
        spans, sentence = chosen.spans, chosen.pairs["sentence"]
        match = np.ones(len(spans), dtype=bool)
        for label in labels:
            match &= (spans["first"] == label) | (spans["second"] == label)
        if kind is not None:
            match &= spans["kind"] == KINDS.index(kind)
        if term is not None:
            match &= spans["term"] == hash_term(term)
        owners = chosen.for_spans(sentence)
        disputed = np.unique(owners[match & (spans["kind"] != KINDS.index("agreed"))])
        everything = owners[match] if labels or kind or term else sentence
        return [*disputed[::-1].tolist(), *np.setdiff1d(everything, disputed)[::-1].tolist()]
