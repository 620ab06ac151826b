import json

import pytest

from annotator.corpus.models import Sentence
from tests.site.exchange.rows import jsonl

HEADER = "问题,回答,医生\n"
JANUARY = "头痛。怎么办？,休息。喝水。,甲\n发热？,退烧,乙\n头痛。怎么办？,吃药,丙\n"
FEBRUARY = "头痛。怎么办？,就医,丁\n"


def documents(project):
    found = {}
    for sentence in Sentence.objects.of(project).order_by("pk"):
        found.setdefault(sentence.document_id, []).append(sentence.text)
    return ["".join(texts) for texts in found.values()]


@pytest.fixture
def lines(fetch):
    def lines_(*columns):
        rows = map(json.loads, fetch("export", meta=columns).splitlines())
        return [(row["text"], *(row["meta"][name] for name in columns)) for row in rows]

    return lines_


def test_a_question_with_a_row_for_each_answer_is_labelled_once(project, upload, annotator, lines):
    upload({"a.csv": HEADER + JANUARY + JANUARY})
    assert documents(project) == ["头痛。怎么办？休息。喝水。吃药", "发热？退烧"]
    for sentence in Sentence.objects.filter(role="answer"):
        annotator.save(sentence)
    assert lines("医生") == [("休息。", "甲"), ("喝水。", "甲"), ("吃药", "丙"), ("退烧", "乙")]


def test_a_later_crawl_adds_only_its_new_answers_on_their_questions_side(
    project, upload, manager, run_jobs
):
    january = upload({"jan.csv": HEADER + JANUARY}, split="test")
    upload({"jan-feb.csv": HEADER + JANUARY + FEBRUARY})
    expected = ["头痛。怎么办？休息。喝水。吃药", "发热？退烧", "头痛。怎么办？就医"]
    assert documents(project) == expected
    assert set(Sentence.objects.values_list("split", flat=True)) == {"test"}
    for content in (FEBRUARY + JANUARY, "头痛。怎么办？,,\n", "头痛。怎么办？,吃药,丙\n"):
        again = upload({"again.csv": HEADER + content}, preview=True)
        assert again["summary"]["counts"]["sentences"] == 0
    manager.post(f"imports/{january['id']}/undo")
    run_jobs()
    assert documents(project) == expected


def test_rows_that_were_imported_one_by_one_are_known(project, upload):
    for row in JANUARY.splitlines():
        upload({"row.csv": HEADER + row})
    before = documents(project)
    upload({"a.csv": HEADER + JANUARY})
    assert documents(project) == before


def dialogue(*turns):
    return jsonl(
        *(
            {"id": name, "text": text, "spans": [], "meta": {"document": "d", **meta}}
            for name, text, meta in turns
        )
    )


def test_each_line_of_a_document_keeps_its_own_id_and_metadata(project, manager, upload, lines):
    turns = [
        ("t1", "哪里痛？", {"speaker": "医生", "科室": "内科"}),
        ("t2", "头痛", {"speaker": "患者", "年龄": 30}),
        (None, "好的", {}),
    ]
    upload({"a.jsonl": dialogue(*turns)})
    assert len(documents(project)) == 1
    assert lines("id", "speaker", "科室", "年龄") == [
        ("哪里痛？", "t1", "医生", "内科", ""),
        ("头痛", "t2", "患者", "", 30),
        ("好的", "", "", "", ""),
    ]
    assert manager.get("export/options").json()["meta"][2:] == ["speaker", "年龄", "科室"]


def test_a_held_out_line_does_not_follow_its_document_into_training(upload):
    upload({"a": dialogue((1, "甲", {"split": "train"}), (2, "乙", {"split": "test"}))})
    assert dict(Sentence.objects.values_list("text", "split")) == {"甲": "train", "乙": "test"}


@pytest.mark.parametrize("more", ["", FEBRUARY])
def test_after_an_undo_each_line_has_the_remaining_imports_metadata(
    manager, annotator, upload, run_jobs, lines, more
):
    first = upload({"a.csv": HEADER.replace("医生", "姓名") + JANUARY})
    upload({"b.csv": HEADER + JANUARY + more})
    manager.post(f"imports/{first['id']}/undo")
    run_jobs()
    for sentence in Sentence.objects.filter(text__in=["休息。", "吃药"]):
        annotator.save(sentence)
    assert lines("医生", "姓名") == [("休息。", "甲", ""), ("吃药", "丙", "")]
    assert manager.get("export/options").json()["meta"] == ["source", "id", "医生"]


@pytest.mark.django_db(transaction=True)
def test_a_purged_number_does_not_come_back_with_another_imports_lines(
    manager, upload, run_jobs, lines
):
    content = dialogue((1, "哪里痛？", {}), (2, "头痛", {"病案号": 20240517}))
    first, _ = upload({"a": content}), upload({"b": content})
    search = manager.post("string-searches", {"text": "20240517"}).json()
    run_jobs()
    manager.post(f"string-searches/{search['id']}/purge")
    run_jobs()
    manager.post(f"imports/{first['id']}/undo")
    run_jobs()
    assert lines("id", "病案号") == [("哪里痛？", "1", ""), ("头痛", "2", "×" * 8)]
