import json

import numpy as np
import pytest

from nermodels.cli import main
from nermodels.formats import write_records
from nermodels.messages import UserError
from nermodels.vectors import read_vectors


@pytest.fixture
def run(corpus, unseen, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for name, records in (("train.jsonl", corpus), ("other.jsonl", unseen)):
        with (tmp_path / name).open("wb") as stream:
            write_records(records, stream, "jsonl")

    def run(command, *, status=0):
        assert main(command.split()) == status
        return capsys.readouterr()

    return run


def test_train_predict_and_score(run, tmp_path):
    (tmp_path / "terms.txt").write_text("黄芪\t12\r\n当归\r\n", encoding="gbk")
    trained = run("train --model crf --train train.jsonl --dev other.jsonl --terms terms.txt -o m")
    assert (trained.out, "Dev F1" in trained.err) == ("", True)
    assert json.loads((tmp_path / "m/features.json").read_bytes())["terms"] == ["当归", "黄芪"]
    run("predict m other.jsonl -o predicted.jsonl")
    assert json.loads(run("score other.jsonl predicted.jsonl --json").out)["overall"]["f1"] > 0.95


def test_predict_writes_a_line_for_each_record(run, trained, tmp_path):
    trained("crf").save("m")
    rows = [{"id": 7, "text": "😀患者头痛三天。", "meta": {"source": "a"}}, {"text": "谢谢医生"}]
    (tmp_path / "in.jsonl").write_text("\n".join(map(json.dumps, rows)))
    first, second = map(json.loads, run("predict m in.jsonl").out.splitlines())
    assert first["spans"][0].pop("confidence") > 0.5
    assert first == rows[0] | {
        "spans": [{"start": 3, "end": 5, "label": "symptom"}],
        "model": "crf",
    }
    assert second == rows[1] | {"spans": [], "model": "crf"}


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("predict . train.jsonl", "not a saved model"),
        ("train --model crf --train train.jsonl -o other.jsonl", "is a file"),
        ("train --model crf --train absent.txt -o m", "no such file"),
        ("train --model lstm-med --train train.jsonl --vectors train.jsonl -o m", "word2vec"),
        ("crossval train.jsonl --model crf --by-source", "two sources"),
    ],
)
def test_mistakes_get_a_message(run, command, message):
    assert message in run(command, status=1).err


def test_crossval_scores_every_record_once(run, corpus):
    report = json.loads(run("crossval train.jsonl --model lexicon --folds 3 --json").out)
    assert len(report["folds"]) == 3
    assert report["pooled"]["records"] + report["left_out"] == len(corpus)
    assert report["mean_f1"] > 0.9
    assert "Mean F1" in run("crossval train.jsonl --model lexicon --folds 3").out


def test_crossval_cannot_remember_its_test_records(run, tmp_path):
    span = {"start": 0, "end": 1, "label": "x"}
    rows = [{"text": chr(0x4E00 + index), "spans": [span]} for index in range(12)]
    (tmp_path / "unique.jsonl").write_text("\n".join(map(json.dumps, rows)))
    assert json.loads(run("crossval unique.jsonl --model lexicon --json").out)["mean_f1"] == 0


def test_each_file_is_a_source(run):
    command = "crossval train.jsonl other.jsonl --model lexicon --by-source"
    pairs = [(t["trained_on"], t["tested_on"]) for t in json.loads(run(f"{command} --json").out)]
    assert pairs == [("train.jsonl", "other.jsonl"), ("other.jsonl", "train.jsonl")]
    assert "tested on" in run(command).out


def test_vectors_are_the_same_as_text_and_binary_and_start_a_model(run, tmp_path):
    run("vectors train.jsonl --width 12 -o v.txt")
    run("vectors train.jsonl --width 12 -o v.bin")
    text, binary = read_vectors(tmp_path / "v.txt"), read_vectors(tmp_path / "v.bin")
    assert "痛" in text.characters
    assert text.characters == binary.characters
    assert np.allclose(text.values, binary.values, atol=1e-5)
    run("train --model lstm-wiki --train train.jsonl --vectors v.bin --epochs 1 -o m")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gbk", "utf-16"])
@pytest.mark.parametrize("header", ["3 2\r\n", ""])
def test_vector_files_as_people_save_them(tmp_path, encoding, header):
    content = header + "咳 1 2 \r\n咳嗽 3 4\r\n嗽 5 6\r\n\r\n"
    (tmp_path / "v.txt").write_bytes(content.encode(encoding))
    characters, values = read_vectors(tmp_path / "v.txt")
    assert dict(zip(characters, values.tolist(), strict=True)) == {"咳": [1, 2], "嗽": [5, 6]}


@pytest.mark.parametrize(
    "content", ["", "3 2\n头 1 2\n", "头 1 2\n痛 1\n", "头 nan 1\n", "头痛 1 2\n"]
)
def test_faulty_vector_files_are_refused(tmp_path, content):
    (tmp_path / "v.txt").write_text(content, encoding="utf-8")
    with pytest.raises(UserError, match=r"v\.txt"):
        read_vectors(tmp_path / "v.txt")
