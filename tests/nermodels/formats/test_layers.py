"""Each writer either writes a layer of markup or reports what it left out."""

import io
import json
import zipfile

import pytest
from openpyxl import load_workbook

from nermodels.formats import WRITERS, Report, write_records
from nermodels.formats.flattening import flatten_records
from nermodels.formats.writing import part_entries
from nermodels.formats.zips import zip_stream
from nermodels.layers import Layer
from nermodels.markup import Markup, Relation
from nermodels.records import Record
from nermodels.spans import Span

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
FLAT_FORMATS = [name for name in WRITERS if name != "jsonl"]


def written(records, format_name):
    report = write_records(records, stream := io.BytesIO(), format_name)
    if format_name == "entities":  # a workbook's bytes hold the time at which it was saved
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
def test_other_formats_write_the_outer_spans_and_report_the_rest(format_name):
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


def test_reading_our_layers_keeps_the_outer_spans_and_reports_the_rest(read):
    found = read(written([LAYERED], "jsonl")[0])
    assert found.records[0].markup == PLAIN.markup
    assert found.notes == {"UNREAD_FIELD": (1, [1]), "SPAN_FIELD": (3, [1, 1]), "NESTED": (1, [1])}


@pytest.mark.parametrize("labels", ["AB", "BA"])
def test_of_two_labels_on_one_extent_a_reader_keeps_the_files_first(read, labels):
    spans = [{"start": 0, "end": 1, "label": label} for label in labels]
    assert read(json.dumps({"text": "痛", "spans": spans})).entities == [[("痛", labels[0])]]
