"""A trained network, ready to tag. Training is in `nermodels.training`."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np
from safetensors.numpy import load_file, save_file

from nermodels.layers.lattice import Lattice
from nermodels.layers.tagset import TagSet
from nermodels.taggers.base import Lesson
from nermodels.taggers.characters import Characters, Floats
from nermodels.taggers.decoding import Calibration, LatticeTagger
from nermodels.taggers.encoder import Encoder
from nermodels.taggers.features import Features
from nermodels.taggers.inputs import Arrays, Vocabularies, score_windows
from nermodels.taggers.recipes import RECIPES, Recipe
from nermodels.taggers.runtime import Graph
from nermodels.taggers.vocabulary import Vocabulary


class NeuralTagger(LatticeTagger):
    calibration = Calibration(0.7, -0.35)  # until a dev set corrects it; typical of fitted ones

    def __init__(
        self,
        name: str,
        labels: Sequence[str],
        recipe: Recipe,
        features: Features,
        vocabularies: Vocabularies,
        encode: Callable[[str], Floats] | None,
        score: Callable[[Arrays], Floats],
        weights: Arrays,
    ) -> None:
        super().__init__(name, labels)
        self.recipe, self.viterbi = recipe, recipe.viterbi
        self.tags = TagSet(self.labels, recipe.scheme)
        self.features, self.vocabularies = features, vocabularies
        self.encode, self.score = encode, score
        #: Tagging needs only the transitions. The rest are kept for warm starts.
        self.weights = weights

    @classmethod
    def learn(cls, lesson: Lesson) -> "NeuralTagger":
        from nermodels.training.neural import fit_neural  # only training needs torch

        return fit_neural(lesson, RECIPES[lesson.name])

    def _lattice(self, batch: Characters) -> Lattice:
        arrays = self.vocabularies.arrays(batch, self.features.columns(batch))
        if self.encode:
            arrays["encoded"] = np.concatenate([self.encode(text) for text in batch.folded])
        scores = score_windows(self.score, batch, arrays)
        return Lattice(self.tags, scores, self.weights["transitions"], batch.lengths)

    def _write(self, folder: Path) -> dict[str, Any]:
        assert isinstance(self.score, Graph), "only an exported network is saved"
        self.features.write(folder)
        (folder / "network.onnx").write_bytes(self.score.content)
        keys = {f"keys.{name}": each.keys for name, each in self.vocabularies._asdict().items()}
        save_file(self.weights | keys, folder / "weights.safetensors")
        if isinstance(self.encode, Encoder):
            self.encode.write(folder)
        return {"recipe": vars(self.recipe), "calibration": self.calibration}

    @classmethod
    def read(cls, folder: Path, name: str, labels: Sequence[str], settings: dict[str, Any]) -> Self:
        recipe, weights = Recipe(**settings["recipe"]), load_file(folder / "weights.safetensors")
        keys = (weights.pop(f"keys.{name}") for name in Vocabularies._fields)
        tagger = cls(
            name,
            labels,
            recipe,
            Features.read(folder, labels),
            Vocabularies(*map(Vocabulary, keys)),
            Encoder.read(folder) if recipe.encoder else None,
            Graph((folder / "network.onnx").read_bytes()),
            weights,
        )
        tagger.calibration = Calibration(*settings["calibration"])
        return tagger
