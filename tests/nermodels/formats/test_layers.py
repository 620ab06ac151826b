"""Each writer either writes a layer of markup or reports what it left out."""

import codecs
import csv
import io
import json
import zipfile

import pytest
from openpyxl import load_workbook

from nermodels.formats import WRITERS, Report, WriteOptions, write_records
from nermodels.formats.flattening import flatten_records
from nermodels.formats.writing import part_entries
from nermodels.formats.zips import zip_stream
from nermodels.layers import Layer
from nermodels.markup import Markup, Relation
from nermodels.records import Record
from nermodels.spans import Span, Suggestion

TEXT = "无肺炎，服布洛芬"
PLAIN = Record(TEXT, Markup([Span(1, 3, "disease"), Span(5, 8, "drug")]))
LAYERED = Record(
    TEXT,
    Markup(
        [
            Span(5, 8, "drug"),
            Span(1, 3, "disease", frozenset({"status=absent"}), frozenset({"J18.9", "J18"})),
            Span(1, 2, "body", frozenset({"side=left"})),
        ],
        [Relation(0, 1, "treats"), Relation(1, 2, "site")],
        frozenset({"治疗方案"}),
    ),
)
ALL_LOST = {
    "NESTED_UNWRITTEN": 1,
    "ATTRIBUTES_UNWRITTEN": 2,
    "CODES_UNWRITTEN": 2,
    "RELATIONS_UNWRITTEN": 2,
    "CATEGORIES_UNWRITTEN": 1,
}
FLAT_FORMATS = ["bio", "bmes", "bioes", "conll"]


def written(records, format_name, **options):
    report = write_records(records, stream := io.BytesIO(), format_name, WriteOptions(**options))
    if WRITERS[format_name].extension == "xlsx":
        return list(load_workbook(stream).active.values), report
    return stream.getvalue(), report


def counts(report):
    return {kind.name: count for kind, count in report.counts.items()}


def places(report):
    return {report.first_places(kind) for kind in report.counts}


def test_jsonl_holds_every_layer():
    content, report = written([LAYERED], "jsonl")
    assert not report.counts
    assert json.loads(content) == {
        "text": TEXT,
        "spans": [
            {"start": 1, "end": 2, "label": "body", "attributes": {"side": "left"}},
            {
                "start": 1,
                "end": 3,
                "label": "disease",
                "attributes": {"status": "absent"},
                "codes": ["J18", "J18.9"],
            },
            {"start": 5, "end": 8, "label": "drug"},
        ],
        "relations": [
            {"head": 1, "tail": 0, "label": "site"},
            {"head": 2, "tail": 1, "label": "treats"},
        ],
        "categories": ["治疗方案"],
    }


@pytest.mark.parametrize(
    ("labels", "attributes"),
    [
        ({"severe"}, {"severe": True}),
        ({"grade=>=3"}, {"grade": ">=3"}),
        ({"status=history", "status=absent"}, {"status": ["absent", "history"]}),
    ],
)
def test_jsonl_loses_no_value_of_an_attribute(labels, attributes):
    content, _ = written([Record("痛", Markup([Span(0, 1, "S", frozenset(labels))]))], "jsonl")
    assert json.loads(content)["spans"][0]["attributes"] == attributes


@pytest.mark.parametrize("format_name", FLAT_FORMATS)
def test_tag_formats_write_the_outer_spans_and_report_the_rest(format_name):
    content, report = written([PLAIN, LAYERED], format_name)
    assert content == written([PLAIN, PLAIN], format_name)[0]
    assert counts(report) == ALL_LOST
    assert places(report) == {("record 2", "第 2 条")}


@pytest.mark.parametrize("format_name", FLAT_FORMATS)
@pytest.mark.parametrize(
    ("markup", "lost"),
    [
        (Markup([Span(0, 2, "A"), Span(1, 3, "B")]), "NESTED_UNWRITTEN"),
        (Markup([Span(0, 2, "A"), Span(0, 2, "B")]), "NESTED_UNWRITTEN"),
        (Markup([Span(0, 2, "A", frozenset({"a=b"}))]), "ATTRIBUTES_UNWRITTEN"),
        (Markup([Span(0, 2, "A", codes=frozenset({"R51"}))]), "CODES_UNWRITTEN"),
        (Markup([Span(0, 1, "A"), Span(1, 2, "B")], [Relation(0, 1, "r")]), "RELATIONS_UNWRITTEN"),
        (Markup([Span(0, 2, "A")], categories=frozenset({"c"})), "CATEGORIES_UNWRITTEN"),
    ],
)
def test_each_layer_is_reported_when_it_is_the_only_one(format_name, markup, lost):
    assert counts(written([Record(TEXT, markup)], format_name)[1]) == {lost: 1}


