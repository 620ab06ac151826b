"""Active learning: the sentences that teach a model most for each character of reading.

Uncertainty is normalised by length as in Shen et al. (arXiv 1707.05928). It is counted by doubtful
term, so that one answer about a term lowers the worth of asking about it again.
"""

import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from nermodels.taggers.base import Prediction

#: How many sentences are put in order at a time, and from how much of the pool.
HEAD = 200
WINDOW_CHARACTERS = 250_000
#: Turning to a sentence costs about as much as reading this many characters.
OVERHEAD = 10
#: What is left of a term's worth each time that a chosen sentence holds it.
REPEAT = 0.3
COMMON = 0.5
RARE = 0.15
#: Of the worth that lies in doubtful characters, rather than in doubtful terms.
DIFFUSE = 0.1
ALIKE = 0.6


def choose(
    texts: Sequence[str],
    predictions: Sequence[Prediction],
    label_counts: Mapping[str, int],
    count: int = HEAD,
) -> list[int]:
    """Return the positions of the texts to label next, best first, with no two nearly the same."""
    commonest = max(label_counts.values(), default=0) + 10
    doubts = []
    for text, prediction in zip(texts, predictions, strict=True):
        doubt: defaultdict[str, float] = defaultdict(float)
        for start, end, label, confidence, _ in prediction.candidates:
            rarity = (commonest / (label_counts.get(label, 0) + 10)) ** RARE
            term = text[start:end]
            doubt[term] = max(doubt[term], confidence * (1 - confidence) * rarity)
        doubts.append(doubt)
    # A term that the pool is full of is worth more than one that will never be met again.
    frequency = Counter(term for doubt in doubts for term in doubt)
    worth = {term: math.pow(times, COMMON) for term, times in frequency.items()}

    def value(index: int) -> float:
        of_terms = sum(doubt * worth[term] for term, doubt in doubts[index].items())
        diffuse = DIFFUSE * predictions[index].uncertainty
        return (of_terms + diffuse) / (len(texts[index]) + OVERHEAD)

    waiting = [(-value(index), index) for index in range(len(texts))]
    heapq.heapify(waiting)
    chosen: dict[int, set[str]] = {}
    while waiting and len(chosen) < count:
        _, index = heapq.heappop(waiting)
        # Values only fall, so one that is still the best when recomputed is the best.
        if waiting and (now := (-value(index), index)) > waiting[0]:
            heapq.heappush(waiting, now)
            continue
        pairs = _pairs(texts[index])
        if not any(_alike(pairs, other) for other in chosen.values()):
            chosen[index] = pairs
            for term in doubts[index]:
                worth[term] *= REPEAT
    return list(chosen)


def _pairs(text: str) -> set[str]:
    return {text[at : at + 2] for at in range(len(text))}


def _alike(a: set[str], b: set[str]) -> bool:
    shared = len(a & b)
    return shared > ALIKE * (len(a) + len(b) - shared)
