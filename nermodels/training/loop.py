"""Gradient descent with weight averaging and early stopping."""

import copy
import math
from collections import defaultdict
from collections.abc import Callable

import numpy as np
import torch
from torch import nn

from nermodels.networks.network import Network
from nermodels.taggers.arrays import Arrays, Floats, Ints, ranges
from nermodels.taggers.network_inputs import TEXT_CUES, WINDOW, batch_by_length, padded
from nermodels.taggers.neural import NeuralTagger
from nermodels.taggers.neural_configs import NeuralConfig
from nermodels.taggers.tagset import TagSet
from nermodels.taggers.text_batch import TextBatch
from nermodels.taggers.vocabulary import UNKNOWN
from nermodels.training.chunks import chunk_extents
from nermodels.training.device import best_device, has_bfloat16
from nermodels.training.encoders import FineTunedEncoder, FrozenEncoder, to_tensors
from nermodels.training.losses import crf_loss, softmax_loss
from nermodels.training.progress import Progress
from nermodels.training.run import TrainingRun

#: A small corpus is cut into at least this many batches.
FEWEST_BATCHES = 16
#: Epochs without a better dev F1 before training stops.
PATIENCE = 4
#: On fewer dev spans than this, the best epoch is only the luckiest.
FEWEST_DEV_SPANS = 200
ENCODER_RATE = 5e-5
#: These linear layers learn more slowly, since they diverge at the rate that suits the LSTM.
RELATIVE_RATES = {"narrow": 0.1, "word_attention": 0.2, "attention": 0.3}
#: The chance of hiding each input, so that the network learns to do without it.
INPUT_DROPOUT = {"chars": 0.1, "words": 0.3, "cues": 0.35}
#: The chance of hiding all of a chunk's lexicon features, so that new terms are found too.
LEXICON_DROPOUT = 0.2
WEIGHT_DECAY = 0.05


def _rate_schedule(done: float) -> float:
    """The share of the peak learning rate: a short warm-up, a plateau, then a fall to zero."""
    return min(done * 20 + 0.05, 1, 1.5 * (1 - done))


