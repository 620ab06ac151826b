"""Proposing one markup from several people's.

A vote on exact spans loses whatever people bounded differently, and a vote by character invents
spans that no one marked. Here every span that someone marked is a candidate. Those of a majority
are kept, and `CrowdModel` judges the rest: by who marked them, by what the others did there, and
by the team's precedents, which are all there is to go on when two people disagree.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from math import log
from random import Random
from unicodedata import category

import numpy as np

from nermodels.markup import Markup
from nermodels.quality.crowd_model import CrowdModel, Mark, Verdict, fit_crowd_model
from nermodels.quality.items import Item
from nermodels.quality.logistic import Features, Vector
from nermodels.quality.merge_layers import LayerMerger
from nermodels.quality.precedents import Precedents
from nermodels.quality.responses import Response, Votes
from nermodels.records import Record
from nermodels.spans import Span

MAX_MARKS = 30_000
#: A span is kept if its chance is this share of an average mark's. F1 is highest when the bar is
#: half of that F1 (Lipton et al., 2014), so it falls with the quality of the team.
BAR = 0.4
#: The bar for a span that half marked. One colleague's silence is weak evidence, and a term that
#: the team usually overlooks looks invented.
BAR_IN_A_TIE = 0.05


@dataclass(frozen=True)
class Merger:
    """One that has not been fitted keeps what half of the people marked."""

    model: CrowdModel = field(default_factory=CrowdModel)
    precedents: Precedents = field(default_factory=Precedents)
    layers: LayerMerger = field(default_factory=LayerMerger)

    @classmethod
    def fit(cls, items: Iterable[Item]) -> Merger:
        given = list(items)
        history = [Votes(item.text, item.readings, _unknown(item)) for item in given]
        precedents = Precedents(history)
        marks = (
            mark
            for votes in history
            for of_span in _marks(votes, list(votes.counts), precedents)
            for mark in of_span
            if mark.responses
        )
        return cls(fit_crowd_model(list(islice(marks, MAX_MARKS))), precedents, LayerMerger(given))

    def merge(
        self,
        text: str,
        readings: Mapping[str, Markup],
        unknown: Mapping[str, Collection[str]] | None = None,
    ) -> Markup:
        """`unknown` has the labels that each person lacked, against which they cast no vote.

        Spans overlap in the result only where one person marked both.
        """
        unknown = unknown or {}
        spans = self._choose_spans(Votes(text, readings, unknown))
        return self.layers.merge(text, spans, readings, unknown)

    def _choose_spans(self, votes: Votes) -> list[Span]:
        kept: list[Span] = []

        def is_free(span: Span) -> bool:
            return not any(votes.compete(span, other) for other in kept)

        for span, count in votes.counts.most_common():
            if 2 * count > len(votes.responses(span)) and is_free(span):
                kept.append(span)
        left = list(filter(is_free, votes.counts))
        chances = dict(
            zip(left, map(self._chances, _marks(votes, left, self.precedents)), strict=True)
        )
        right = {span: float(each[Verdict.RIGHT]) for span, each in chances.items()}
        for span in sorted(left, key=lambda span: -right[span]):
            chance = right[span]
            if rivals := sum(right[o] for o in left if o != span and votes.compete(span, o)):
                # If the entity is real, one of the rival views of it is probably right.
                chance = max(
                    chance, (1 - chances[span][Verdict.INVENTED]) * chance / (chance + rivals)
                )
            is_tie = 2 * votes.counts[span] == len(votes.responses(span))
            bar = (BAR_IN_A_TIE if is_tie else BAR) * self.model.precision
            if chance >= bar and is_free(span):
                kept.append(span)
        return kept

    def _chances(self, marks: Sequence[Mark]) -> Vector:
        """Of each verdict on a span, from the marks of all who marked it."""
        mean: Vector = np.exp(np.mean([self.model.log_chances(mark) for mark in marks], axis=0))
        return mean / float(mean.sum())


def merge_items(items: Sequence[Item]) -> Iterator[Record]:
    """Yield one record for each item. An item that no one labelled stays not labelled."""
    merger = Merger.fit(Random(0).sample(items, len(items)))  # files come sorted by annotator
    for item in items:
        markup = merger.merge(item.text, item.readings, _unknown(item)) if item.readings else None
        yield Record(item.text, markup, item.id, meta=item.meta, unknown_labels=item.unknown_labels)


def _unknown(item: Item) -> dict[str, frozenset[str]]:
    return {person: item.unknown_to(person) for person in item.readings}


def _marks(votes: Votes, spans: Sequence[Span], precedents: Precedents) -> Iterator[list[Mark]]:
    """For each span, a mark for each person who marked it."""
    for span, elsewhere in zip(spans, precedents.describe(votes, spans), strict=True):
        features = elsewhere | _features(votes.text[span.start : span.end], span.label)
        responses = votes.responses(span)
        yield [
            Mark(
                features | {f"by {person}": 1.0, f"is {span.label} by {person}": 1.0},
                span.label,
                {other: response for other, response in responses.items() if other != person},
            )
            for person in responses
            if responses[person] == Response.SAME
        ]


def _features(term: str, label: str) -> Features:
    return {
        "bias": 1.0,
        "length": log(len(term)) - 1,
        f"is labelled {label}": 1.0,
        f"is {min(len(term), 8 + len(term) // 6)} long": 1.0,
        "is punctuated": float(any(category(c).startswith("P") for c in term)),
    }
