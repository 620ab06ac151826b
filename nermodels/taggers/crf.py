"""`crf`: a CRF over character n-grams, words and known terms."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np
from safetensors.numpy import load_file, save_file

from nermodels.taggers.arrays import Floats
from nermodels.taggers.decoding import Calibration, LinearChainTagger
from nermodels.taggers.features import Features
from nermodels.taggers.linear_chain import LinearChain
from nermodels.taggers.tagset import TagSet
from nermodels.taggers.templates import feature_keys
from nermodels.taggers.text_batch import TextBatch
from nermodels.taggers.vocabulary import Vocabulary

# Each joins columns that `features.py` describes; `char-1` is the character before.
TEMPLATES = (
    *("char-2", "char-1", "char", "char+1", "char+2"),
    *("char-2 char-1", "char-1 char", "char char+1", "char+1 char+2", "char-1 char+1"),
    *("char-2 char-1 char", "char-1 char char+1", "char char+1 char+2"),
    *("shape", "shape-1 shape shape+1"),
    *("word word_place", "char word_place", "word_place word_length"),
    *("word_class word_place", "word_class-1 word_class word_class+1 word_place"),
    *("word_last word_place", "word_before word_place", "word_after word_place"),
    *("term_place term_length", "term_place term_last", "term_place word_place"),
    *("known_place known_label", "known_place known_label known_trust"),
    *("known_place known_trust known_length", "known_place word_place term_place"),
    *("sure_place sure_label sure_trust", "opening", "closing", "closing-1", "opening+1"),
)


class CrfTagger(LinearChainTagger):
    calibration = Calibration(0.8)  # without a dev set; fitted slopes range from 0.7 to 0.9

    def __init__(
        self,
        name: str,
        labels: Sequence[str],
        features: Features,
        vocabulary: Vocabulary,
        weights: Floats,
        transitions: Floats,
    ) -> None:
        super().__init__(name, labels)
        self.tags = TagSet(self.labels)
        self.features, self.vocabulary = features, vocabulary
        self.weights, self.transitions = weights, transitions

    def _chain(self, batch: TextBatch) -> LinearChain:
        keys = feature_keys(TEMPLATES, batch, self.features.columns(batch))
        scores = np.zeros((len(batch), len(self.tags)), np.float32)
        for rows in self.vocabulary.rows(keys):
            scores += self.weights.take(rows, 0)
        return LinearChain(self.tags, scores, self.transitions, batch.lengths)

    def _write(self, folder: Path) -> dict[str, Any]:
        self.features.write(folder)
        arrays = {
            "keys": self.vocabulary.keys,
            "weights": self.weights,
            "transitions": self.transitions,
        }
        save_file(arrays, folder / "weights.safetensors")
        return {"calibration": self.calibration}

    @classmethod
    def _read(
        cls, folder: Path, name: str, labels: Sequence[str], settings: dict[str, Any]
    ) -> Self:
        arrays = load_file(folder / "weights.safetensors")
        features, vocabulary = Features.read(folder, labels), Vocabulary(arrays["keys"])
        tagger = cls(name, labels, features, vocabulary, arrays["weights"], arrays["transitions"])
        tagger.calibration = Calibration(*settings["calibration"])
        return tagger