@pytest.mark.parametrize("format_name", FLAT_FORMATS)
def test_the_parts_of_a_split_are_flattened_and_named_in_the_report(format_name):
    report = Report()
    entries = part_entries([("train", [PLAIN]), ("test", [LAYERED])], format_name, report)
    assert zipfile.ZipFile(io.BytesIO(b"".join(zip_stream(entries)))).testzip() is None
    assert counts(report) == ALL_LOST
    assert places(report) == {("test, record 1", "test 第 1 条")}


def test_what_goes_with_a_nested_span_is_reported_though_its_layer_is_held():
    report = Report()
    (flat,) = flatten_records([LAYERED], set(Layer) - {Layer.NESTING}, report)
    assert [span.label for span in flat.markup.spans] == ["disease", "drug"]
    assert flat.markup.relations == (Relation(1, 0, "treats"),)
    assert counts(report) == {
        "NESTED_UNWRITTEN": 1,
        "ATTRIBUTES_UNWRITTEN": 1,
        "RELATIONS_UNWRITTEN": 1,
    }
    assert len(LAYERED.markup.spans) == 3


def test_reading_no_layer_keeps_the_outer_spans_and_reports_the_rest(read):
    found = read(written([LAYERED], "jsonl")[0], layers=set())
    assert found.records[0].markup == PLAIN.markup
    assert found.notes == {
        "NESTED": (1, [1]),
        "ATTRIBUTES_LEFT_OUT": (2, [1]),
        "CODES_LEFT_OUT": (2, [1]),
        "RELATIONS_LEFT_OUT": (2, [1]),
        "CATEGORIES_LEFT_OUT": (1, [1]),
    }


@pytest.mark.parametrize("labels", ["AB", "BA"])
def test_of_two_labels_on_one_extent_a_reader_keeps_the_files_first(read, labels):
    spans = [{"start": 0, "end": 1, "label": label} for label in labels]
    found = read(json.dumps({"text": "痛", "spans": spans}), layers=set())
    assert found.entities == [[("痛", labels[0])]]


@pytest.mark.parametrize(
    ("format_name", "lost"),
    [
        ("label-studio", []),
        ("brat", ["CATEGORIES"]),
        ("doccano", ["ATTRIBUTES", "CODES"]),
        ("yedda", ["ATTRIBUTES", "CODES", "RELATIONS", "CATEGORIES"]),
        ("cmeee", ["ATTRIBUTES", "CODES", "RELATIONS", "CATEGORIES"]),
        ("entities", ["RELATIONS", "CATEGORIES"]),
        ("relations", ["CATEGORIES"]),
        ("relations-csv", ["CATEGORIES"]),
    ],
)
def test_each_other_format_reports_just_what_it_cannot_hold(format_name, lost):
    report = written([PLAIN, LAYERED], format_name)[1]
    assert counts(report) == {f"{name}_UNWRITTEN": ALL_LOST[f"{name}_UNWRITTEN"] for name in lost}


def test_an_inner_label_can_be_chosen_for_tags():
    content, report = written([LAYERED], "bio", labels={"body"})
    assert content.decode().split()[1::2] == ["O", "B-body", *"OOOOOO"]
    assert counts(report) == {
        "LABELS_UNWRITTEN": 2,
        "ATTRIBUTES_UNWRITTEN": 1,
        "CATEGORIES_UNWRITTEN": 1,
    }


def test_chosen_labels_apply_to_suggestions():
    record = Record(TEXT, suggestions=[Suggestion(1, 3, "disease"), Suggestion(5, 8, "drug")])
    content, report = written([record], "jsonl", labels={"drug"})
    assert [span["label"] for span in json.loads(content)["spans"]] == ["drug"]
    assert counts(report) == {"LABELS_UNWRITTEN": 1}


def test_yedda_nests_marks_and_leaves_out_one_that_crosses():
    spans = [Span(0, 3, "A"), Span(0, 1, "B"), Span(0, 1, "C"), Span(2, 4, "D"), Span(3, 4, "E")]
    content, report = written([Record("左肺炎重", Markup(spans))], "yedda")
    assert content.decode() == "[@[@[@左#C*]#B*]肺炎#A*][@重#E*]\n"
    assert counts(report) == {"CROSSING_UNWRITTEN": 1}


