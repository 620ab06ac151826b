import json

import pytest

from nermodels.spans import Span

QA = {"question": "头痛怎么办", "answer": "建议先休息，必要时服布洛芬。"}


def region(start, end, to_name="text", kind="labels", **more):
    value = {"start": start, "end": end, kind: ["S"], **more}
    return {"to_name": to_name, "type": kind, "value": value}


def task(data, *results):
    return {"data": data, "annotations": [{"result": list(results)}]}


def export(*tasks):
    return json.dumps(tasks, ensure_ascii=False)


@pytest.mark.parametrize(
    "row",
    [
        task(QA, region(0, 2, "question")),
        task(QA | {"text": "别的文字别的文字"}, region(0, 2, "question")),
        task(QA, region(0, 2, "shown", text="头痛")),
        task(QA | {"text": "别的文字别的文字"}, region(0, 2, "text", text="头痛")),
        QA | {"annotation_id": 1, "label": [region(0, 2, text="头痛")["value"]]},
    ],
)
def test_the_labelled_field_is_told_by_its_name_or_the_quotes(read, row):
    result = read(export(row))
    assert (result.texts, result.entities) == (["头痛怎么办"], [[("头痛", "S")]])
    assert result.records[0].meta["answer"] == QA["answer"]


@pytest.mark.parametrize(
    "row", [task(QA, region(0, 2, "shown")), QA | {"label": [region(0, 2)["value"]]}]
)
def test_where_nothing_tells_the_user_chooses(read, refusal, row):
    assert "Choose one (--question): question, answer" in refusal(export(row))
    assert read(export(row), question_columns=["question"]).entities == [[("头痛", "S")]]


def test_two_labelled_fields_are_two_records_of_one_document(read):
    result = read(export(task(QA, region(10, 13, "answer"), region(0, 2, "question"))))
    assert result.entities == [[("头痛", "S")], [("布洛芬", "S")]]
    assert [record.meta for record in result.records] == [{"document": "data:1"}] * 2


def test_no_entity_is_said_of_the_field_that_people_labelled(read):
    result = read(export(task(QA), task(QA, region(0, 2, "question"))))
    assert (result.texts, result.entities) == (["头痛怎么办"] * 2, [[], [("头痛", "S")]])


@pytest.mark.parametrize(
    "address",
    [
        "/data/upload/3/ab12-note.txt",
        "/data/local-files/?d=病历/a 1.txt",
        "s3://bucket/a",
        "https://example.org/notes/1?sig=a",
    ],
)
@pytest.mark.parametrize("results", [[], [region(0, 2)], [region(0, 2, text="头痛")]])
def test_an_address_is_not_a_text(refusal, address, results):
    assert "the address of a file" in refusal(export(task({"text": address}, *results)))


@pytest.mark.parametrize("flag", ["skipped", "was_cancelled"])
@pytest.mark.parametrize("key", ["annotations", "completions"])
def test_a_skipped_task_is_not_labelled(read, key, flag):
    assert read(export({"data": {"text": "头痛"}, key: [{flag: True, "result": []}]})).entities == [
        None
    ]


@pytest.mark.parametrize(
    ("result", "name"),
    [
        (region("/p[1]", "/p[1]", kind="hypertextlabels", startOffset=0), "hypertextlabels"),
        (region("0", "0", kind="paragraphlabels", startOffset=0), "paragraphlabels"),
        (region(0, 2, kind="taxonomy"), "taxonomy"),
        (region("/p[1]", "/p[1]", startOffset=0), "HTML"),
    ],
)
def test_other_regions_are_not_taken_for_no_entity(refusal, result, name):
    assert f"Its regions ({name})" in refusal(export(task({"text": "<p>头痛</p>"}, result)))


def test_a_note_about_a_span_is_only_left_out(read):
    result = read(export(task({"text": "头痛"}, region(0, 2), region(0, 2, kind="textarea"))))
    assert (result.entities, list(result.notes)) == ([[("头痛", "S")]], ["OTHER_ANNOTATION"])


def test_without_categories_classifying_a_text_does_not_say_that_it_has_no_entity(read):
    classified = task({"text": "头痛"}, {"type": "choices", "value": {"choices": ["内科"]}})
    assert read(export(classified), layers=set()).entities == [None]
    spanned = task({"text": "痛"}, region(0, 1))
    assert read(export(classified, spanned), layers=set()).entities[0] == []


def test_offsets_that_count_a_windows_line_break_as_one(read):
    row = task({"text": "主诉：\r\n三天前\r\n头痛伴发热。"}, region(8, 10, text="头痛"))
    assert read(export(row)).records[0].spans == [Span(10, 12, "S")]
