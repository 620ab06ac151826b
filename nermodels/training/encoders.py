"""The two ways to train on a pretrained encoder: leave it frozen, or fine-tune it."""

import tempfile
from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING

import numpy as np
import torch

from nermodels.taggers.base import Progress
from nermodels.taggers.characters import Characters, Floats, Ints
from nermodels.taggers.encoder import Encoder, tokenize
from nermodels.taggers.inputs import Arrays
from nermodels.taggers.neural import NeuralTagger
from nermodels.taggers.recipes import Recipe
from nermodels.training.export import export

if TYPE_CHECKING:
    from nermodels.layers.pretrained import Pretrained

_PREFIX = "encoder."


class Frozen:
    """Encodes each text once, in the same 8-bit form that will tag, so every epoch is cheap."""

    def __init__(self, encoder: Encoder) -> None:
        self._encoder, self.width = encoder, encoder("字").shape[1]
        self.encode = cache(encoder)  # for the dev set

    def prepare(self, batch: Characters, report: Callable[[Progress], None]) -> Arrays:
        with tempfile.TemporaryFile() as file:  # on disk, as it takes 1.5 kB for each character
            encoded = np.memmap(file, np.float16, "w+", shape=(len(batch), self.width))
        for text, start in zip(batch.folded, batch.starts.tolist(), strict=True):
            report(Progress(start / len(batch), 0))
            encoded[start : start + len(text)] = self._encoder(text)
        return {"encoded": np.asarray(encoded)}

    def finish(self, weights: Arrays) -> Encoder:
        return self._encoder


class FineTuned:
    def __init__(self, module: "Pretrained", weights: Arrays) -> None:
        self.module, self.width = module, module.width
        self.encode = Encoder(module.tokenizer, self._run)
        own = {k.removeprefix(_PREFIX): v for k, v in weights.items() if k.startswith(_PREFIX)}
        if own:
            module.load_state_dict({name: torch.tensor(value) for name, value in own.items()})

    def prepare(self, batch: Characters, report: Callable[[Progress], None]) -> Arrays:
        self._text = "".join(batch.folded)
        return {}

    def states(self, starts: Ints, lengths: Ints) -> torch.Tensor:
        """Encode pieces of the training text, with gradients."""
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
        encoder = _exported(self.module)
        weights |= {
            _PREFIX + k: v.contiguous().numpy() for k, v in self.module.state_dict().items()
        }
        return encoder


def open_encoder(
    recipe: Recipe, previous: NeuralTagger | None, report: Callable[[Progress], None]
) -> Frozen | FineTuned | None:
    if recipe.encoder is None:
        return None
    if recipe.frozen_layers and previous and isinstance(previous.encode, Encoder):
        return Frozen(previous.encode)
    from nermodels.layers.pretrained import Pretrained  # transformers takes seconds to import
    from nermodels.training.hub import encoder_folder

    module = Pretrained(encoder_folder(recipe.encoder, report), recipe.frozen_layers)
    if recipe.frozen_layers:
        return Frozen(_exported(module))
    return FineTuned(module, previous.weights if previous else {})


def to_tensors(arrays: Arrays, device: torch.device) -> dict[str, torch.Tensor]:
    return {name: torch.from_numpy(array).to(device) for name, array in arrays.items()}


def _exported(module: "Pretrained") -> Encoder:
    example = tokenize(module.tokenizer, ["头痛三天", "咳"])
    return Encoder(module.tokenizer, export(module, example, eight_bit=True))