def test_yedda_nests_no_deeper_than_it_reads(read):
    record = Record("痛" * 40, Markup([Span(0, end, "S") for end in range(1, 41)]))
    content, report = written([record], "yedda")
    assert (len(read(content).records[0].spans), counts(report)) == (32, {"CROSSING_UNWRITTEN": 8})


def test_cmeee_includes_the_end_and_says_when_it_cannot_show_that_a_file_is_labelled():
    content, report = written([Record("好", Markup()), PLAIN, Record("咳")], "cmeee")
    empty, plain, unlabelled = json.loads(content)
    assert (empty, unlabelled) == ({"text": "好", "entities": []}, {"text": "咳"})
    assert plain["entities"][0] == {
        "start_idx": 1,
        "end_idx": 2,
        "type": "disease",
        "entity": "肺炎",
    }
    assert not report.counts
    assert counts(written([Record("好", Markup())], "cmeee")[1]) == {"READS_BACK_OTHERWISE": 1}


def test_cmeee_whose_first_entity_comes_late(read):
    content, _ = written([Record("好" * 100, Markup())] * 1000 + [PLAIN], "cmeee")
    assert read(content).entities[0] == []


def test_the_entity_table_has_a_column_for_each_attribute_and_for_codes():
    flagged = Record("肺炎", Markup([Span(0, 2, "disease", frozenset({"severe"}))]))
    assert written([LAYERED, flagged, flagged], "entities")[0] == [
        (
            "实体 Entity",
            "标签 Label",
            "severe",
            "side",
            "status",
            "编码 Codes",
            "次数 Count",
            "例句 Example",
        ),
        ("肺炎", "disease", "✓", None, None, None, 2, "肺炎"),
        ("肺", "body", None, "left", None, None, 1, TEXT),
        ("肺炎", "disease", None, None, "absent", "J18; J18.9", 1, TEXT),
        ("布洛芬", "drug", None, None, None, None, 1, TEXT),
    ]


def test_the_table_of_triples_is_the_same_in_excel_and_csv():
    records = [PLAIN, Record(TEXT, LAYERED.markup, "q7", "甲", {"document": 3})]
    content = written(records, "relations-csv")[0]
    assert content.startswith(codecs.BOM_UTF8)
    rows = list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))
    assert rows[1] == {
        "head": "布洛芬",
        "head_label": "drug",
        "relation": "treats",
        "tail": "肺炎",
        "tail_label": "disease",
        "head_attributes": "",
        "head_codes": "",
        "tail_attributes": "status=absent",
        "tail_codes": "J18; J18.9",
        "sentence": TEXT,
        "record": "2",
        "id": "q7",
        "document": "3",
        "annotator": "甲",
        "head_start": "5",
        "head_end": "8",
        "tail_start": "1",
        "tail_end": "3",
    }
    cells = [["" if c is None else str(c) for c in row] for row in written(records, "relations")[0]]
    assert cells[1:] == [list(row.values()) for row in rows]


def related(text, head, tail):
    return Record(text, Markup([Span(*head, "A"), Span(*tail, "B")], [Relation(0, 1, "r")]))


def test_formulas_in_triples_stay_text():
    record = related("=1+1 +++\\", (0, 4), (5, 8))
    content, report = written([record], "relations-csv")
    (row,) = csv.DictReader(io.StringIO(content.decode("utf-8-sig")))
    assert (row["head"], row["tail"], row["sentence"]) == ("'=1+1", "'+++", "'=1+1 +++\\ ")
    assert counts(report) == {"CHANGED_CELL": 1}
    write_records([record], stream := io.BytesIO(), "relations")
    cell = load_workbook(stream).active["A2"]
    assert (cell.value, cell.data_type) == ("=1+1", "s")


def test_a_triple_of_a_long_text_has_the_words_around_its_spans():
    record = related("头" + "。" * 5000 + "痛", (0, 1), (5001, 5002))
    assert written([record], "relations")[0][1][9] == f"头{'。' * 200} … {'。' * 200}痛"


def test_rows_past_the_end_of_a_sheet_go_on_in_the_next(monkeypatch):
    monkeypatch.setattr("nermodels.formats.sheets._ROWS_IN_A_SHEET", 2)
    write_records([LAYERED], stream := io.BytesIO(), "entities")
    assert [sheet.max_row for sheet in load_workbook(stream)] == [3, 2]
