import io
import json

import pytest

from nermodels.formats import write_records
from nermodels.markup import Markup
from nermodels.records import Record
from nermodels.spans import Span

TEXT = "😀𬌗面头痛"
REGION = {"start": 3, "end": 5, "text": "头痛", "labels": ["S"]}
UTF16_REGION = REGION | {"start": 5, "end": 7}
SPAN = {"start": 3, "end": 5, "label": "S"}
OFFSETS = {"start_offset": 3, "end_offset": 5, "label": "S"}


def lines(*rows):
    return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)


def task(*annotations, **more):
    return {"data": {"text": TEXT}, "annotations": list(annotations), **more}


def result(region):
    return {"result": [{"type": "labels", "value": region}]}


@pytest.mark.parametrize(
    "pack", [lines, lambda row: json.dumps([row], indent=1), lambda row: json.dumps(row, indent=1)]
)
@pytest.mark.parametrize(
    "row",
    [
        {"text": TEXT, "spans": [SPAN]},
        {"text": TEXT, "spans": [{"start": "3", "end": 5.0, "label": "S"}]},
        {"text": TEXT, "spans": [SPAN], "answer": "accept", "_input_hash": 1, "tokens": []},
        {"text": TEXT, "label": [[3, 5, "S"]]},
        {"text": TEXT, "labels": [[3, 5, "S"]]},
        {"data": TEXT, "label": [[3, 5, "S"]]},
        {"text": TEXT, "entities": [OFFSETS], "relations": []},
        {"text": TEXT, "annotations": [OFFSETS | {"user": 1}]},
        task(result(REGION)),
        task(result(UTF16_REGION)),
        {"note": TEXT, "ner": [REGION], "annotation_id": 1},
        {"text": TEXT, "entities": [{"start_idx": 3, "end_idx": 4, "type": "S", "entity": "头痛"}]},
        {"text": TEXT, "entities": [{"start_idx": 3, "end_idx": 5, "type": "S", "entity": "头痛"}]},
        {"originalText": TEXT, "entities": [{"start_pos": 3, "end_pos": 5, "label_type": "S"}]},
    ],
)
def test_each_tools_row_gives_the_same_span(read, pack, row):
    (record,) = read(pack(row)).records
    assert (record.text, record.spans) == (TEXT, [Span(3, 5, "S")])


@pytest.mark.parametrize(
    "row",
    [
        {"text": TEXT},
        {"text": TEXT, "label": []},
        {"text": TEXT, "spans": [SPAN], "answer": "reject"},
        {"text": TEXT, "spans": [SPAN], "answer": "ignore"},
        task(),
        task(result(REGION) | {"was_cancelled": True}),
    ],
)
def test_unfinished_work_is_not_gold(read, row):
    assert read(lines(row)).entities == [None]
    assert read(lines(row), unfinished_as_labelled=True).entities != [None]


@pytest.mark.parametrize("row", [{"text": TEXT, "spans": []}, task({"result": []})])
def test_labelled_as_empty_stays_so(read, row):
    assert read(lines(row)).entities == [[]]


def test_an_empty_cmeee_row_is_finished(read):
    entity = {"start_idx": 0, "end_idx": 0, "type": "S"}
    content = lines({"text": "好", "entities": []}, {"text": "痛", "entities": [entity]})
    assert read(content).entities == [[], [("痛", "S")]]


@pytest.mark.parametrize(
    "row",
    [
        {"text": TEXT, "spans": [SPAN], "model": "crf"},
        {"text": TEXT, "spans": [SPAN | {"confidence": 0.5}]},
        task(predictions=[result(REGION) | {"score": 0.5}]),
    ],
)
def test_predictions_are_suggestions(read, row):
    (record,) = read(lines(row)).records
    assert record.spans is None
    assert [each.span for each in record.suggestions] == [Span(3, 5, "S")]


def test_each_person_in_a_row_gets_a_record(read):
    doccano = {"text": TEXT, "annotations": [OFFSETS | {"user": 1}, OFFSETS | {"user": 2}]}
    studio = task(
        result(REGION) | {"completed_by": 3}, {"completed_by": {"email": "a@example.org"}}
    )
    people = [record.annotator for record in read(lines(doccano, studio)).records]
    assert people == ["1", "2", "3", "a@example.org"]


def test_repairs_are_counted_and_located(read):
    spans = [[0, 2, "A"], [1, 5, "B"], [1, 5, "B"], [2, 2, "A"]]
    row = {"text": TEXT, "label": spans, "relations": [{}, {}], "x": [[1]]}
    found = read("\n" + lines(row), layers=set())
    assert found.records[0].spans == [Span(1, 5, "B")]
    ones = dict.fromkeys(["NESTED", "REPEATED_SPAN", "EMPTY_SPAN", "UNREAD_FIELD"], (1, [2]))
    assert found.notes == ones | {"RELATION": (2, [2])}


