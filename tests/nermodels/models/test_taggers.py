"""What every model promises."""

import json
import subprocess
import sys
from itertools import count, pairwise

import pytest

import nermodels
from nermodels.markup import Markup
from nermodels.messages import UserError
from nermodels.records import Record
from nermodels.spans import Span

# Between them these use every part.
NAMES = ["lexicon", "crf", "bilstm-att-crf", "roberta-c", "lstm-att-med-c", "bert-bilstm"]
each_model = pytest.mark.parametrize("name", NAMES)


def found(tagger, text):
    return [(text[each.start : each.end], each.label) for each in tagger.tag(text)]


@each_model
def test_learns(trained, unseen, name):
    assert trained(name).f1(unseen) > 0.85


@pytest.mark.parametrize("name", NAMES[:4])
@pytest.mark.parametrize("before", ["😀𬌗", "👨‍👩‍👧", "\r\n\t　", "İß㎎…瘰疬3.5%", "\0\ud800"])
def test_offsets_survive_any_character(trained, name, before):
    spans = found(trained(name), before + "。第一诊：近来头痛咳嗽，做了ｃｔ。")
    assert spans[-3:] == [("头痛", "symptom"), ("咳嗽", "symptom"), ("ｃｔ", "test")]


@pytest.mark.parametrize("name", NAMES[:4])
@pytest.mark.parametrize("sentence", ["第一诊：患者胸闷气短三天。", "患者胸闷气短三天"])
def test_long_text_is_tagged_to_its_end(trained, name, sentence):
    assert found(trained(name), sentence * 450).count(("胸闷气短", "symptom")) == 450


@each_model
def test_a_prediction_does_not_depend_on_its_batch(trained, unseen, name):
    texts = [record.text for record in unseen] + ["", " ", "头", "痛", "患者头痛三天" * 40]
    tagger = trained(name)
    together = list(tagger.predict(texts))
    for text, prediction in zip(texts, together, strict=True):
        alone = tagger.tag(text)
        assert [each.span for each in alone] == [each.span for each in prediction.spans]
        for one, other in zip(alone, prediction.spans, strict=True):
            assert one.confidence == pytest.approx(other.confidence, abs=0.0011)
            assert 0 < one.confidence <= 1
        assert all(a.end <= b.start for a, b in pairwise(alone))
        assert 0 <= prediction.uncertainty <= len(text)


@pytest.mark.parametrize("name", [*NAMES, "ensemble"])
def test_a_saved_model_tags_the_same(trained, unseen, tmp_path, name):
    texts = [record.text for record in unseen]
    trained(name).save(tmp_path / "模型")
    loaded = nermodels.load(tmp_path / "模型")
    assert (loaded.name, loaded.labels) == (name, ("herb", "symptom", "test"))
    assert list(loaded.predict(texts)) == list(trained(name).predict(texts))
    assert loaded.f1(unseen) > 0.85


def test_loading_and_tagging_import_no_training_library(trained, tmp_path, pytestconfig):
    trained("ensemble").save(tmp_path)
    code = (
        "import sys, nermodels; nermodels.load(sys.argv[1]).tag('a');"
        "print({'torch', 'transformers', 'scipy'} & set(sys.modules))"
    )
    command = [sys.executable, "-c", code, tmp_path]
    assert subprocess.check_output(command, cwd=pytestconfig.rootpath).strip() == b"set()"


def test_predict_streams(trained):
    read = count()
    next(trained("crf").predict("患者头痛三天" for _ in read))
    assert next(read) < 10_000


@pytest.mark.parametrize("name", ["lexicon", "crf"])
def test_english_words_are_matched_whole(name):
    records = [
        Record(f"{who} has a cold", Markup([Span(10, 14, "disease")])) for who in ("Ann", "Bob")
    ]
    tagger = nermodels.train(name, records * 3)
    assert found(tagger, "Eve has a Cold") == [("Cold", "disease")]
    assert found(tagger, "They scolded her") == []


def test_a_newer_format_is_refused(trained, tmp_path):
    trained("crf").save(tmp_path)
    (tmp_path / "model.json").write_text(json.dumps({"format": 99}))
    with pytest.raises(UserError, match="newer version"):
        nermodels.load(tmp_path)


@pytest.mark.parametrize("file", ["model.json", "features.json", "weights.safetensors"])
def test_a_damaged_or_missing_file_is_named(trained, tmp_path, file):
    trained("crf").save(tmp_path)
    (tmp_path / file).write_bytes((tmp_path / file).read_bytes()[:-1] + b"x")
    with pytest.raises(UserError, match=file):
        nermodels.load(tmp_path)
    (tmp_path / file).unlink()
    with pytest.raises(UserError, match=file):
        nermodels.load(tmp_path)


def test_saving_replaces_a_model_and_nothing_else(trained, encoder, tmp_path):
    trained("crf").save(tmp_path)
    trained("lexicon").save(tmp_path)
    assert nermodels.load(tmp_path).name == "lexicon"
    with pytest.raises(UserError, match="Choose a new folder"):
        trained("roberta-c").save(encoder)


@pytest.mark.parametrize("name", ["lexicon", "crf", "ensemble"])
def test_renamed_labels_change_nothing_else_and_are_saved(trained, unseen, tmp_path, name):
    trained(name).save(tmp_path)
    renamed, names = nermodels.load(tmp_path), {"herb": "symptom", "symptom": "症状"}
    renamed.rename(names)
    renamed.save(tmp_path)
    loaded = nermodels.load(tmp_path)
    assert loaded.labels == ("symptom", "症状")
    for record in unseen:
        kept = (span for span in trained(name).tag(record.text) if span.label != "test")
        assert loaded.tag(record.text) == [span._replace(label=names[span.label]) for span in kept]
