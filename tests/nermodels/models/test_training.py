import shutil
from dataclasses import replace

import numpy as np
import pytest
import torch

import nermodels
from nermodels.markup import Markup
from nermodels.messages import UserError
from nermodels.networks.network import Network, Sizes
from nermodels.records import Record
from nermodels.spans import Span
from nermodels.taggers.decoding import Calibration
from nermodels.taggers.network_inputs import padded
from nermodels.taggers.neural_configs import NEURAL_CONFIGS
from nermodels.taggers.terms import Lexicon
from nermodels.taggers.text_batch import TextBatch
from nermodels.taggers.vocabulary import Vocabulary

trainable = pytest.mark.parametrize("name", ["crf", "bilstm-att-crf"])


def without(label, records, *, unknown):
    return [
        replace(
            record,
            markup=record.markup.without([label]),
            unknown_labels=frozenset([label] if unknown else []),
        )
        for record in records
    ]


@trainable
def test_a_seed_decides_the_model(corpus, name):
    def outcome(seed):
        return list(
            nermodels.train(name, corpus, seed=seed, epochs=1).predict(["近来腰痛发痒，查甘油"])
        )

    assert outcome(1) == outcome(1) != outcome(2)


@pytest.mark.parametrize(("name", "matters"), [("bilstm-att-crf", False), ("bert-softmax", True)])
def test_only_a_fine_tuned_encoder_trains_in_16_bits(corpus, encoder, monkeypatch, name, matters):
    def weights(has_bfloat16):
        monkeypatch.setattr("nermodels.training.loop.has_bfloat16", lambda _: has_bfloat16)
        return nermodels.train(name, corpus[:16], encoder=encoder, epochs=1).weights["out.weight"]

    assert (weights(True) != weights(False)).any() == matters


@trainable
def test_progress_rises_to_one_and_can_cancel(corpus, name):
    seen = []
    nermodels.train(name, corpus, dev=corpus[:5], epochs=2, on_progress=seen.append)
    assert [each.fraction for each in seen] == sorted(each.fraction for each in seen)
    assert [each.epoch for each in seen if each.loss is not None] == [1, 2]
    assert seen[-1].fraction == 1
    assert seen[-1].dev_f1 is not None

    def cancel(progress):
        if progress.fraction > 0:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        nermodels.train(name, corpus, on_progress=cancel)


def test_training_stops_early_and_keeps_the_best_epoch(corpus, monkeypatch):
    curve, transitions = iter([0.1, 0.9, *[0.5] * 8]), []

    def scripted_f1(tagger, dev):
        transitions.append(tagger.weights["transitions"].copy())
        return next(curve)

    monkeypatch.setattr(nermodels.Tagger, "f1", scripted_f1)
    tagger = nermodels.train("bilstm-crf", corpus, dev=corpus * 2, epochs=10)
    assert len(transitions) == 6
    assert np.array_equal(tagger.weights["transitions"], transitions[1])


@pytest.mark.parametrize("name", ["lexicon", "crf", "bilstm-att-crf"])
def test_a_label_added_later_is_not_absent_from_earlier_records(corpus, unseen, name):
    def recall(unknown):
        tagger = nermodels.train(name, without("herb", corpus[25:], unknown=unknown) + corpus[:25])
        hits = [
            span in [each.span for each in tagger.tag(record.text)]
            for record in unseen
            for span in record.spans
            if span.label == "herb"
        ]
        return np.mean(hits)

    assert recall(unknown=True) > 0.7 > 0.5 > recall(unknown=False)


def test_a_warm_start_keeps_what_it_knew_while_labels_grow(corpus, unseen, tmp_path):
    nermodels.train("bilstm-att-crf", without("herb", corpus, unknown=False)).save(tmp_path)

    def first_loss(**options):
        seen = []
        tagger = nermodels.train("bilstm-att-crf", corpus, on_progress=seen.append, **options)
        assert tagger.labels == ("herb", "symptom", "test")
        assert tagger.f1(unseen) > 0.85
        return next(each.loss for each in seen if each.loss is not None)

    assert first_loss(warm_start=nermodels.load(tmp_path)) < 0.8 * first_loss()


