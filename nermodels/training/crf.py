"""Training `crf`: AdaGrad over sparse features, with dropout as its regulariser."""

import math
from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array

from nermodels.taggers.arrays import Floats, Ints, ranges
from nermodels.taggers.crf import TEMPLATES, CrfTagger
from nermodels.taggers.features import Features
from nermodels.taggers.tagset import TagSet
from nermodels.taggers.templates import feature_keys
from nermodels.taggers.text_batch import TextBatch
from nermodels.taggers.vocabulary import UNKNOWN, Vocabulary
from nermodels.training.chunks import chunk_extents
from nermodels.training.losses import crf_loss
from nermodels.training.progress import Progress
from nermodels.training.run import TrainingRun

EPOCHS = 5
CHUNK_CHARACTERS = 60
BATCH_CHUNKS = 64
#: A small corpus is cut into at least this many batches.
FEWEST_BATCHES = 8
LEARNING_RATE = 0.03
DROPOUT = 0.5
#: Where AdaGrad's sums start, so that a faint first gradient takes no full step.
DAMPING = 0.1
#: How much a tag's prefix and its label count in its weight, beside the tag itself.
SHARED_WEIGHT = 0.7


def fit_crf(run: TrainingRun) -> CrfTagger:
    batch = TextBatch([record.text for record in run.records])
    features, columns = Features.learn(run.records, run.labels, run.terms, batch)
    keys = feature_keys(TEMPLATES, batch, columns)
    vocabulary = Vocabulary.of(keys, at_least=2)
    weights, transitions, ended = _fit_weights(run, vocabulary.rows(keys).T, len(vocabulary))
    tagger = CrfTagger(run.name, run.labels, features, vocabulary, weights, transitions)
    tagger.calibrate(run.dev)
    run.report(replace(ended, dev_f1=tagger.f1(run.dev)))
    return tagger


def _fit_weights(run: TrainingRun, rows: Ints, features: int) -> tuple[Floats, Floats, Progress]:
    """From each character's feature rows, return [feature, tag] weights and the transitions.

    The last epoch's progress is returned too, for the caller to report with its dev score.
    """
    random, tags = np.random.default_rng(run.seed), TagSet(run.labels)
    gold, rows = tags.allowed(run.records), np.ascontiguousarray(rows, np.int32)
    starts, lengths = chunk_extents(run.records, CHUNK_CHARACTERS)
    batches = min(len(starts), max(FEWEST_BATCHES, math.ceil(len(starts) / BATCH_CHUNKS)))
    epochs = run.epochs or EPOCHS * max(1, FEWEST_BATCHES // batches)

    factors = _factors(tags)
    weights = np.zeros((features, len(factors)), np.float32)
    transitions = np.zeros((len(tags), len(tags)), np.float32)
    weight_squares, transition_squares = (np.full_like(w, DAMPING) for w in (weights, transitions))
    for epoch in range(epochs):
        total = 0.0
        for index, chunks in enumerate(np.array_split(random.permutation(len(starts)), batches)):
            done = (epoch + index / batches) / epochs
            run.report(Progress(done, epoch + 1))
            characters = ranges(starts[chunks], lengths[chunks])
            used, inputs = _dropped_out(rows[characters], features, random)
            local = weights[used]
            scores = inputs @ local @ factors
            loss = crf_loss(tags, scores, transitions, lengths[chunks], gold[characters])
            total += loss.value

            rate = LEARNING_RATE * min(1, 2 * (1 - done))
            squares = weight_squares[used]
            _adagrad_step(local, squares, inputs.T @ (loss.scores @ factors.T), rate)
            weights[used], weight_squares[used] = local, squares
            _adagrad_step(transitions, transition_squares, loss.transitions, rate)
        ended = Progress((epoch + 1) / epochs, epoch + 1, total / len(gold))
        if ended.epoch < epochs:
            run.report(ended)
    return weights @ factors, transitions, ended


def _factors(tags: TagSet) -> Floats:
    """[factor, tag]: a tag's weight is its own, plus its prefix's, plus its label's.

    What one label teaches about boundaries then serves the others, which matters with little data.
    """
    shared = [
        np.equal.outer(np.unique(part), part) * SHARED_WEIGHT for part in (tags.prefix, tags.label)
    ]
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


def _adagrad_step(weights: Floats, squares: Floats, gradient: Floats, rate: float) -> None:
    squares += gradient * gradient
    gradient *= rate
    gradient /= np.sqrt(squares)
    weights -= gradient
