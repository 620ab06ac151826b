"""Training a neural model, from records to a tagger that no longer needs torch."""

import zlib
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import torch

from nermodels.layers.network import Network, Sizes
from nermodels.layers.tagset import TagSet
from nermodels.records import Record
from nermodels.taggers.base import Lesson, Progress, part_of
from nermodels.taggers.characters import Characters
from nermodels.taggers.features import Features
from nermodels.taggers.inputs import Vocabularies, padded
from nermodels.taggers.neural import NeuralTagger
from nermodels.taggers.recipes import Recipe
from nermodels.taggers.terms import Lexicon
from nermodels.training.encoders import open_encoder
from nermodels.training.export import export
from nermodels.training.loop import Trainer
from nermodels.training.starting import (
    char_vectors,
    char_width,
    known_chars,
    start_from,
    start_with_vectors,
)

#: With fewer records than this, none can be spared for early stopping.
FEWEST_TO_SPLIT = 20
#: With fewer characters than this an epoch has few steps, so there are twice as many epochs.
SMALL_CORPUS = 40_000


def fit_neural(lesson: Lesson, recipe: Recipe) -> NeuralTagger:
    lesson.report(Progress(0, 0))
    torch.manual_seed(lesson.seed)
    if recipe.encoder and lesson.encoder:
        recipe = replace(recipe, encoder=lesson.encoder)
    previous = lesson.warm_start
    if not isinstance(previous, NeuralTagger) or previous.recipe != recipe:
        previous = None
    everything, lesson = lesson.records, _with_dev(lesson)

    encoder = open_encoder(recipe, previous, lesson.report)
    vectors = None if previous else char_vectors(lesson, recipe)
    batch, tags = _characters(lesson.records), TagSet(lesson.labels, recipe.scheme)
    features, columns = Features.learn(lesson, batch)
    vocabularies = Vocabularies.of(batch, columns, known_chars(vectors, previous))
    arrays = vocabularies.arrays(batch, columns)
    del columns
    share = 0.5 if recipe.frozen_layers else 0.0  # of the run's time
    if encoder:
        arrays |= encoder.prepare(batch, part_of(lesson.report, 0, share))

    sizes = Sizes(
        chars=len(vocabularies.chars),
        words=len(vocabularies.words),
        cues=len(vocabularies.cues),
        char_width=char_width(vectors, previous),
        encoded_width=encoder.width if encoder else 0,
        tags=len(tags),
    )
    network = Network(recipe, sizes)
    if previous:
        start_from(network, vocabularies, tags, previous)
    elif vectors:
        start_with_vectors(network, vocabularies.chars, vectors)

    trainer = Trainer(lesson, recipe, network, encoder, batch, arrays)
    encode = encoder.encode if encoder else None
    tagger = NeuralTagger(
        lesson.name, lesson.labels, recipe, features, vocabularies, encode, trainer.score, {}
    )
    usual = recipe.epochs * (2 if len(batch) < SMALL_CORPUS else 1) // (2 if previous else 1)
    trainer.fit(tagger, lesson.epochs or usual, part_of(lesson.report, share, 1))

    example = padded(arrays, np.zeros(2, np.int64), np.full(2, min(len(batch), 3)))
    if encoder:
        example.setdefault("encoded", np.zeros((*example["mask"].shape, encoder.width), np.float16))
    tagger.score = export(network, example)
    tagger.weights = {name: value.numpy() for name, value in network.state_dict().items()}
    tagger.calibrate(lesson.dev)
    if encoder:
        tagger.encode = encoder.finish(tagger.weights)
    if len(everything) > len(lesson.records):  # people expect every term they labelled to count
        features.lexicon, _ = Lexicon.learn(everything, lesson.labels, _characters(everything))
    return tagger


def _characters(records: Sequence[Record]) -> Characters:
    return Characters([record.text for record in records])


def _with_dev(lesson: Lesson) -> Lesson:
    """Set aside a tenth by a hash of the text, so that no warm start has been trained on it."""
    if lesson.dev or len(lesson.records) < FEWEST_TO_SPLIT:
        return lesson
    train: list[Record] = []
    dev: list[Record] = []
    for record in lesson.records:
        aside = zlib.crc32(record.text.encode("utf-8", "surrogatepass")) % 10 == 3
        (dev if aside else train).append(record)
    return replace(lesson, records=train, dev=dev) if any(r.spans for r in train) else lesson