class Trainer:
    """Trains `network`, and keeps a running average of its weights, which is what gets scored."""

    def __init__(
        self,
        run: TrainingRun,
        config: NeuralConfig,
        network: Network,
        encoder: FrozenEncoder | FineTunedEncoder | None,
        batch: TextBatch,
        arrays: Arrays,
    ) -> None:
        self.run, self.config, self.arrays = run, config, arrays
        self.random, self.device = np.random.default_rng(run.seed), best_device()
        self.tags = TagSet(run.labels, config.scheme)
        self.gold = self.tags.allowed(run.records)
        self.starts, self.lengths = chunk_extents(run.records, WINDOW)
        self.batch_size = min(config.batch_characters, math.ceil(len(batch) / FEWEST_BATCHES))

        self.network, self.average = network.to(self.device), copy.deepcopy(network).eval()
        self.fine_tuned = encoder if isinstance(encoder, FineTunedEncoder) else None
        rates: dict[float, list[nn.Parameter]] = defaultdict(list)
        for name, parameter in network.named_parameters():
            rates[config.rate * RELATIVE_RATES.get(name.split(".")[0], 1)].append(parameter)
        #: What is scored on dev, and kept if it is the best.
        self.evaluated = nn.ModuleList([self.average])
        if self.fine_tuned:
            self.evaluated.append(self.fine_tuned.module.to(self.device))
            rates[ENCODER_RATE] += self.fine_tuned.module.parameters()
        groups = [{"params": parameters, "peak": rate} for rate, parameters in rates.items()]
        self.optimiser = torch.optim.AdamW(
            groups, betas=(0.9, 0.98), weight_decay=WEIGHT_DECAY, fused=True
        )

    def fit(self, tagger: NeuralTagger, epochs: int, report: Callable[[Progress], None]) -> None:
        """Leave the best weights in the network. `tagger` scores through `self.score`."""
        dev = self.run.dev
        stops_early = sum(len(record.spans or ()) for record in dev) >= FEWEST_DEV_SPANS
        best, best_f1, best_epoch = None, -1.0, 0
        for epoch in range(1, epochs + 1):
            batches, loss = self._batches(), 0.0
            for index, chunks in enumerate(batches):
                done = (epoch - 1 + index / len(batches)) / epochs
                report(Progress(done, epoch))
                loss += self._step(chunks, _rate_schedule(done))
                steps = (epoch - 1) * len(batches) + index
                self._average(max(1 / len(batches), 5 / (5 + steps)))
            self.evaluated.eval()
            tagger.weights = {"transitions": self.average.transitions.detach().cpu().numpy()}
            f1 = tagger.f1(dev)
            report(Progress(epoch / epochs, epoch, loss / len(self.gold), f1))
            if stops_early and f1 is not None and f1 >= best_f1:
                best, best_f1, best_epoch = copy.deepcopy(self.evaluated.state_dict()), f1, epoch
            # The falling rate at the end often brings gains, so never stop in the first half.
            if stops_early and epoch - best_epoch >= PATIENCE and epoch > epochs / 2:
                break
        if best:
            self.evaluated.load_state_dict(best)
        self.network.load_state_dict(self.average.state_dict())

    def score(self, inputs: Arrays) -> Floats:
        with torch.no_grad():
            scores: Floats = self.average(to_tensors(inputs, self.device)).cpu().numpy()
        return scores

    def _batches(self) -> list[Ints]:
        roughly = self.lengths * self.random.uniform(0.92, 1.08, len(self.lengths))
        batches = list(batch_by_length(np.argsort(roughly), self.lengths, self.batch_size))
        return [batches[index] for index in self.random.permutation(len(batches))]

    def _step(self, chunks: Ints, rate: float) -> float:
        starts, lengths = self.starts[chunks], self.lengths[chunks]
        inputs = to_tensors(
            self._with_input_dropout(padded(self.arrays, starts, lengths)), self.device
        )
        if self.fine_tuned:
            self.fine_tuned.module.train()
            # Only the encoder: layers as narrow as ours are slower in 16 bits than in 32.
            with torch.autocast(self.device.type, torch.bfloat16, has_bfloat16(self.device)):
                inputs["encoded"] = self.fine_tuned.states(starts, lengths)
        scores = self.network(inputs)[inputs["mask"]]

        values, gold = scores.detach().cpu().numpy(), self.gold[ranges(starts, lengths)]
        transitions = self.network.transitions
        if self.config.crf:
            loss = crf_loss(self.tags, values, transitions.detach().cpu().numpy(), lengths, gold)
            transitions.grad = torch.from_numpy(loss.transitions / len(gold)).to(self.device)
        else:
            loss = softmax_loss(values, gold)
        scores.backward(torch.from_numpy(loss.scores / len(gold)).to(self.device))
        for group in self.optimiser.param_groups:
            group["lr"] = group["peak"] * rate
        parameters = (each for group in self.optimiser.param_groups for each in group["params"])
        nn.utils.clip_grad_norm_(parameters, 1.0)
        self.optimiser.step()
        self.optimiser.zero_grad()
        return loss.value

    def _with_input_dropout(self, inputs: Arrays) -> Arrays:
        for name, chance in INPUT_DROPOUT.items():
            inputs[name][self.random.random(inputs[name].shape, np.float32) < chance] = UNKNOWN
        without_lexicon = self.random.random(len(inputs["cues"])) < LEXICON_DROPOUT
        inputs["cues"][without_lexicon, :, len(TEXT_CUES) :] = UNKNOWN
        return inputs

    @torch.no_grad()
    def _average(self, share: float) -> None:
        for mean, now in zip(self.average.parameters(), self.network.parameters(), strict=True):
            mean.lerp_(now, share)
