"""Finding known terms in text, and counting how they were labelled."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple, Self

import numpy as np
from ahocorasick_rs import AhoCorasick, Implementation

from nermodels.records import Record
from nermodels.taggers.arrays import Floats, Ints
from nermodels.taggers.text_batch import TextBatch, fold_case_and_width

#: A training record's lexicon features come from the other nine tenths of the records.
FOLDS = 10
#: Longer terms are ignored: they seldom recur, and their nested matches cost time.
LONGEST_TERM = 60


class Matches(NamedTuple):
    """Offsets are into the whole batch."""

    term: Ints
    start: Ints
    end: Ints


class TermMatcher:
    """Finds terms whose case and width are already folded. `term_matcher` takes any."""

    def __init__(self, folded_terms: Iterable[str]) -> None:
        self.terms = sorted({term for term in folded_terms if 0 < len(term) <= LONGEST_TERM})
        self._automaton = AhoCorasick(self.terms, implementation=Implementation.NoncontiguousNFA)

    def find(self, batch: TextBatch) -> Matches:
        """Every occurrence, nested ones too, that splits no word or number."""
        find = self._automaton.find_matches_as_indexes
        found = [find(text, overlapping=True) for text in batch.folded]
        flat = np.fromiter(chain.from_iterable(chain.from_iterable(found)), np.int64)
        term, start, end = flat.reshape(-1, 3).T
        offsets = np.repeat(batch.starts, [len(each) for each in found])
        start, end = start + offsets, end + offsets
        whole = ~(batch.inside_word[start] | batch.inside_word[end])
        return Matches(term[whole], start[whole], end[whole])


class LexiconMatches(NamedTuple):
    """Matches of labelled terms, with each term's commonest label and how often it had it."""

    matches: Matches
    label: Ints
    labelled: Ints
    seen: Ints

    @property
    def reliability(self) -> Floats:
        """The smoothed share of a term's occurrences that had its label."""
        return (self.labelled + 0.5) / (self.seen + 1)


class Lexicon:
    """The terms that were labelled in the training records."""

    def __init__(self, terms: TermMatcher, counts: Ints) -> None:
        self.terms = terms
        self.counts = counts  # [term, (label, labelled, seen)]

    def find(self, batch: TextBatch) -> LexiconMatches:
        matches = self.terms.find(batch)
        return _lexicon_matches(matches, self.counts[matches.term])

    @classmethod
    def learn(
        cls, records: Sequence[Record], labels: Sequence[str], batch: TextBatch
    ) -> tuple[Self, LexiconMatches]:
        """Also return the records' own matches, each counted in the other folds alone.

        A model that saw a sentence's own labels in its features would trust the lexicon blindly.
        """
        gold = np.full(len(batch), -1)  # the label at each character
        gold_start, gold_end = np.full((2, len(batch)), -1)
        surfaces = []
        for record, text, at in zip(records, batch.folded, batch.starts.tolist(), strict=True):
            for span in record.spans or ():
                surfaces.append(text[span.start : span.end])
                here = slice(at + span.start, at + span.end)
                gold[here] = labels.index(span.label)
                gold_start[here], gold_end[here] = here.start, here.stop
        terms = TermMatcher(surfaces)
        term, start, end = matches = terms.find(batch)
        text_index = batch.text_index[start]
        exact = (gold_start[start] == start) & (gold_end[start] == end)
        nested = (gold_end[start] >= end) & ~exact

        order = {text: index for index, text in enumerate(dict.fromkeys(batch.folded))}
        fold = np.array([order[text] % FOLDS for text in batch.folded])[text_index]
        labelled = np.zeros((FOLDS, len(terms.terms), len(labels)), np.int64)
        np.add.at(labelled, (fold[exact], term[exact], gold[start[exact]]), 1)
        # An occurrence counts against a label only where that label could have been given.
        known = np.array([[name not in r.unknown_labels for name in labels] for r in records], int)
        seen = np.zeros_like(labelled)
        np.add.at(seen, (fold[~nested], term[~nested]), known[text_index[~nested]])

        all_labelled, all_seen = labelled.sum(0), seen.sum(0)
        others = _commonest(all_labelled - labelled, all_seen - seen)[fold, term]
        return cls(terms, _commonest(all_labelled, all_seen)), _lexicon_matches(matches, others)

    def to_json(self) -> dict[str, list[int]]:
        return dict(zip(self.terms.terms, self.counts.tolist(), strict=True))

    @classmethod
    def from_json(cls, entries: dict[str, list[int]]) -> Self:
        terms = TermMatcher(entries)
        return cls(terms, np.array([entries[t] for t in terms.terms], np.int64).reshape(-1, 3))


def term_matcher(terms: Iterable[str]) -> TermMatcher:
    return TermMatcher(fold_case_and_width(term.strip()) for term in terms)


def _commonest(labelled: Ints, seen: Ints) -> Ints:
    """From counts by label, on the last axis, to (commonest label, labelled, seen)."""
    label = labelled.argmax(-1)[..., None]
    counts = (np.take_along_axis(each, label, -1) for each in (labelled, seen))
    return np.concatenate([label, *counts], -1)


def _lexicon_matches(matches: Matches, counts: Ints) -> LexiconMatches:
    known = counts[:, 1] > 0
    return LexiconMatches(Matches(*(column[known] for column in matches)), *counts[known].T)
