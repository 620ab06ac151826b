"""A trained network, ready to tag. Training is in `nermodels.training`."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np
from safetensors.numpy import load_file, save_file

from nermodels.taggers.arrays import Arrays, Floats
from nermodels.taggers.decoding import Calibration, LinearChainTagger
from nermodels.taggers.encoder import Encoder
from nermodels.taggers.features import Features
from nermodels.taggers.linear_chain import LinearChain
from nermodels.taggers.network_inputs import Vocabularies, score_windows
from nermodels.taggers.neural_configs import NeuralConfig
from nermodels.taggers.onnx_model import OnnxModel
from nermodels.taggers.tagset import TagSet
from nermodels.taggers.text_batch import TextBatch
from nermodels.taggers.vocabulary import Vocabulary


class NeuralTagger(LinearChainTagger):
    calibration = Calibration(0.7, -0.35)  # until a dev set corrects it; typical of fitted ones

    def __init__(
        self,
        name: str,
        labels: Sequence[str],
        config: NeuralConfig,
        features: Features,
        vocabularies: Vocabularies,
        encode: Callable[[str], Floats] | None,
        score: Callable[[Arrays], Floats],
        weights: Arrays,
    ) -> None:
        super().__init__(name, labels)
        self.config, self.viterbi = config, config.viterbi
        self.tags = TagSet(self.labels, config.scheme)
        self.features, self.vocabularies = features, vocabularies
        self.encode, self.score = encode, score
        #: Tagging needs only the transitions. The rest are kept for warm starts.
        self.weights = weights

    def _chain(self, batch: TextBatch) -> LinearChain:
        arrays = self.vocabularies.arrays(batch, self.features.columns(batch))
        if self.encode:
            arrays["encoded"] = np.concatenate([self.encode(text) for text in batch.folded])
        scores = score_windows(self.score, batch, arrays)
        return LinearChain(self.tags, scores, self.weights["transitions"], batch.lengths)

    def _write(self, folder: Path) -> dict[str, Any]:
        assert isinstance(self.score, OnnxModel), "only an exported network is saved"
        self.features.write(folder)
        (folder / "network.onnx").write_bytes(self.score.content)
        keys = {f"keys.{name}": each.keys for name, each in self.vocabularies._asdict().items()}
        save_file(self.weights | keys, folder / "weights.safetensors")
        if isinstance(self.encode, Encoder):
            self.encode.write(folder)
        return {"recipe": vars(self.config), "calibration": self.calibration}

    @classmethod
    def _read(
        cls, folder: Path, name: str, labels: Sequence[str], settings: dict[str, Any]
    ) -> Self:
        config, weights = (
            NeuralConfig(**settings["recipe"]),
            load_file(folder / "weights.safetensors"),
        )
        keys = (weights.pop(f"keys.{name}") for name in Vocabularies._fields)
        tagger = cls(
            name,
            labels,
            config,
            Features.read(folder, labels),
            Vocabularies(*map(Vocabulary, keys)),
            Encoder.read(folder) if config.encoder else None,
            OnnxModel((folder / "network.onnx").read_bytes()),
            weights,
        )
        tagger.calibration = Calibration(*settings["calibration"])
        return tagger
