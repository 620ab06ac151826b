"""The two ways to train on a pretrained encoder: leave it frozen, or fine-tune it."""

import tempfile
from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING

import numpy as np
import torch

from nermodels.taggers.arrays import Arrays, Floats, Ints
from nermodels.taggers.encoder import Encoder, tokenize
from nermodels.taggers.neural import NeuralTagger
from nermodels.taggers.neural_configs import NeuralConfig
from nermodels.taggers.text_batch import TextBatch
from nermodels.training.onnx_export import export_to_onnx
from nermodels.training.progress import Progress

if TYPE_CHECKING:
    from nermodels.training.pretrained import PretrainedEncoder

_PREFIX = "encoder."


class FrozenEncoder:
    """Encodes each text once, in the same 8-bit form that will tag, so every epoch is cheap."""

    def __init__(self, encoder: Encoder) -> None:
        self._encoder, self.width = encoder, encoder("字").shape[1]
        self.encode = cache(encoder)  # for the dev set

    def prepare(self, batch: TextBatch, report: Callable[[Progress], None]) -> Arrays:
        with tempfile.TemporaryFile() as file:  # on disk, as it takes 1.5 kB for each character
            encoded = np.memmap(file, np.float16, "w+", shape=(len(batch), self.width))
        for text, start in zip(batch.folded, batch.starts.tolist(), strict=True):
            report(Progress(start / len(batch), 0))
            encoded[start : start + len(text)] = self._encoder(text)
        return {"encoded": np.asarray(encoded)}

    def finish(self, weights: Arrays) -> Encoder:
        return self._encoder


class FineTunedEncoder:
    """Trains with the network. `weights` are those of a warm start, or empty."""

    def __init__(self, module: PretrainedEncoder, weights: Arrays) -> None:
        self.module, self.width = module, module.width
        self.encode = Encoder(module.tokenizer, self._run)
        own = {k.removeprefix(_PREFIX): v for k, v in weights.items() if k.startswith(_PREFIX)}
        if own:
            module.load_state_dict({name: torch.tensor(value) for name, value in own.items()})

    def prepare(self, batch: TextBatch, report: Callable[[Progress], None]) -> Arrays:
        self._text = "".join(batch.folded)
        return {}

    def states(self, starts: Ints, lengths: Ints) -> torch.Tensor:
        """Encode chunks of the training text, with gradients."""
        texts = [self._text[a:b] for a, b in zip(starts, starts + lengths, strict=True)]
        return self._forward(tokenize(self.module.tokenizer, texts))

    def _forward(self, inputs: Arrays) -> torch.Tensor:
        device = next(self.module.parameters()).device
        states: torch.Tensor = self.module(to_tensors(inputs, device))
        return states

    def _run(self, inputs: Arrays) -> Floats:
        with torch.no_grad():
            return self._forward(inputs).cpu().numpy()

    def finish(self, weights: Arrays) -> Encoder:
        """Export it for tagging, and add its weights to `weights` for later warm starts."""
        encoder = _exported(self.module)
        weights |= {
            _PREFIX + k: v.contiguous().numpy() for k, v in self.module.state_dict().items()
        }
        return encoder


def open_encoder(
    config: NeuralConfig, previous: NeuralTagger | None, report: Callable[[Progress], None]
) -> FrozenEncoder | FineTunedEncoder | None:
    if config.encoder is None:
        return None
    if config.frozen_layers and previous and isinstance(previous.encode, Encoder):
        return FrozenEncoder(previous.encode)
    from nermodels.training.hub import encoder_folder
    from nermodels.training.pretrained import (
        PretrainedEncoder,  # transformers takes seconds to import
    )

    module = PretrainedEncoder(encoder_folder(config.encoder, report), config.frozen_layers)
    if config.frozen_layers:
        return FrozenEncoder(_exported(module))
    return FineTunedEncoder(module, previous.weights if previous else {})


def to_tensors(arrays: Arrays, device: torch.device) -> dict[str, torch.Tensor]:
    return {name: torch.from_numpy(array).to(device) for name, array in arrays.items()}


def _exported(module: PretrainedEncoder) -> Encoder:
    example = tokenize(module.tokenizer, ["头痛三天", "咳"])
    return Encoder(module.tokenizer, export_to_onnx(module, example, eight_bit=True))
