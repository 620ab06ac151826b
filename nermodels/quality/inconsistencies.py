"""Terms that a corpus labels in several ways, or sometimes leaves unlabelled."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby, islice, permutations
from typing import NamedTuple

from nermodels.layers import SWITCH_NAMES, LabelKind, Layer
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


@dataclass(frozen=True, slots=True)
class CodeConflict:
    term: str
    uses: dict[frozenset[str], int]  #: each set of codes, commonest first
    position: int  #: of a record in which the term has codes
    example: Span  #: the term in that record


def occurrences(records: Iterable[Record], terms: TermMatcher) -> Iterator[list[Use]]:
    """Yield each record's spans, and every other place where a term stands, nested ones too."""
    stream = iter(records)
    while batch := list(islice(stream, BATCH)):
        found = [[Use(s.start, s.end, s.label) for s in record.spans or ()] for record in batch]
        taken = [{(use.start, use.end) for use in uses} for uses in found]
        characters = TextBatch([record.text for record in batch])
        _, starts, ends = terms.find(characters)
        owners = characters.text_index[starts]
        offsets = characters.starts[owners]
        columns = (column.tolist() for column in (owners, starts - offsets, ends - offsets))
        for owner, start, end in zip(*columns, strict=True):
            if (start, end) not in taken[owner]:
                taken[owner].add((start, end))
                found[owner].append(Use(start, end, None))
        yield from found


def find_uses(records: Sequence[Record], terms: Iterable[str]) -> Iterator[list[Use]]:
    """Yield each record's spans, and the terms in it that could have been one.

    Those touch no span, or stand inside a longer term in which they are marked elsewhere. Outside
    spans, a single character is part of so many words that being unlabelled says nothing about it.
    """
    given = set(terms)
    wanted, inner = {term for term in given if len(term) > 1}, _inner_extents(records, given)
    for record, uses in zip(records, occurrences(records, term_matcher(wanted)), strict=True):
        labelled = [use for use in uses if use.label is not None]
        bare = (
            use
            for use in uses
            if use.label is None
            and record.text[use.start : use.end] in wanted
            and not any(overlap(use, span) for span in labelled)
        )
        yield [*labelled, *flatten(bare), *_unmarked_inside(record, labelled, inner)]


def _inner_extents(records: Iterable[Record], terms: set[str]) -> dict[str, set[tuple[int, int]]]:
    """For the text of each outer span, where in it one of the terms has been marked."""
    inner = defaultdict(set)
    for record in records:
        if record.markup is not None and Layer.NESTING in record.markup.layers():
            for outer, span in permutations(record.markup.spans, 2):
                is_inside = outer.start <= span.start and span.end <= outer.end
                if is_inside and record.text[span.start : span.end] in terms:
                    extent = span.start - outer.start, span.end - outer.start
                    inner[record.text[outer.start : outer.end]].add(extent)
    return inner


def _unmarked_inside(
    record: Record, labelled: Sequence[Use], inner: Mapping[str, set[tuple[int, int]]]
) -> list[Use]:
    if not inner or SWITCH_NAMES[LabelKind.NESTING] in record.unknown_labels:
        return []
    places = {
        (outer.start + start, outer.start + end)
        for outer in labelled
        for start, end in inner.get(record.text[outer.start : outer.end], ())
    }
    return [Use(*place, None) for place in sorted(places - {use[:2] for use in labelled})]


def find_inconsistencies(records: Sequence[Record]) -> list[Inconsistency]:
    """Strings treated in several ways. Those most often treated one way are likeliest slips."""
    positions: dict[str, int] = {}
    examples: dict[str, Span] = {}
    for position, record in enumerate(records):
        for span in record.spans or ():
            term = record.text[span.start : span.end]
            positions[term], examples[term] = position, span
    # A place's treatment is all of its labels, so two that always go together are consistent.
    treatments: defaultdict[str, Counter[tuple[str | None, ...]]] = defaultdict(Counter)
    for record, uses in zip(records, find_uses(records, examples), strict=True):
        for (start, end), here in groupby(uses, key=lambda use: (use.start, use.end)):
            term, labels = record.text[start:end], tuple(use.label for use in here)
            if labels != (None,) or examples[term].label not in record.unknown_labels:
                treatments[term][labels] += 1
    return [
        Inconsistency(term, _by_label(treatments[term]), positions[term], examples[term])
        for term in _varied(treatments)
    ]


def find_code_conflicts(records: Iterable[Record]) -> list[CodeConflict]:
    """Strings that were given different codes, likeliest slips first. No code is no conflict."""
    examples: dict[str, tuple[int, Span]] = {}
    counts: defaultdict[str, Counter[frozenset[str]]] = defaultdict(Counter)
    for position, record in enumerate(records):
        for span in record.spans or ():
            if span.codes:
                term = record.text[span.start : span.end]
                examples[term] = position, span
                counts[term][span.codes] += 1
    return [
        CodeConflict(term, dict(counts[term].most_common()), *examples[term])
        for term in _varied(counts)
    ]


def _varied[T](counts: Mapping[str, Counter[T]]) -> list[str]:
    """The terms with several treatments, first those that most often get one of them."""
    varied = (term for term, uses in counts.items() if len(uses) > 1)
    # The 5 keeps a term with few uses from ranking high by chance.
    return sorted(varied, key=lambda term: -max(counts[term].values()) / (counts[term].total() + 5))


def _by_label(treatments: Counter[tuple[str | None, ...]]) -> dict[str | None, int]:
    return dict(
        Counter(label for labels in treatments.elements() for label in labels).most_common()
    )
