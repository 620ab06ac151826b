"""How a string is treated wherever it occurs."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from nermodels.records import Record
from nermodels.spans import Span, flatten, overlap
from nermodels.taggers.characters import Characters
from nermodels.taggers.terms import TermList, term_list

BATCH = 2000


class Use(NamedTuple):
    start: int
    end: int
    label: str | None  #: None where the string was left unlabelled


@dataclass(frozen=True, slots=True)
class Inconsistency:
    term: str
    uses: dict[str | None, int]  #: commonest first
    example: tuple[int, Span]  #: a record's position, and the term labelled in it


def occurrences(records: Iterable[Record], terms: TermList) -> Iterator[list[Use]]:
    """Yield each record's spans, and every other place where a term stands, nested ones too."""
    stream = iter(records)
    while batch := list(islice(stream, BATCH)):
        found = [{span[:2]: Use(*span) for span in record.spans or ()} for record in batch]
        characters = Characters([record.text for record in batch])
        _, starts, ends = terms.find(characters)
        owners = characters.owner[starts]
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
    for record, uses in zip(records, occurrences(records, term_list(wanted)), strict=True):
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
    examples = {
        record.text[span.start : span.end]: (position, span)
        for position, record in enumerate(records)
        for span in record.spans or ()
    }
    counts: defaultdict[str, Counter[str | None]] = defaultdict(Counter)
    for record, uses in zip(records, find_uses(records, examples), strict=True):
        for start, end, label in uses:
            term = record.text[start:end]
            if label is not None or examples[term][1].label not in record.unknown_labels:
                counts[term][label] += 1
    varied = [(term, uses) for term, uses in counts.items() if len(uses) > 1]
    varied.sort(key=lambda row: -max(row[1].values()) / (row[1].total() + 5))
    return [Inconsistency(term, dict(uses.most_common()), examples[term]) for term, uses in varied]
