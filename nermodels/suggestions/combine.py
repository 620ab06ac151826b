"""One set of suggestions from the live lexicon and the served models."""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from importlib.resources import files

import numpy as np
from numpy.typing import NDArray

from nermodels.spans import Span, Suggestion, flatten, keep_disjoint
from nermodels.suggestions.evidence import weigh
from nermodels.suggestions.lexicon import LiveLexicon
from nermodels.words import is_whole

LEXICON, OWN = "lexicon", "own"
#: A suggestion must be expected to save this much of a correction. Long shots only distract.
LEAST_SAVING = 0.05
LEAST_LIKELY = 0.02


def average(readings: Sequence[Iterable[Suggestion]]) -> list[Suggestion]:
    """Pool several models' candidates for one text. Each is credited to its keenest model."""
    votes: defaultdict[Span, list[Suggestion]] = defaultdict(list)
    for candidates in readings:
        for candidate in candidates:
            votes[candidate.span].append(candidate)
    pooled = []
    for span, each in votes.items():
        confidence = min(1.0, sum(vote.confidence for vote in each) / len(readings))
        if confidence >= LEAST_LIKELY:
            keenest = max(each, key=lambda vote: vote.confidence)
            pooled.append(Suggestion(*span, round(confidence, 3), keenest.source))
    return pooled


def suggest(
    text: str, candidates: Sequence[Suggestion] | None, lexicon: LiveLexicon
) -> list[Suggestion]:
    """Choose the spans that are expected to leave the fewest corrections.

    A right suggestion saves one. A wrong one costs one, unless it lies on a span that has to be
    drawn anyway, which replaces it. `candidates` is the models' `average`, or None with no model.
    """
    spans, features = weigh(text, candidates or (), lexicon)
    proposed = {candidate.span: candidate for candidate in candidates or ()}
    best_first = []
    if candidates is not None:
        for span, confidence in _worthwhile(spans, _chances(features, "models")):
            model = proposed.get(span)
            source = model.source if model and model.confidence > confidence / 2 else LEXICON
            best_first.append(Suggestion(*span, confidence, source))
    # The models may be older than a term, so their silence does not overrule people who agree.
    chances = _chances(features, "lexicon")
    for span, confidence in _worthwhile(spans, chances):
        term = text[span.start : span.end]
        if candidates is None or (span not in proposed and lexicon.is_undisputed(term, span.label)):
            best_first.append(Suggestion(*span, confidence, LEXICON))
    listed = [
        Suggestion(*span, round(float(right), 3), LEXICON)
        for span, right in zip(spans, chances[:, 0], strict=True)
        if lexicon.listed.get(term := text[span.start : span.end]) == span.label
        and is_whole(text, span.start, span.end)
        and lexicon.is_undisputed(term, span.label)
    ]
    return _prefer(listed, keep_disjoint(best_first))


def add_own_terms(
    text: str, suggested: list[Suggestion], own: LiveLexicon, accepted: LiveLexicon
) -> list[Suggestion]:
    """Add the terms of one person's unaccepted answers, unless the project knows better."""
    if not own.span_count:
        return suggested
    extents = {each[:2] for each in suggested}
    theirs = [
        each._replace(source=OWN)
        for each in suggest(text, None, own)
        if each[:2] not in extents
        and accepted.is_undisputed(text[each.start : each.end], each.label)
    ]
    return _prefer(theirs, suggested)


def _prefer(terms: list[Suggestion], suggested: list[Suggestion]) -> list[Suggestion]:
    """Put each term in place of the suggestions within it, unless one reaches across its edge."""
    if not terms:
        return suggested
    inside = {at for each in suggested for at in range(each.start + 1, each.end)}
    same = {each.span: each for each in suggested}
    fitting = (same.get(term.span, term) for term in terms if inside.isdisjoint(term[:2]))
    return keep_disjoint([*flatten(fitting), *suggested])


def _worthwhile(spans: list[Span], chances: NDArray[np.float32]) -> list[tuple[Span, float]]:
    right, _, astray = chances.T
    saving = right - astray
    order = np.argsort(-saving, kind="stable")
    return [(spans[i], round(float(right[i]), 3)) for i in order[saving[order] >= LEAST_SAVING]]


def _chances(features: NDArray[np.float32], network: str) -> NDArray[np.float32]:
    """For each span: that it is right, that it only touches a true span, and that it does not."""
    hidden, hidden_bias, output, output_bias = _weights()[network]
    scores = np.maximum(features @ hidden + hidden_bias, 0) @ output + output_bias
    odds = np.exp(scores - scores.max(1, keepdims=True))
    return np.asarray(odds / odds.sum(1, keepdims=True))


@cache
def _weights() -> dict[str, list[NDArray[np.float32]]]:
    """Two small networks that know no word or label. `benchmarks.combiner` fits them."""
    stored = json.loads(files(__package__).joinpath("weights.json").read_bytes())
    return {name: [np.array(a, np.float32) for a in arrays] for name, arrays in stored.items()}
