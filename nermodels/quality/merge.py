"""Proposing one set of spans from several people's.

A vote on exact spans loses whatever people bounded differently, and a vote by character invents
spans that no one marked. Here every span that someone marked is a candidate, and a logistic model
says how likely one more person would be to mark exactly it. The model needs no gold: it learns by
hiding each annotator in turn and predicting their spans from the others'. So it finds out whose
spans tend to be shared and where spans tend to begin and end, which is all there is to go on when
two people disagree. With little to learn from, it stays a vote.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import permutations
from random import Random
from unicodedata import category

import numpy as np

from nermodels.markup import Markup
from nermodels.quality.items import Item
from nermodels.quality.logistic import Features, fit_logistic, predict_logistic
from nermodels.quality.merge_layers import with_layers
from nermodels.records import Record
from nermodels.spans import Span, overlap

MAX_EXAMPLES = 30_000
# The weights before any learning: a span marked by half of the people has even odds.
PRIOR = {"bias": -2.0, "exact": 2.0, "place": 1.0, "similar": 1.0}
PENALTY = 10.0


class _Votes:
    """The spans that some people marked in one sentence."""

    def __init__(self, readings: Mapping[str, Markup]) -> None:
        self.by_person = {name: sorted(markup.bare_spans()) for name, markup in readings.items()}
        self.counts = Counter(span for spans in self.by_person.values() for span in spans)
        #: Each two spans that one person marked together, in markup whose spans nest.
        self._together: set[tuple[Span, Span]] = set()
        for markup in readings.values():
            if markup.layers():
                self._together.update(permutations(markup.bare_spans(), 2))

    def compete(self, a: Span, b: Span) -> bool:
        """Overlapping spans are two views of one entity, unless someone marked them both."""
        return overlap(a, b) and (a, b) not in self._together


@dataclass(frozen=True)
class Merger:
    weights: Features = field(default_factory=lambda: dict(PRIOR))
    #: The chance of being marked by one more person at which a span is kept.
    threshold: float = 0.4

    @classmethod
    def fit(cls, items: Iterable[Item]) -> Merger:
        examples: list[Features] = []
        marked: list[bool] = []
        hidden_spans = 0
        for item in items:
            if len(examples) >= MAX_EXAMPLES:
                break
            for hidden, answer in item.readings.items() if len(item.readings) > 1 else ():
                others = _Votes(
                    {name: each for name, each in item.readings.items() if name != hidden}
                )
                hidden_spans += len(answer.spans)
                for span in sorted(others.counts):
                    examples.append(_features(item.text, span, others))
                    marked.append(span in answer.bare_spans())
        if not examples:
            return cls()
        weights, chances = fit_logistic(examples, marked, prior=PRIOR, penalty=PENALTY)
        # Keeping what is likelier than half of the best F1 maximises F1 (Lipton et al., 2014).
        hits = np.cumsum(np.array(marked)[np.argsort(-chances)])
        best_f1 = float(np.max(2 * hits / (hidden_spans + 1 + np.arange(len(hits)))))
        return cls(weights, best_f1 / 2)

    def merge(
        self,
        text: str,
        readings: Mapping[str, Markup],
        unknown: Mapping[str, frozenset[str]] | None = None,
    ) -> Markup:
        """Keep each span that a majority marked, then the likeliest that compete with none kept."""
        votes = _Votes(readings)
        kept = [span for span, count in votes.counts.items() if 2 * count > len(readings)]
        likely = {}
        for span in sorted(votes.counts):
            if any(votes.compete(span, other) for other in kept):
                continue
            features = _features(text, span, votes)
            chance = predict_logistic(self.weights, features)
            # People overlook more than they invent, so a place that half marked is favoured.
            if chance >= self.threshold * (0.5 if features["overlap"] > 0.499 else 1):
                likely[span] = chance
        for span in sorted(likely, key=lambda span: -likely[span]):
            if not any(votes.compete(span, other) for other in kept):
                kept.append(span)
        return with_layers(kept, readings, unknown or {})


def merge_items(items: Sequence[Item]) -> Iterator[Record]:
    """Yield one record for each item. An item that no one labelled stays not labelled."""
    merger = Merger.fit(Random(0).sample(items, len(items)))  # files come sorted by annotator
    for item in items:
        markup = merger.merge(item.text, item.readings) if item.readings else None
        yield Record(item.text, markup, item.id, meta=item.meta, unknown_labels=item.unknown_labels)


def _features(text: str, span: Span, votes: _Votes) -> Features:
    share = 1 / len(votes.by_person)
    features = defaultdict(float, _text_features(text, span))
    for person, spans in votes.by_person.items():
        near = [other for other in spans if votes.compete(span, other)]
        if not near:
            features[f"silent {person}"] += share
            continue
        features["overlap"] += share
        features["exact"] += share * (span in near)
        features[f"by {person}"] += share * (span in near)
        features["place"] += share * any(
            (other.start, other.end) == (span.start, span.end) for other in near
        )
        features["label"] += share * any(other.label == span.label for other in near)
        features["start"] += share * (near[0].start == span.start)
        features["end"] += share * (near[-1].end == span.end)
        features["similar"] += share * max(_similarity(span, other) for other in near)
    return features


def _text_features(text: str, span: Span) -> Features:
    start, end, label = span.start, span.end, span.label
    term, before, after = text[start:end], text[max(0, start - 1) : start], text[end : end + 1]
    names = [
        "bias",
        f"length {min(len(term), 8 + len(term) // 6)}",
        f"label {label}",
        f"term {label} {term}",
        f"first {term[0]}",
        f"last {term[-1]}",
        f"last {label} {term[-1]}",
        f"before {before}",
        f"after {after}",
        f"punctuation {any(category(c).startswith('P') for c in term)}",
    ]
    return dict.fromkeys(names, 1.0)


def _similarity(a: Span, b: Span) -> float:
    """Intersection over union."""
    return (min(a.end, b.end) - max(a.start, b.start)) / (max(a.end, b.end) - min(a.start, b.start))
