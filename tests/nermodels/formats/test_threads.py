import json

import pytest

from nermodels.formats import read_records

ROWS = [("头痛？", "休息", "甲"), ("发热？", "喝水", "乙"), ("头 痛？", "吃药", "丙")]


def turns(path, content):
    path.write_text(content, encoding="utf-8")
    return [
        (r.meta["document"].partition(":")[2], r.text, r.meta.get("doctor"))
        for r in read_records(path)
    ]


def table(rows):
    return "question,answer,doctor\n" + "".join(",".join(row) + "\n" for row in rows)


def lines(rows):
    names = "question", "answer", "doctor"
    return "\n" + "".join(json.dumps(dict(zip(names, row, strict=True))) + "\n" for row in rows)


@pytest.mark.parametrize("write", [table, lines])
def test_rows_of_one_question_are_one_thread_wherever_they_are(tmp_path, write):
    assert turns(tmp_path / "a", write(ROWS)) == [
        ("2", "头痛？", "甲"),
        ("2", "休息", "甲"),
        ("2", "吃药", "丙"),
        ("3", "发热？", "乙"),
        ("3", "喝水", "乙"),
    ]


def test_a_row_that_adds_nothing_is_not_lost(tmp_path):
    rows = [ROWS[0], ROWS[0], ("头痛？", "", "丁")]
    assert [(document, text) for document, text, _ in turns(tmp_path / "a", table(rows))] == [
        ("2", "头痛？"),
        ("2", "休息"),
        ("3", "头痛？"),
        ("3", "休息"),
        ("4", "头痛？"),
    ]


def test_rows_in_different_splits_stay_apart(tmp_path):
    content = "question,answer,split\n头痛？,休息,train\n头痛？,吃药,test\n"
    assert [document for document, _, _ in turns(tmp_path / "a", content)] == ["2", "2", "3", "3"]


def test_a_fixed_prompt_does_not_make_the_file_one_document(tmp_path):
    found = turns(tmp_path / "a", table(("请回答", f"答{n}", "甲") for n in range(450)))
    assert [document for document, text, _ in found if text == "请回答"] == ["2", "202", "402"]
    assert len(found) == 453
