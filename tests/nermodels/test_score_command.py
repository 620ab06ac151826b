import json

import pytest

from nermodels.cli import main


@pytest.fixture
def files(tmp_path):
    gold, predicted = tmp_path / "gold.bio", tmp_path / "predicted.jsonl"
    gold.write_text("头 B-a\n痛 I-a\n\n发 B-a\n热 I-a\n", "utf-8")
    span = {"start": 0, "end": 2, "label": "a", "confidence": 0.9}
    rows = [{"text": "头痛", "spans": [span]}, {"text": "发热", "spans": [], "model": "crf"}]
    predicted.write_text("\n".join(map(json.dumps, rows)), "utf-8")
    return str(gold), str(predicted)


def test_a_tag_file_is_scored_against_predictions(files, capsys):
    assert main(["score", *files, "--json"]) == 0
    overall = json.loads(capsys.readouterr().out)["overall"]
    assert (overall["precision"], overall["recall"]) == (1, 0.5)


def test_swapped_files_are_refused(files, capsys):
    assert main(["score", *reversed(files)]) == 1
    assert "gold file first" in capsys.readouterr().err
