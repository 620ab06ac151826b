"""The features by which `combine` judges each proposed span of a text."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nermodels.spans import Span
from nermodels.suggestions.lexicon import LiveLexicon, Mention, context_of

FEATURES = 30
_ODDS_LIMIT = 0.01


class TermHistory(NamedTuple):
    """A string's earlier mentions: with this label, another label, then each other `Outcome`."""

    counts: list[float]
    alike: list[float]  #: the same, weighted towards recent mentions in like surroundings
    closest: int  #: the most surrounding characters shared with a mention that had this label
    closest_other: int

    @property
    def rate(self) -> float:
        return self.alike[0] / (sum(self.alike) + 0.5)


def span_features(
    text: str,
    lexicon: LiveLexicon,
    predicted: Mapping[Span, float],
    *,
    matched: Iterable[Span],
    listed: Collection[Span] = (),
) -> tuple[list[Span], NDArray[np.float32]]:
    """Return the spans that the models, the lexicon or a term list propose, and a row for each."""
    spans = list(dict.fromkeys([*predicted, *matched, *listed]))
    terms = [text[span.start : span.end] for span in spans]
    histories = [
        _history(lexicon.mentions(term), span, text, is_listed=span in listed)
        for term, span in zip(terms, spans, strict=True)
    ]
    at: defaultdict[int, list[int]] = defaultdict(list)
    repeats: defaultdict[tuple[str, str], list[float]] = defaultdict(list)
    for index, (span, term) in enumerate(zip(spans, terms, strict=True)):
        repeats[term, span.label].append(predicted.get(span, 0))
        for position in range(span.start, span.end):
            at[position].append(index)

    # How much the project has labelled, which decides how far either source can be trusted.
    experience = math.log1p(lexicon.span_count) / 5 - 1.5
    rows = np.empty((len(spans), FEATURES), dtype=np.float32)
    for index, (span, term, history) in enumerate(zip(spans, terms, histories, strict=True)):
        # The strongest rival that is longer, that is shorter, and that crosses or coincides.
        by_model, by_lexicon = [0.0] * 3, [0.0] * 3
        for other in {i for position in range(span.start, span.end) for i in at[position]}:
            if other != index:
                kind = _rival_kind(span, spans[other])
                by_model[kind] += predicted.get(spans[other], 0)
                by_lexicon[kind] = max(by_lexicon[kind], histories[other].rate)
        probability, same = predicted.get(span, 0), repeats[term, span.label]
        weight = sum(history.alike) + 0.5
        rows[index] = (
            probability,
            math.log((probability + _ODDS_LIMIT) / (1 - probability + _ODDS_LIMIT)) / 3,
            sum(same) / len(same),
            math.log(len(same)),
            *(math.log1p(count) / 2 for count in history.counts),
            *(alike / weight for alike in history.alike),
            history.counts[0] > 0,
            history.closest / 4,
            history.closest_other / 4,
            math.log((history.alike[0] + 0.3) / (weight - history.alike[0] - 0.2)) / 3,
            *(min(1, mass) for mass in by_model),
            *by_lexicon,
            len(term) == 1,
            len(term) == 2,
            math.log(len(term)) - 1,
            experience,
            experience * probability,
            experience * history.rate,
        )
    return spans, rows


def _history(mentions: Sequence[Mention], span: Span, text: str, *, is_listed: bool) -> TermHistory:
    before, after = context_of(text, span.start, span.end)
    counts, alike = [0.0] * 5, [0.0] * 5
    if is_listed:  # a listed term starts as if it had been labelled twice
        counts[0] = alike[0] = 2.0
    closest = [0, 0]
    recency = 1.0
    wanted, just_before, just_after = span.label, before[0], after[0]
    for outcome, label, mention_before, mention_after, unknown_labels in reversed(mentions):
        if wanted in unknown_labels:
            continue
        kind = 0 if label == wanted else outcome + 1
        counts[kind] += 1
        if mention_before[0] == just_before or mention_after[0] == just_after:
            left, right = (
                _common_prefix_length(before, mention_before),
                _common_prefix_length(after, mention_after),
            )
            alike[kind] += recency * (1 + 3 * left) * (1 + 3 * right)
            closest[kind > 0] = max(closest[kind > 0], left + right)
        else:  # the common case, kept short because suggesting spends most of its time here
            alike[kind] += recency
        recency *= 0.98
    return TermHistory(counts, alike, *closest)


def _common_prefix_length(a: str, b: str) -> int:
    length = 0
    for one, other in zip(a, b, strict=False):
        if one != other:
            break
        length += 1
    return length


def _rival_kind(span: Span, rival: Span) -> int:
    """0 if the rival is longer, 1 if it is shorter, and 2 if it crosses or coincides."""
    holds = rival.start <= span.start and span.end <= rival.end
    is_held = span.start <= rival.start and rival.end <= span.end
    return 2 if holds == is_held else int(is_held)
