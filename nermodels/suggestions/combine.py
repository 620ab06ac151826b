"""One set of suggestions from the proposals of all suggesters."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from importlib.resources import files
from types import MappingProxyType

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from nermodels.spans import Span, flatten, keep_disjoint, trimmed
from nermodels.suggestions.features import span_features
from nermodels.suggestions.lexicon import LiveLexicon
from nermodels.suggestions.proposals import Proposal, SuggestedSpan, SuggesterId, SuggesterKind

#: A suggestion must be expected to save this much of a correction. Long shots only distract.
MIN_SAVING = 0.05
#: A span whose average over the models is below this is not weighed at all.
MIN_CONFIDENCE = 0.02


def combine(text: str, proposals: Iterable[Proposal], lexicon: LiveLexicon) -> list[SuggestedSpan]:
    """The suggestions to show, in text order and never overlapping.

    Imported predictions stand as they came, and the others fill the gaps. `lexicon` knows the
    accepted sentences, whose history of each string is weighed whoever proposed it.
    """
    by_kind: defaultdict[SuggesterKind, list[Proposal]] = defaultdict(list)
    for proposal in proposals:
        by_kind[proposal.suggester.kind].append(proposal)
    models = by_kind[SuggesterKind.MODEL]
    suggested = choose_spans(
        text,
        lexicon,
        predicted=average(models) if models else None,
        matched=(each.span for p in by_kind[SuggesterKind.LEXICON] for each in p.candidates),
        listed={each.span: each.suggester for each in _credited(by_kind[SuggesterKind.TERM_LIST])},
    )
    if own := _credited(by_kind[SuggesterKind.OWN]):
        suggested = _add_own_terms(text, suggested, own, lexicon)
    imported = _credited(by_kind[SuggesterKind.IMPORT])
    return keep_disjoint(_without_white_space(text, [*imported, *suggested]))


def average(proposals: Sequence[Proposal]) -> list[SuggestedSpan]:
    """Pool several models' proposals for one text. Each span is credited to its surest model."""
    pooled: dict[Span, tuple[float, float, SuggesterId]] = {}
    for proposal in proposals:
        for candidate in proposal.candidates:
            span, confidence = candidate.span, candidate.confidence
            total, highest, surest = pooled.get(span, (0, -1, proposal.suggester))
            if confidence > highest:
                highest, surest = confidence, proposal.suggester
            pooled[span] = total + confidence, highest, surest
    return [
        _suggested(span, mean, surest)
        for span, (total, _, surest) in pooled.items()
        if (mean := min(1.0, total / len(proposals))) >= MIN_CONFIDENCE
    ]


def choose_spans(
    text: str,
    lexicon: LiveLexicon,
    *,
    predicted: Sequence[SuggestedSpan] | None,
    matched: Iterable[Span],
    listed: Mapping[Span, SuggesterId] = MappingProxyType({}),
) -> list[SuggestedSpan]:
    """Choose the spans that are expected to leave the fewest corrections.

    A right suggestion saves one. A wrong one costs one, unless it lies on a span that has to be
    drawn anyway, which replaces it. `predicted` is the models' `average`, or None with no model;
    the lexicon has `matched` spans, and term lists have `listed` ones.
    """
    by_models = {each.span: each for each in predicted or ()}
    confidences = {span: each.confidence for span, each in by_models.items()}
    spans, features = span_features(text, lexicon, confidences, matched=matched, listed=listed)
    if not spans:
        return []

    def from_terms(span: Span, confidence: float) -> SuggestedSpan:
        return _suggested(span, confidence, listed.get(span) or lexicon.suggester_id)

    def is_undisputed(span: Span) -> bool:
        return lexicon.is_undisputed(text[span.start : span.end], span.label)

    best_first = []
    if predicted is not None:
        for span, confidence in _worth_suggesting(spans, _outcome_chances(features, "models")):
            if confidences.get(span, 0) > confidence / 2:
                best_first.append(_suggested(span, confidence, by_models[span].suggester))
            else:
                best_first.append(from_terms(span, confidence))
    # The models may be older than a term, so their silence does not overrule people who agree.
    chances = _outcome_chances(features, "lexicon")
    for span, confidence in _worth_suggesting(spans, chances):
        if predicted is None or (span not in by_models and is_undisputed(span)):
            best_first.append(from_terms(span, confidence))
    listed_terms = [
        from_terms(span, float(chances[index, 0]))
        for index, span in enumerate(spans)
        if span in listed and is_undisputed(span)
    ]
    return _prefer(listed_terms, keep_disjoint(best_first))


def _suggested(span: Span, confidence: float, suggester: SuggesterId) -> SuggestedSpan:
    return SuggestedSpan(span.start, span.end, span.label, round(confidence, 3), suggester)


def _credited(proposals: Iterable[Proposal]) -> list[SuggestedSpan]:
    return [each for proposal in proposals for each in proposal.as_suggestions()]


def _add_own_terms(
    text: str, suggested: list[SuggestedSpan], own: list[SuggestedSpan], lexicon: LiveLexicon
) -> list[SuggestedSpan]:
    """Add the terms of one person's unaccepted answers, unless accepted ones contradict them."""
    extents = {(each.start, each.end) for each in suggested}
    new_terms = [
        each
        for each in own
        if (each.start, each.end) not in extents
        and lexicon.is_undisputed(text[each.start : each.end], each.label)
    ]
    return _prefer(new_terms, suggested)


def _prefer(terms: list[SuggestedSpan], suggested: list[SuggestedSpan]) -> list[SuggestedSpan]:
    """Put each term in place of the suggestions within it, unless one reaches across its edge."""
    if not terms:
        return suggested
    inside = {at for each in suggested for at in range(each.start + 1, each.end)}
    same = {each.span: each for each in suggested}
    fitting = (same.get(t.span, t) for t in terms if inside.isdisjoint((t.start, t.end)))
    return keep_disjoint([*flatten(fitting), *suggested])


def _without_white_space(text: str, suggested: list[SuggestedSpan]) -> Iterator[SuggestedSpan]:
    """Enter saves a suggestion as it is, so its ends must be ones that a person could draw."""
    for each in suggested:
        start, end = trimmed(text, each.start, each.end)
        if start < end:
            yield replace(each, start=start, end=end)


def _worth_suggesting(spans: list[Span], chances: NDArray[np.float32]) -> list[tuple[Span, float]]:
    """Those that are expected to save work, best first, with the chance that each is right."""
    right, _, spurious = chances.T
    saving = right - spurious
    order = np.argsort(-saving, kind="stable")
    return [(spans[i], round(float(right[i]), 3)) for i in order[saving[order] >= MIN_SAVING]]


def _outcome_chances(features: NDArray[np.float32], network: str) -> NDArray[np.float32]:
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
