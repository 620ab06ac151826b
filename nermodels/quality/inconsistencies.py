"""Terms that a corpus labels in several ways, or sometimes leaves unlabelled."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from nermodels.records import Record
from nermodels.spans import Span, flatten, overlap
from nermodels.taggers.terms import TermMatcher, term_matcher
from nermodels.taggers.text_batch import TextBatch

BATCH = 2000


class Use(NamedTuple):
    """One place where a term stands."""

    start: int
    end: int
    label: str | None  #: None where the string was left unlabelled


@dataclass(frozen=True, slots=True)
class Inconsistency:
    term: str
    uses: dict[str | None, int]  #: commonest first
    position: int  #: of a record in which the term is labelled
    example: Span  #: the term in that record


def occurrences(records: Iterable[Record], terms: TermMatcher) -> Iterator[list[Use]]:
    """Yield each record's spans, and every other place where a term stands, nested ones too."""
    stream = iter(records)
    while batch := list(islice(stream, BATCH)):
        found = [
            {(s.start, s.end): Use(s.start, s.end, s.label) for s in record.spans or ()}
            for record in batch
        ]
        characters = TextBatch([record.text for record in batch])
        _, starts, ends = terms.find(characters)
        owners = characters.text_index[starts]
        offsets = characters.starts[owners]
        columns = (column.tolist() for column in (owners, starts - offsets, ends - offsets))
        for owner, start, end in zip(*columns, strict=True):
            found[owner].setdefault((start, end), Use(start, end, None))
        yield from (list(uses.values()) for uses in found)


def find_uses(records: Sequence[Record], terms: Iterable[str]) -> Iterator[list[Use]]:
    """Yield each record's spans, and the terms in it that touch no span and could have been one.

    A single character is part of so many words that being unlabelled says nothing about it.
    """
    wanted = {term for term in terms if len(term) > 1}
    for record, uses in zip(records, occurrences(records, term_matcher(wanted)), strict=True):
        labelled = [use for use in uses if use.label is not None]
        bare = (
            use
            for use in uses
            if use.label is None
            and record.text[use.start : use.end] in wanted
            and not any(overlap(use, span) for span in labelled)
        )
        yield [*labelled, *flatten(bare)]


def find_inconsistencies(records: Sequence[Record]) -> list[Inconsistency]:
    """Strings treated in several ways. Those most often treated one way are likeliest slips."""
    positions: dict[str, int] = {}
    examples: dict[str, Span] = {}
    for position, record in enumerate(records):
        for span in record.spans or ():
            term = record.text[span.start : span.end]
            positions[term], examples[term] = position, span
    counts: defaultdict[str, Counter[str | None]] = defaultdict(Counter)
    for record, uses in zip(records, find_uses(records, examples), strict=True):
        for use in uses:
            term, label = record.text[use.start : use.end], use.label
            if label is not None or examples[term].label not in record.unknown_labels:
                counts[term][label] += 1
    varied = [(term, uses) for term, uses in counts.items() if len(uses) > 1]
    # The 5 keeps a term with few uses from ranking high by chance.
    varied.sort(key=lambda row: -max(row[1].values()) / (row[1].total() + 5))
    return [
        Inconsistency(term, dict(uses.most_common()), positions[term], examples[term])
        for term, uses in varied
    ]
