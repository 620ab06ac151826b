"""AdaGrad for a CRF over sparse features, with dropout as its regulariser."""

import math

import numpy as np
from scipy.sparse import csr_array

from nermodels.layers.lattice import crf_loss
from nermodels.layers.tagset import TagSet
from nermodels.taggers.base import Lesson, Progress
from nermodels.taggers.characters import Floats, Ints, ranges
from nermodels.taggers.vocabulary import UNKNOWN
from nermodels.training.pieces import piece_extents

EPOCHS = 5
PIECE = 60
BATCH_PIECES = 64
#: A small corpus is cut into at least this many batches.
FEWEST_BATCHES = 8
RATE = 0.03
DROPOUT = 0.5
#: Where AdaGrad's sums start, so that a faint first gradient takes no full step.
DAMPING = 0.1
SHARE = 0.7


def fit_linear(lesson: Lesson, rows: Ints, features: int) -> tuple[Floats, Floats, Progress]:
    """From each character's feature rows, return [feature, tag] weights and the transitions.

    The last epoch's progress is returned too, for the caller to report with its dev score.
    """
    random, tags = np.random.default_rng(lesson.seed), TagSet(lesson.labels)
    gold, rows = tags.allowed(lesson.records), np.ascontiguousarray(rows, np.int32)
    starts, lengths = piece_extents(lesson.records, PIECE)
    batches = min(len(starts), max(FEWEST_BATCHES, math.ceil(len(starts) / BATCH_PIECES)))
    epochs = lesson.epochs or EPOCHS * max(1, FEWEST_BATCHES // batches)

    factors = _factors(tags)
    weights = np.zeros((features, len(factors)), np.float32)
    transitions = np.zeros((len(tags), len(tags)), np.float32)
    weight_squares, transition_squares = (np.full_like(w, DAMPING) for w in (weights, transitions))
    for epoch in range(epochs):
        total = 0.0
        for index, pieces in enumerate(np.array_split(random.permutation(len(starts)), batches)):
            done = (epoch + index / batches) / epochs
            lesson.report(Progress(done, epoch + 1))
            characters = ranges(starts[pieces], lengths[pieces])
            used, inputs = _dropped_out(rows[characters], features, random)
            local = weights[used]
            scores = inputs @ local @ factors
            loss = crf_loss(tags, scores, transitions, lengths[pieces], gold[characters])
            total += loss.value

            rate = RATE * min(1, 2 * (1 - done))
            squares = weight_squares[used]
            _step(local, squares, inputs.T @ (loss.scores @ factors.T), rate)
            weights[used], weight_squares[used] = local, squares
            _step(transitions, transition_squares, loss.transitions, rate)
        ended = Progress((epoch + 1) / epochs, epoch + 1, total / len(gold))
        if ended.epoch < epochs:
            lesson.report(ended)
    return weights @ factors, transitions, ended


def _factors(tags: TagSet) -> Floats:
    """[factor, tag]: a tag's weight is its own, plus its prefix's, plus its label's.

    What one label teaches about boundaries then serves the others, which matters with little data.
    """
    shared = [np.equal.outer(np.unique(part), part) * SHARE for part in (tags.prefix, tags.label)]
    return np.concatenate([np.eye(len(tags)), *shared], dtype=np.float32)


def _dropped_out(rows: Ints, features: int, random: np.random.Generator) -> tuple[Ints, csr_array]:
    """The features that survive dropout, and a [character, surviving feature] matrix."""
    kept = (rows != UNKNOWN) & (random.random(rows.shape, np.float32) >= DROPOUT)
    active = rows[kept]
    present = np.zeros(features, bool)
    present[active] = True
    used = np.flatnonzero(present)
    column = np.empty(features, np.int32)
    column[used] = np.arange(len(used))
    values = np.full(len(active), 1 / (1 - DROPOUT), np.float32)
    bounds = np.append(0, np.cumsum(kept.sum(1)))
    return used, csr_array((values, column[active], bounds), shape=(len(rows), len(used)))


def _step(weights: Floats, squares: Floats, gradient: Floats, rate: float) -> None:
    squares += gradient * gradient
    gradient *= rate
    gradient /= np.sqrt(squares)
    weights -= gradient
