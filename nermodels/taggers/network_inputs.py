"""What a network reads: arrays with a row for each character, and padded windows of them."""

from collections.abc import Callable, Iterator
from typing import NamedTuple, Self

import numpy as np

from nermodels.taggers.arrays import Arrays, Floats, Ints
from nermodels.taggers.features import Columns
from nermodels.taggers.templates import feature_keys
from nermodels.taggers.text_batch import TextBatch
from nermodels.taggers.vocabulary import Vocabulary
from nermodels.taggers.windows import windows_with_margins

#: The characters that a network reads at once. Attention's memory grows with the square of this.
WINDOW = 110
_WINDOW_BATCH = 600  # characters; small enough to stay in the processor's cache

# Cues are sparse features, written as templates, whose embeddings are summed for each character.
# Saved models use that word.
TEXT_CUES = (
    *("char-1 char", "char char+1", "shape", "word", "word_place word_length"),
    *("word_class word_place", "word_last word_place", "term_place term_length"),
    "term_place term_last",
)
LEXICON_CUES = (
    *("known_place known_label", "known_place known_trust known_length"),
    *("sure_place sure_label", "sure_place sure_trust", "known_label known_trust"),
    *("opening", "closing"),
)
TEMPLATES = {"chars": ("char",), "words": ("word",), "cues": TEXT_CUES + LEXICON_CUES}


class Vocabularies(NamedTuple):
    """The rows of a network's three embedding tables."""

    chars: Vocabulary
    words: Vocabulary
    cues: Vocabulary

    @classmethod
    def of(cls, batch: TextBatch, columns: Columns, more_chars: Ints) -> Self:
        """`more_chars` are the keys of characters that have a vector from elsewhere."""
        keys = {name: feature_keys(each, batch, columns) for name, each in TEMPLATES.items()}
        return cls(
            Vocabulary.of(np.append(keys["chars"], more_chars)),
            Vocabulary.of(keys["words"], at_least=6),
            Vocabulary.of(keys["cues"], at_least=3),
        )

    def arrays(self, batch: TextBatch, columns: Columns) -> Arrays:
        chars, words, cues = (
            vocabulary.rows(feature_keys(templates, batch, columns)).astype(np.int32)
            for vocabulary, templates in zip(self, TEMPLATES.values(), strict=True)
        )
        return {
            "chars": chars[0],
            "words": words[0],
            "word_numbers": columns["word_number"],
            "cues": np.ascontiguousarray(cues.T),
        }


def padded(arrays: Arrays, starts: Ints, lengths: Ints) -> Arrays:
    """[window, position, …] for each array, with the mask of real positions."""
    steps = np.arange(lengths.max())
    mask = steps < lengths[:, None]
    places = starts[:, None] + steps * mask
    return {"mask": mask, **{name: array.take(places, 0) for name, array in arrays.items()}}


def batch_by_length(order: Ints, lengths: Ints, characters: int) -> Iterator[Ints]:
    """Cut windows that are ordered by length into batches of about this many characters."""
    batch = (np.cumsum(lengths[order]) - 1) // characters
    yield from np.split(order, np.flatnonzero(np.diff(batch)) + 1)


def score_windows(score: Callable[[Arrays], Floats], batch: TextBatch, arrays: Arrays) -> Floats:
    """Run a network over windows of the texts, and return [character, tag]."""
    before, start, end, after = np.array(
        [
            [at + offset for offset in window]
            for text, at in zip(batch.folded, batch.starts.tolist(), strict=True)
            for window in windows_with_margins(text, WINDOW)
        ]
    ).T
    lengths, places, parts = after - before, [], []
    for group in batch_by_length(np.argsort(lengths, kind="stable"), lengths, _WINDOW_BATCH):
        scores = score(padded(arrays, before[group], lengths[group]))
        place = before[group, None] + np.arange(scores.shape[1])
        own = (start[group, None] <= place) & (place < end[group, None])
        places.append(place[own])
        parts.append(scores[own])
    joined: Floats = np.concatenate(parts)[np.argsort(np.concatenate(places))]
    return joined
