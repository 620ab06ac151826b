"""Active learning: the sentences that teach a model most for each character of reading.

Uncertainty is normalised by length as in Shen et al. (arXiv 1707.05928). Most of it is counted by
term, so that each labelled or chosen sentence with a term lowers the value of others that have it.
"""

import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Sequence

from ahocorasick_rs import AhoCorasick

from nermodels.records import Record
from nermodels.taggers.base import Prediction

#: How many sentences are chosen at a time.
BATCH_SIZE = 200
#: How much of the pool the callers offer to choose from.
WINDOW_CHARACTERS = 250_000
#: Added to each length, so that a scrap of text does not win by being short.
LENGTH_OVERHEAD = 3
#: A term's value falls with the model's certainty and with how often people have seen the term,
#: and rises with the rarity of its label.
CERTAINTY_EXPONENT, SEEN_EXPONENT, RARITY_EXPONENT = 0.4, 1.5, 0.15
#: The weight of doubtful characters, which may hide a term that the model cannot yet make out.
CHARACTER_WEIGHT = 0.3
#: Sentences that share more than this of their bigrams are near-duplicates.
NEAR_DUPLICATE = 0.6


def choose(
    texts: Sequence[str],
    predictions: Sequence[Prediction],
    accepted: Sequence[Record],
    count: int = BATCH_SIZE,
) -> list[int]:
    """Return the positions of the texts to label next, best first, with no two nearly the same."""
    label_counts = Counter(span.label for record in accepted for span in record.spans or ())
    commonest = max(label_counts.values(), default=0) + 10
    doubts = []
    for text, prediction in zip(texts, predictions, strict=True):
        doubt: defaultdict[str, float] = defaultdict(float)
        for candidate in prediction.candidates:
            rarity = (commonest / (label_counts[candidate.label] + 10)) ** RARITY_EXPONENT
            term, chance = text[candidate.start : candidate.end], candidate.confidence
            doubt[term] = max(doubt[term], chance * (1 - chance) ** CERTAINTY_EXPONENT * rarity)
        doubts.append(doubt)
    # A term that the pool is full of is worth more than one that will never be met again.
    frequency = Counter(term for doubt in doubts for term in doubt)
    seen = _occurrences(list(frequency), accepted)

    def value(index: int) -> float:
        of_terms = sum(
            doubt * frequency[term] / math.pow(1 + seen[term], SEEN_EXPONENT)
            for term, doubt in doubts[index].items()
        )
        of_characters = CHARACTER_WEIGHT * predictions[index].uncertainty
        return (of_terms + of_characters) / (len(texts[index]) + LENGTH_OVERHEAD)

    waiting = [(-value(index), index) for index in range(len(texts))]
    heapq.heapify(waiting)
    chosen: dict[int, set[str]] = {}
    while waiting and len(chosen) < count:
        _, index = heapq.heappop(waiting)
        # Values only fall, so one that is still the best when recomputed is the best.
        if waiting and (now := (-value(index), index)) > waiting[0]:
            heapq.heappush(waiting, now)
            continue
        bigrams = _bigrams(texts[index])
        if not any(_near_duplicates(bigrams, other) for other in chosen.values()):
            chosen[index] = bigrams
            seen.update(doubts[index].keys())
    return list(chosen)


def _occurrences(terms: list[str], records: Sequence[Record]) -> Counter[str]:
    text = "\n".join(record.text for record in records)
    return Counter(AhoCorasick(terms).find_matches_as_strings(text, overlapping=True))


def _bigrams(text: str) -> set[str]:
    return {text[at : at + 2] for at in range(len(text))}


def _near_duplicates(a: set[str], b: set[str]) -> bool:
    shared = len(a & b)
    return shared > NEAR_DUPLICATE * (len(a) + len(b) - shared)
