"""Gradient descent with weight averaging and early stopping."""

import copy
import math
from collections import defaultdict
from collections.abc import Callable

import numpy as np
import torch
from torch import nn

from nermodels.layers.lattice import crf_loss, softmax_loss
from nermodels.layers.network import Network
from nermodels.layers.tagset import TagSet
from nermodels.taggers.base import Lesson, Progress
from nermodels.taggers.characters import Characters, Floats, Ints, ranges
from nermodels.taggers.inputs import TEXT_CUES, WINDOW, Arrays, padded, similar_lengths
from nermodels.taggers.neural import NeuralTagger
from nermodels.taggers.recipes import Recipe
from nermodels.taggers.vocabulary import UNKNOWN
from nermodels.training.device import best_device, has_bfloat16
from nermodels.training.encoders import FineTuned, Frozen, to_tensors
from nermodels.training.pieces import piece_extents

#: A small corpus is cut into at least this many batches.
FEWEST_BATCHES = 16
PATIENCE = 4
#: On fewer dev spans than this, the best epoch is only the luckiest.
FEWEST_DEV_SPANS = 200
ENCODER_RATE = 5e-5
#: Wide layers that no gate bounds diverge at the rate that suits the rest.
RELATIVE_RATES = {"narrow": 0.1, "word_attention": 0.2, "attention": 0.3}
#: The chance of hiding each input, so that the network learns to do without it.
HIDDEN = {"chars": 0.1, "words": 0.3, "cues": 0.35}
LEXICON_HIDDEN = 0.2
DECAY = 0.05


class Trainer:
    def __init__(
        self,
        lesson: Lesson,
        recipe: Recipe,
        network: Network,
        encoder: Frozen | FineTuned | None,
        batch: Characters,
        arrays: Arrays,
    ) -> None:
        self.lesson, self.recipe, self.arrays = lesson, recipe, arrays
        self.random, self.device = np.random.default_rng(lesson.seed), best_device()
        self.tags = TagSet(lesson.labels, recipe.scheme)
        self.gold = self.tags.allowed(lesson.records)
        self.starts, self.lengths = piece_extents(lesson.records, WINDOW)
        self.batch_size = min(recipe.batch_characters, math.ceil(len(batch) / FEWEST_BATCHES))

        self.network, self.average = network.to(self.device), copy.deepcopy(network).eval()
        self.tuned = encoder if isinstance(encoder, FineTuned) else None
        rates: dict[float, list[nn.Parameter]] = defaultdict(list)
        for name, parameter in network.named_parameters():
            rates[recipe.rate * RELATIVE_RATES.get(name.split(".")[0], 1)].append(parameter)
        #: What is scored on dev, and kept if it is the best.
        self.judged = nn.ModuleList([self.average])
        if self.tuned:
            self.judged.append(self.tuned.module.to(self.device))
            rates[ENCODER_RATE] += self.tuned.module.parameters()
        groups = [{"params": parameters, "peak": rate} for rate, parameters in rates.items()]
        self.optimiser = torch.optim.AdamW(
            groups, betas=(0.9, 0.98), weight_decay=DECAY, fused=True
        )

    def fit(self, tagger: NeuralTagger, epochs: int, report: Callable[[Progress], None]) -> None:
        """Leave the best weights in the network. `tagger` scores through `self.score`."""
        dev = self.lesson.dev
        decisive = sum(len(record.spans or ()) for record in dev) >= FEWEST_DEV_SPANS
        best, best_f1, best_epoch = None, -1.0, 0
        for epoch in range(1, epochs + 1):
            batches, loss = self._batches(), 0.0
            for index, pieces in enumerate(batches):
                done = (epoch - 1 + index / len(batches)) / epochs
                report(Progress(done, epoch))
                loss += self._step(pieces, min(done * 20 + 0.05, 1, 1.5 * (1 - done)))
                steps = (epoch - 1) * len(batches) + index
                self._average(max(1 / len(batches), 5 / (5 + steps)))
            self.judged.eval()
            tagger.weights = {"transitions": self.average.transitions.detach().cpu().numpy()}
            f1 = tagger.f1(dev)
            report(Progress(epoch / epochs, epoch, loss / len(self.gold), f1))
            if decisive and f1 is not None and f1 >= best_f1:
                best, best_f1, best_epoch = copy.deepcopy(self.judged.state_dict()), f1, epoch
            # The falling rate at the end often brings gains, so never stop in the first half.
            if decisive and epoch - best_epoch >= PATIENCE and epoch > epochs / 2:
                break
        if best:
            self.judged.load_state_dict(best)
        self.network.load_state_dict(self.average.state_dict())

    def score(self, inputs: Arrays) -> Floats:
        with torch.no_grad():
            scores: Floats = self.average(to_tensors(inputs, self.device)).cpu().numpy()
        return scores

    def _batches(self) -> list[Ints]:
        roughly = self.lengths * self.random.uniform(0.92, 1.08, len(self.lengths))
        batches = list(similar_lengths(np.argsort(roughly), self.lengths, self.batch_size))
        return [batches[index] for index in self.random.permutation(len(batches))]

    def _step(self, pieces: Ints, rate: float) -> float:
        starts, lengths = self.starts[pieces], self.lengths[pieces]
        inputs = to_tensors(self._with_noise(padded(self.arrays, starts, lengths)), self.device)
        if self.tuned:
            self.tuned.module.train()
            # Only the encoder: layers as narrow as ours are slower in 16 bits than in 32.
            with torch.autocast(self.device.type, torch.bfloat16, has_bfloat16(self.device)):
                inputs["encoded"] = self.tuned.states(starts, lengths)
        scores = self.network(inputs)[inputs["mask"]]

        values, gold = scores.detach().cpu().numpy(), self.gold[ranges(starts, lengths)]
        transitions = self.network.transitions
        if self.recipe.crf:
            loss = crf_loss(self.tags, values, transitions.detach().cpu().numpy(), lengths, gold)
            transitions.grad = torch.from_numpy(loss.transitions / len(gold)).to(self.device)
        else:
            loss = softmax_loss(values, gold)
        scores.backward(torch.from_numpy(loss.scores / len(gold)).to(self.device))
        for group in self.optimiser.param_groups:
            group["lr"] = group["peak"] * rate
        everything = (each for group in self.optimiser.param_groups for each in group["params"])
        nn.utils.clip_grad_norm_(everything, 1.0)
        self.optimiser.step()
        self.optimiser.zero_grad()
        return loss.value

    def _with_noise(self, inputs: Arrays) -> Arrays:
        for name, chance in HIDDEN.items():
            inputs[name][self.random.random(inputs[name].shape, np.float32) < chance] = UNKNOWN
        without_lexicon = self.random.random(len(inputs["cues"])) < LEXICON_HIDDEN
        inputs["cues"][without_lexicon, :, len(TEXT_CUES) :] = UNKNOWN
        return inputs

    @torch.no_grad()
    def _average(self, share: float) -> None:
        for mean, now in zip(self.average.parameters(), self.network.parameters(), strict=True):
            mean.lerp_(now, share)
