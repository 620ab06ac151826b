"""Losses over tag scores. Their gradients are differences of marginals, so they need no torch."""

from typing import NamedTuple

import numpy as np

from nermodels.taggers.arrays import Floats, Ints, Mask
from nermodels.taggers.linear_chain import LOWEST_SCORE, LinearChain
from nermodels.taggers.tagset import TagSet


class Loss(NamedTuple):
    """Negative log-likelihood, and its gradients."""

    value: float
    scores: Floats
    transitions: Floats


def crf_loss(tags: TagSet, scores: Floats, transitions: Floats, lengths: Ints, gold: Mask) -> Loss:
    """Where `gold` allows several tags, all sequences within it count as right (Tsuboi, 2008)."""
    every = LinearChain(tags, scores, transitions, lengths)
    if np.count_nonzero(gold) > len(gold):
        right = LinearChain(tags, scores, transitions, lengths, gold)
        score, marginals, moves = right.log_partition, right.marginals, right.expected_transitions()
    else:  # one right sequence needs no forward-backward
        path, marginals = gold.argmax(1), gold.astype(np.float64)
        pairs = np.delete(path[:-1] * len(tags) + path[1:], every.last[:-1])
        counts = np.bincount(pairs, minlength=transitions.size)
        moves = counts.reshape(transitions.shape).astype(np.float64)
        score = float(scores[gold].sum(dtype=np.float64) + (moves * transitions).sum())
    return Loss(
        every.log_partition - score,
        (every.marginals - marginals).astype(np.float32),
        (every.expected_transitions() - moves).astype(np.float32),
    )


def softmax_loss(scores: Floats, gold: Mask) -> Loss:
    """Each character on its own, for the heads that have no CRF."""
    every = np.exp(
        np.maximum(scores - scores.max(1, keepdims=True), LOWEST_SCORE), dtype=np.float64
    )
    every /= every.sum(1, keepdims=True)
    chance = (every * gold).sum(1, keepdims=True)
    gradient = (every - every * gold / chance).astype(np.float32)
    return Loss(-float(np.log(chance).sum()), gradient, np.zeros((scores.shape[1],) * 2))
