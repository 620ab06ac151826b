"""Training a neural model, from records to a tagger that no longer needs torch."""

import zlib
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import torch

from nermodels.networks.network import Network, Sizes
from nermodels.records import Record
from nermodels.taggers.features import Features
from nermodels.taggers.network_inputs import Vocabularies, padded
from nermodels.taggers.neural import NeuralTagger
from nermodels.taggers.neural_configs import NEURAL_CONFIGS
from nermodels.taggers.tagset import TagSet
from nermodels.taggers.terms import Lexicon
from nermodels.taggers.text_batch import TextBatch
from nermodels.training.encoders import open_encoder
from nermodels.training.initial_weights import (
    char_vectors,
    char_width,
    copy_char_vectors,
    copy_previous_weights,
    known_chars,
)
from nermodels.training.loop import Trainer
from nermodels.training.onnx_export import export_to_onnx
from nermodels.training.progress import Progress, report_stage
from nermodels.training.run import TrainingRun

#: With fewer records than this, none can be spared for early stopping.
FEWEST_TO_SPLIT = 20
#: With fewer characters than this an epoch has few steps, so there are twice as many epochs.
SMALL_CORPUS = 40_000


def fit_neural(run: TrainingRun) -> NeuralTagger:
    config = NEURAL_CONFIGS[run.name]
    run.report(Progress(0, 0))
    torch.manual_seed(run.seed)
    if config.encoder and run.encoder:
        config = replace(config, encoder=run.encoder)
    previous = run.warm_start
    if not isinstance(previous, NeuralTagger) or previous.config != config:
        previous = None
    all_records, run = run.records, _with_dev(run)

    encoder = open_encoder(config, previous, run.report)
    vectors = None if previous else char_vectors(run, config)
    batch, tags = _text_batch(run.records), TagSet(run.labels, config.scheme)
    features, columns = Features.learn(run.records, run.labels, run.terms, batch)
    vocabularies = Vocabularies.of(batch, columns, known_chars(vectors, previous))
    arrays = vocabularies.arrays(batch, columns)
    del columns
    encoding_share = 0.5 if config.frozen_layers else 0.0  # of the run's time
    if encoder:
        arrays |= encoder.prepare(batch, report_stage(run.report, 0, encoding_share))

    sizes = Sizes(
        chars=len(vocabularies.chars),
        words=len(vocabularies.words),
        cues=len(vocabularies.cues),
        char_width=char_width(vectors, previous),
        encoded_width=encoder.width if encoder else 0,
        tags=len(tags),
    )
    network = Network(config, sizes)
    if previous:
        copy_previous_weights(network, vocabularies, tags, previous)
    elif vectors:
        copy_char_vectors(network, vocabularies.chars, vectors)

    trainer = Trainer(run, config, network, encoder, batch, arrays)
    encode = encoder.encode if encoder else None
    tagger = NeuralTagger(
        run.name, run.labels, config, features, vocabularies, encode, trainer.score, {}
    )
    default_epochs = (
        config.epochs * (2 if len(batch) < SMALL_CORPUS else 1) // (2 if previous else 1)
    )
    trainer.fit(tagger, run.epochs or default_epochs, report_stage(run.report, encoding_share, 1))

    example = padded(arrays, np.zeros(2, np.int64), np.full(2, min(len(batch), 3)))
    if encoder:
        example.setdefault("encoded", np.zeros((*example["mask"].shape, encoder.width), np.float16))
    tagger.score = export_to_onnx(network, example)
    tagger.weights = {name: value.numpy() for name, value in network.state_dict().items()}
    tagger.calibrate(run.dev)
    if encoder:
        tagger.encode = encoder.finish(tagger.weights)
    # People expect every term that they labelled to count, those set aside for dev included.
    if len(all_records) > len(run.records):
        features.lexicon, _ = Lexicon.learn(all_records, run.labels, _text_batch(all_records))
    return tagger


def _text_batch(records: Sequence[Record]) -> TextBatch:
    return TextBatch([record.text for record in records])


def _with_dev(run: TrainingRun) -> TrainingRun:
    """Without a dev set, set aside a tenth of the records as one.

    They are chosen by a hash of the text, so that the model of a warm start never trained on them.
    """
    if run.dev or len(run.records) < FEWEST_TO_SPLIT:
        return run
    train: list[Record] = []
    dev: list[Record] = []
    for record in run.records:
        aside = zlib.crc32(record.text.encode("utf-8", "surrogatepass")) % 10 == 3
        (dev if aside else train).append(record)
    return replace(run, records=train, dev=dev) if any(r.spans for r in train) else run
