"""Spans are half-open and count Unicode code points."""

from collections.abc import Iterable
from typing import NamedTuple, Protocol

from msgspec import Struct

CODE_CHARACTERS = 100
CODES_OF_A_SPAN = 50


class Extent(Protocol):
    @property
    def start(self) -> int: ...
    @property
    def end(self) -> int: ...


class Span[L: (str, int) = str](
    Struct,
    frozen=True,
    order=True,
    gc=False,
    array_like=True,
    forbid_unknown_fields=True,
):
    """A labelled stretch of text. It is no tuple, so it cannot be indexed or unpacked.

    `L` is the type of a label: its name in files and models, or its id in the site.
    """

    start: int
    end: int
    label: L
    #: Each value of an attribute is a label of its own, such as `status=absent`.
    attributes: frozenset[L] = frozenset()
    #: From a terminology, such as ICD-10.
    codes: frozenset[str] = frozenset()

    def bare(self) -> Span[L]:
        """Its extent and label alone, by which two people's spans match."""
        return Span(self.start, self.end, self.label) if self.attributes or self.codes else self


class Suggestion(NamedTuple):
    """A span that no person has confirmed. `source` names the model, lexicon or import."""

    start: int
    end: int
    label: str
    confidence: float = 1.0
    source: str = ""

    @property
    def span(self) -> Span:
        return Span(self.start, self.end, self.label)


def overlap(a: Extent, b: Extent) -> bool:
    return a.start < b.end and b.start < a.end


def trimmed(text: str, start: int, end: int) -> tuple[int, int]:
    """The extent without white space at its ends. A blank one no longer has `start < end`."""
    piece = text[start:end]
    return end - len(piece.lstrip()), start + len(piece.rstrip())


def keep_disjoint[E: Extent](best_first: Iterable[E]) -> list[E]:
    """Return, in text order, each span that overlaps no better one that was kept."""
    taken: set[int] = set()
    kept = []
    for span in best_first:
        positions = range(span.start, span.end)
        if taken.isdisjoint(positions):
            taken.update(positions)
            kept.append(span)
    return sorted(kept, key=lambda span: span.start)


def flatten[E: Extent](spans: Iterable[E]) -> list[E]:
    """Of nested or overlapping spans, keep the outer, longer one."""
    return keep_disjoint(sorted(spans, key=lambda span: (span.start - span.end, span.start)))