def test_questions_and_answers(read):
    rows = [{"Question": "头痛？", "answers": ["休息。", {"content": "喝水。"}], "科室": "内科"}]
    found = read(json.dumps({"data": rows}))
    assert found.texts == ["头痛？", "休息。", "喝水。"]
    assert found.records[1].meta == {"科室": "内科", "document": "data:1", "role": "answer"}


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"text": "头痛", "spans": [{"start": 0, "end": 99, "label": "S"}]}', "0–99 lies outside"),
        ('{"text": "头痛", "label": [[-1, 1, "S"]]}', "lies outside"),
        ('{"text": "头痛", "label": [[2, 1, "S"]]}', "ends before it starts"),
        ('{"text": "头痛", "label": [[0.5, 1, "S"]]}', "not a whole number"),
        ('{"text": "头痛", "label": [[true, 1, "S"]]}', "not a whole number"),
        ('{"text": "头痛", "spans": [{"start": 0, "end": 1}]}', "has no label"),
        ('{"text": "头痛", "spans": 3}', '"spans" is missing or is not a list'),
        ('{"text": 3}', '"text" is missing or is not a string'),
        ('{"text": "头\\u0000"}', "null character"),
        ('{"text": "\\ud83d"}', "not valid JSON"),
        ('{"text": "头痛"', "not valid JSON"),
        ('{"remark": "头痛"}', "Choose among: remark"),
        ("3", "Expected a JSON object"),
        ('{"text": "头", "meta": ' + '{"a":' * 40 + "1" + "}" * 41, "nested more than 32"),
        (json.dumps({"text": "a" * 1_000_001}), "the limit is 1,000,000"),
    ],
    ids=lambda value: ascii(value[:50]),
)
def test_a_bad_row_is_refused_by_cause_and_line_or_left_out_on_request(read, refusal, line, cause):
    content = f'{{"text": "好"}}\n{line}\n{{"text": "也好"}}\n'
    message = refusal(content)
    assert "line 2: " in message
    assert cause in message
    rest = read(content, skip_faulty=True)
    assert (rest.texts, rest.notes) == (["好", "也好"], {"FAULTY": (1, [2])})


@pytest.mark.parametrize(
    "first", ['{"text": "好",', "{'text': '好'}", 'text": "好"}', "{not json", "```jsonl"]
)
def test_a_damaged_first_line_is_not_taken_for_prose(refusal, first):
    assert "line 1: This is not valid JSON" in refusal(first + '\n{"text": "好"}\n')


@pytest.mark.parametrize(
    "spans",
    [
        {"label": [[5, 7, "S"]]},
        {"labels": [[5, 7, "S"]]},
        {"entities": [{"id": 1, "start_offset": 5, "end_offset": 7, "label": "S"}]},
    ],
)
def test_doccano_counts_utf16_units(read, spans):
    content = lines({"text": TEXT + "三天了"} | spans)
    found = read(content)
    assert (found.entities, found.notes) == ([[("头痛", "S")]], {"FROM_UTF16": (1, [1])})
    assert read(content, code_points=True).entities == [[("三天", "S")]]


@pytest.mark.parametrize("span", [[5, 7, "S"], {"start": 5, "end": 7, "label": "S"}])
def test_like_rows_that_doccano_never_writes_count_code_points(read, span):
    assert read(lines({"text": TEXT + "三天了", "entities": [span]})).entities == [[("三天", "S")]]


def test_one_offset_inside_an_emoji_shows_how_the_whole_file_counts(read):
    rows = {"text": "😭头痛三天", "label": [[3, 5, "T"]]}, {"text": "😭痛", "label": [[1, 2, "S"]]}
    assert read(lines(*rows)).entities == [[("三天", "T")], [("痛", "S")]]


def test_doccano_is_given_utf16_units_and_no_absent_value(read):
    records = [
        Record("😭𤸷痛", Markup([Span(1, 3, "S")]), 1, "甲", {"a": 1}),
        Record("痛", Markup([Span(0, 1, "S")])),
    ]
    write_records(records, stream := io.BytesIO(), "doccano")
    first, second = map(json.loads, stream.getvalue().splitlines())
    assert first["label"] == [[2, 5, "S"]]
    assert first.keys() == second.keys()
    assert None not in second.values()
    assert read(stream.getvalue()).records == records


@pytest.mark.parametrize("key", ["spans", "entities"])
def test_unknown_fields_of_a_span_are_counted_and_named(read, key):
    span = SPAN | {"text": "头痛", "negated": False, "icd": ["R51"], "note": None}
    found = read(lines({"text": TEXT, key: [span]}))
    assert found.notes == {"SPAN_FIELD": (2, [1])}
    assert "negated, icd" in next(found.report.lines())


@pytest.mark.parametrize("key", ["spans", "entities"])
@pytest.mark.parametrize("quote", ["word", "mention", "entity"])
def test_an_included_end_is_known_by_a_quote_of_any_name(read, key, quote):
    span = {"start": 0, "end": 1, "label": "s", quote: "头痛"}
    assert read(json.dumps({"text": "头痛三天", key: [span]})).entities == [[("头痛", "s")]]


@pytest.mark.parametrize("concept", ["高血压", "原发高血压", "Q95566669"])
def test_the_name_of_a_concept_is_no_quote(read, concept):
    span = {"start": 0, "end": 4, "label": "d", "entity": concept}
    row = {"text": "高血压病十年，考虑原发高血压", "spans": [span]}
    assert read(json.dumps(row)).entities == [[("高血压病", "d")]]
