"""What is known for and against each possible span of a text, as numbers."""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nermodels.spans import Span, Suggestion
from nermodels.suggestions.lexicon import LiveLexicon, Mention, context_of

FEATURES = 30
_ODDS_LIMIT = 0.01


class History(NamedTuple):
    """A string's earlier mentions: with this label, another label, then each other fate."""

    counts: list[float]
    alike: list[float]  #: the same, weighted towards recent mentions in like surroundings
    closest: int  #: the most surrounding characters shared with a mention that had this label
    closest_other: int

    @property
    def rate(self) -> float:
        return self.alike[0] / (sum(self.alike) + 0.5)


def weigh(
    text: str, predicted: Sequence[Suggestion], lexicon: LiveLexicon
) -> tuple[list[Span], NDArray[np.float32]]:
    """Return the spans that a model or the lexicon proposes, with a row of features for each."""
    likely = {suggestion.span: suggestion.confidence for suggestion in predicted}
    spans = list(dict.fromkeys([*likely, *lexicon.matches(text)]))
    terms = [text[start:end] for start, end, _ in spans]
    histories = [
        _history(lexicon.mentions(term), span, text, listed=lexicon.listed.get(term))
        for term, span in zip(terms, spans, strict=True)
    ]
    at: defaultdict[int, list[int]] = defaultdict(list)
    repeats: defaultdict[tuple[str, str], list[float]] = defaultdict(list)
    for index, (span, term) in enumerate(zip(spans, terms, strict=True)):
        repeats[term, span.label].append(likely.get(span, 0))
        for position in range(span.start, span.end):
            at[position].append(index)

    experience = math.log1p(lexicon.span_count) / 5 - 1.5
    rows = np.empty((len(spans), FEATURES), dtype=np.float32)
    for index, (span, term, history) in enumerate(zip(spans, terms, histories, strict=True)):
        # The strongest rival that is longer, that is shorter, and that crosses or coincides.
        by_model, by_lexicon = [0.0] * 3, [0.0] * 3
        for other in {i for position in range(span.start, span.end) for i in at[position]}:
            if other != index:
                kind = _relation(span, spans[other])
                by_model[kind] += likely.get(spans[other], 0)
                by_lexicon[kind] = max(by_lexicon[kind], histories[other].rate)
        probability, same = likely.get(span, 0), repeats[term, span.label]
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


def _history(mentions: Sequence[Mention], span: Span, text: str, *, listed: str | None) -> History:
    before, after = context_of(text, span.start, span.end)
    counts, alike = [0.0] * 5, [0.0] * 5
    if listed == span.label:
        counts[0] = alike[0] = 2.0
    closest = [0, 0]
    recency = 1.0
    wanted, just_before, just_after = span.label, before[0], after[0]
    for fate, label, its_before, its_after, unknown_labels in reversed(mentions):
        if wanted in unknown_labels:
            continue
        kind = 0 if label == wanted else fate + 1
        counts[kind] += 1
        if its_before[0] == just_before or its_after[0] == just_after:
            left, right = _shared(before, its_before), _shared(after, its_after)
            alike[kind] += recency * (1 + 3 * left) * (1 + 3 * right)
            closest[kind > 0] = max(closest[kind > 0], left + right)
        else:  # by far the commoner case, in the loop where suggesting spends its time
            alike[kind] += recency
        recency *= 0.98
    return History(counts, alike, *closest)


def _shared(a: str, b: str) -> int:
    length = 0
    for one, other in zip(a, b, strict=False):
        if one != other:
            break
        length += 1
    return length


def _relation(span: Span, rival: Span) -> int:
    holds = rival.start <= span.start and span.end <= rival.end
    is_held = span.start <= rival.start and rival.end <= span.end
    return 2 if holds == is_held else int(is_held)