def test_a_warm_start_needs_no_second_download(corpus, unseen, encoder, tmp_path):
    folder = str(shutil.copytree(encoder, tmp_path / "encoder"))
    first = nermodels.train("roberta-c", corpus, encoder=folder, epochs=2)
    shutil.rmtree(folder)
    assert nermodels.train("roberta-c", corpus, encoder=folder, warm_start=first).f1(unseen) > 0.85


@trainable
def test_one_record_is_enough(name):
    tagger = nermodels.train(
        name, [Record("痒", Markup([Span(0, 1, "x")])), Record("", Markup()), Record("未标")]
    )
    assert [each.span for each in tagger.tag("痒")] == [Span(0, 1, "x")]


@pytest.mark.parametrize(
    ("name", "records", "options", "message"),
    [
        ("crf", [Record("头痛", Markup()), Record("咳嗽")], {}, "nothing to learn"),
        ("crf", [Record("头痛", Markup([Span(0, 9, "x")]))], {}, "Record 1"),
        ("crf", [Record("头痛", Markup(categories=frozenset({"x"})))], {}, "nothing to learn"),
        ("gpt", None, {}, "no model called"),
        ("lstm-med", None, {}, "needs character vectors"),
    ],
)
def test_what_cannot_be_trained_says_why(corpus, name, records, options, message):
    with pytest.raises(UserError, match=message):
        nermodels.train(name, records or corpus, **options)


def test_of_nested_spans_the_outer_is_learnt():
    outer = Span(0, 2, "symptom", frozenset({"status=absent"}))
    tagger = nermodels.train("crf", [Record("头痛三天", Markup([Span(0, 1, "part"), outer]))] * 5)
    assert [each.span for each in tagger.tag("头痛三天")] == [outer.bare()]


@pytest.mark.parametrize("name", list(NEURAL_CONFIGS))
def test_padding_reaches_no_part_of_any_variant(name):
    torch.manual_seed(0)
    network = Network(NEURAL_CONFIGS[name], Sizes(9, 9, 9, 8, 8, 5)).eval()
    for parameter in network.parameters():  # some start at zero, which would hide a leak
        torch.nn.init.normal_(parameter, std=0.2)
    random = np.random.default_rng(0)
    arrays = {"chars": random.integers(0, 9, 12), "cues": random.integers(0, 9, (12, 3))}
    arrays |= {"words": arrays["chars"], "word_numbers": np.arange(12) // 2}
    if NEURAL_CONFIGS[name].encoder:
        arrays["encoded"] = random.normal(size=(12, 8))

    def scores(*lengths):
        inputs = padded(arrays, np.zeros(len(lengths), int), np.array(lengths))
        return network({key: torch.from_numpy(value) for key, value in inputs.items()})[0, :3]

    assert torch.allclose(scores(3), scores(3, 12), atol=1e-5)


def test_a_training_sentence_never_sees_its_own_labels_in_the_lexicon():
    records = [
        Record(text, Markup([Span(0, 2, "x")])) for text in ("头痛啊", "头痛吗", "咳嗽呢", "咳嗽呢")
    ]
    _, evidence = Lexicon.learn(records, ["x"], TextBatch([each.text for each in records]))
    assert evidence.matches.start.tolist() == [0, 3]
    assert evidence.labelled.tolist() == [1, 1]


def test_calibration_corrects_overconfidence():
    random = np.random.default_rng(0)
    odds = random.normal(0, 3, 5_000)
    correct = random.random(5_000) < 1 / (1 + np.exp(-0.5 * odds + 0.4))
    fitted = Calibration().fitted(1 / (1 + np.exp(-odds)), correct)
    assert fitted == pytest.approx((0.5, -0.4), abs=0.08)


def test_the_vocabulary_is_exact_despite_collisions():
    keys = np.random.default_rng(0).integers(-(2**63), 2**63 - 1, 20_000)
    assert Vocabulary(keys[:10_000]).rows(keys).tolist() == [*range(1, 10_001), *[0] * 10_000]
