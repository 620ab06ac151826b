"""A released commit's saved models load, and predict as they did."""

import json

import pytest

import nermodels


@pytest.mark.parametrize("name", ["crf", "bilstm-att-crf", "roberta-c"])
def test_a_saved_model_predicts_the_same(released, name):
    folder = released.folder / "models"
    expected = json.loads((folder / "predictions.json").read_text(encoding="utf-8"))[name]
    assert sum(map(len, expected.values())) > 50
    tagger = nermodels.load(folder / name)
    for text, spans in expected.items():
        found = [[each.start, each.end, each.label, each.confidence] for each in tagger.tag(text)]
        # Processors round differently, most of all in an encoder's 8 bits.
        assert found == [pytest.approx(span, abs=0.02) for span in spans], text
