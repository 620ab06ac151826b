"""Layers in our JSONL, and in the JSON of other tools."""

import io
import json

import pytest

from nermodels.cleaning import clean
from nermodels.formats import Report, WriteOptions, write_records
from nermodels.formats.report import Kind, Place
from nermodels.formats.schema import SchemaLabel
from nermodels.layers import ALL_LAYERS, LabelKind, Layer
from nermodels.markup import Markup, Relation
from nermodels.records import Record
from nermodels.spans import Span
from tests.tool_files import DIAKG, DIAKG_SENTENCE, DOCCANO, MARKUP, PRODIGY, SPANS, TEXT

ROWS = [{"start": span.start, "end": span.end, "label": span.label} for span in SPANS]
OURS = {"text": TEXT, "spans": ROWS, "relations": [{"head": 0, "tail": 1, "label": "treats"}]}
CLASSIFIED = Record("痛", Markup(categories=frozenset({"问"})))


def lines(*rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


def rows_of(records, format_name="jsonl", kinds=None):
    schema = kinds and [SchemaLabel(kind, "x") for kind in kinds]
    write_records(records, stream := io.BytesIO(), format_name, WriteOptions(schema))
    return [json.loads(line) for line in stream.getvalue().splitlines()]


def one_span(**more):
    return lines({"text": TEXT, "spans": [ROWS[0] | more]})


def relations(*triples):
    return [{"head": head, "tail": tail, "label": label} for head, tail, label in triples]


@pytest.mark.parametrize("row", [OURS, PRODIGY, DOCCANO, DIAKG])
def test_nested_spans_and_relations_in_the_files_order(read, row):
    found = read(lines(row))
    assert ([record.markup for record in found.records], found.notes) == ([MARKUP], {})
    flat = read(lines(row), layers=set())
    assert flat.records[0].markup == MARKUP.flat()
    assert flat.notes == {"NESTED": (1, [1]), "RELATIONS_LEFT_OUT": (1, [1])}


def test_positions_may_be_written_as_offsets_may(read):
    row = OURS | {"relations": relations((0.0, "1", "treats"))}
    assert read(lines(row)).records[0].markup == MARKUP


def test_a_relation_follows_its_spans_when_others_are_dropped(read):
    row = OURS | {"spans": ROWS[::-1], "relations": relations((2, 1, "treats"), (0, 1, "site"))}
    found = read(lines(row), layers={Layer.RELATIONS})
    assert found.records[0].markup == MARKUP.flat(keep={Layer.RELATIONS})
    assert found.notes["RELATIONS_LEFT_OUT"] == (1, [1])


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (OURS | {"relations": relations((0, 3, "r"))}, "names span 3, which is missing"),
        (OURS | {"relations": relations((-1, 0, "r"))}, "names span -1, which is missing"),
        ({"text": TEXT, "relations": relations((0, 1, "r"))}, "the record has 0"),
        (DOCCANO | {"entities": DOCCANO["entities"][1:]}, "the span “70”, which is missing"),
        (DOCCANO | {"entities": []}, "the span “70”, which is missing"),
    ],
)
def test_a_relation_to_a_missing_span_is_a_faulty_record(read, refusal, row, cause):
    content = lines(OURS, row)
    assert "line 2" in refusal(content)
    assert cause in refusal(content)
    assert read(content, skip_faulty=True).notes == {"FAULTY": (1, [2])}
    assert len(read(content, layers=set()).records) == 2


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lines(OURS | {"relations": [*OURS["relations"], {"head": 0}]}), "A relation needs"),
        (lines(OURS | {"relations": relations((0, 1, ""))}), "has no label"),
        (lines(OURS | {"relations": relations((0, 1, "长" * 101))}), "at most 100"),
        (lines({"text": TEXT, "categories": list(range(1001))}), "limit is 1,000"),
        (one_span(codes=list(range(51))), "51 codes on a span, and the limit is 50"),
        (one_span(codes=[45.10]), "needs quotation marks"),
        (one_span(codes=["1" * 101]), "A code must be one line"),
        (one_span(attributes={"a": list(range(101))}), "limit is 100"),
    ],
)
def test_faults_and_limits(refusal, content, cause):
    assert cause in refusal(content)


def test_repeats_are_united_and_useless_relations_reported(read):
    spans = [
        ROWS[0] | {"attributes": {"a": "1"}, "codes": ["X"]},
        ROWS[1],
        ROWS[0] | {"attributes": {"b": True}, "codes": ["X", "Y"]},
        {"start": 1, "end": 1, "label": "Empty", "codes": ["Z"]},
    ]
    links = relations((0, 1, "r"), (2, 1, "r"), (0, 2, "r"), (1, 1, "r"), (3, 1, "r"))
    found = read(lines({"text": TEXT, "spans": spans, "relations": links}))
    drug = Span(3, 6, "Drug", frozenset({"a=1", "b"}), frozenset("XY"))
    assert found.records[0].markup == Markup([drug, SPANS[1]], [Relation(0, 1, "r")])
    ones = [
        "REPEATED_SPAN",
        "EMPTY_SPAN",
        "CODES_LEFT_OUT",
        "REPEATED_RELATION",
        "RELATIONS_LEFT_OUT",
    ]
    assert found.notes == dict.fromkeys(ones, (1, [1])) | {"SELF_RELATION": (2, [1])}


@pytest.mark.parametrize(
    ("given", "labels", "notes"),
    [
        ({"severe": True, "negated": False, "a": None, "b": ""}, {"severe"}, []),
        ({"grade": 0, "size": 1.5}, {"grade=0", "size=1.5"}, []),
        ({" status ": ["absent ", "history"]}, {"status=absent", "status=history"}, []),
        ({"grade": ">=3"}, {"grade=>=3"}, []),
        ({"a=b": "c"}, {"a＝b=c"}, ["RENAMED_ATTRIBUTE"]),
        (["negated"], {"negated"}, []),
        ({"a": "b", "more": {"c": 1}, "note": "长" * 200}, {"a=b"}, ["SPAN_FIELD"]),
        ([{"name": "a"}], set(), ["SPAN_FIELD"]),
    ],
)
def test_values_of_attributes(read, given, labels, notes):
    found = read(one_span(attributes=given))
    assert (found.records[0].spans[0].attributes, list(found.notes)) == (labels, notes)


def test_one_code_or_category_needs_no_list(read):
    found = read(lines({"text": TEXT, "spans": [ROWS[0] | {"codes": "R51"}], "categories": "问"}))
    drug = Span(3, 6, "Drug", codes=frozenset({"R51"}))
    assert found.records[0].markup == Markup([drug], categories=frozenset({"问"}))


def test_correcting_offsets_keeps_the_layers(read):
    span = {"start": 2, "end": 4, "label": "S", "text": "头痛", "codes": ["R51"]}
    found = read(lines({"text": "😀头痛", "spans": [span]}))
    assert found.records[0].spans == [Span(1, 3, "S", codes=frozenset({"R51"}))]


@pytest.mark.parametrize(
    "more",
    [
        {"relations": "父子"},
        {"relations": [{"head": "肺炎", "tail": "布洛芬", "label": "r"}]},
        {"relations": [["a", "b"]]},
        {"categories": {"科室": "内科"}},
        {"categories": [{"id": 1}]},
        {"categories": "第一行\n第二行"},
        {"categories": None},
        {"attributes": {"age": 3}},
    ],
)
@pytest.mark.parametrize("spans", [{}, {"spans": []}])
def test_fields_of_another_shape_stay_metadata(read, more, spans):
    (record,) = read(lines({"text": TEXT} | spans | more)).records
    assert (record.markup, record.meta) == (Markup() if spans else None, more)


def test_categories_that_stay_metadata_for_their_length_are_reported(read):
    found = read(lines(OURS | {"categories": ["问", "长" * 101]}))
    assert found.notes == {"UNREAD_FIELD": (1, [1])}


def test_categories_make_a_row_labelled_unless_their_layer_is_left_out(read):
    content = lines({"text": "痛", "categories": []}, {"text": "痛", "categories": ["问"]})
    assert [record.markup for record in read(content).records] == [Markup(), CLASSIFIED.markup]
    without = read(content, layers=ALL_LAYERS - {Layer.CATEGORIES}).records
    assert [(r.markup, r.meta["categories"]) for r in without] == [(None, []), (None, ["问"])]
    assert read(lines({"text": "痛", "categories": []})).entities == [None]


def test_numbers_that_categories_keep_from_being_masked_are_reported():
    record, report = Record("电话13812345678", CLASSIFIED.markup), Report()
    clean(record, Place(), report, html=False, numbers=True)
    assert report.counts == {Kind.UNMASKED: 1}


def test_a_prediction_stays_flat_and_says_so(read):
    spans = [ROWS[0] | {"codes": ["X"]}, *ROWS[1:]]
    found = read(lines(OURS | {"spans": spans, "model": "m", "categories": ["问"]}))
    (record,) = found.records
    assert (record.markup, [each.span for each in record.suggestions]) == (None, SPANS[1::-1])
    assert found.notes == {"SUGGESTED_LAYERS": (3, [1]), "NESTED": (1, [1])}


def test_every_labelled_row_has_the_fields_that_the_corpus_uses():
    empty, unlabelled = Record("好", Markup()), Record("咳")
    assert rows_of([empty, unlabelled, Record(TEXT, MARKUP)])[:2] == [
        {"text": "好", "spans": [], "relations": []},
        {"text": "咳"},
    ]
    assert rows_of([empty, CLASSIFIED]) == [
        {"text": "好", "categories": []},
        {"text": "痛", "categories": ["问"]},
    ]
    assert rows_of([CLASSIFIED], kinds=[LabelKind.SPAN, LabelKind.RELATION]) == [
        {"text": "痛", "spans": [], "relations": [], "categories": ["问"]}
    ]
    assert rows_of([empty], kinds=[LabelKind.CATEGORY]) == [
        {"text": "好", "spans": [], "categories": []}
    ]


@pytest.mark.parametrize(
    "row",
    [
        {"id": 1, "text": "痛", "cats": ["问"], "entities": []},
        {"id": 1, "text": "痛", "label": ["问"], "Comments": []},
        {
            "text": "痛",
            "options": [{"id": "问", "text": "?"}],
            "accept": ["问"],
            "answer": "accept",
        },
        {"text": "痛", "options": [{"id": 0, "text": "问"}], "accept": [0], "answer": "accept"},
        {"text": "痛", "cats": {"问": 1.0, "答": 0.0}, "answer": "accept"},
        {"text": "痛", "label": "问", "_view_id": "classification", "answer": "accept"},
    ],
)
def test_categories_of_doccano_and_prodigy(read, row):
    (record,) = read(lines(row)).records
    assert (record.markup, record.meta) == (CLASSIFIED.markup, {})
    assert read(lines(row), layers=set()).notes["CATEGORIES_LEFT_OUT"] == (1, [1])


@pytest.mark.parametrize("answer", ["reject", "ignore"])
def test_what_prodigys_user_did_not_accept_is_not_labelled(read, answer):
    assert read(lines(PRODIGY | {"accept": ["问"], "answer": answer})).entities == [None]


def test_prodigys_relation_to_a_mere_word_is_reported(read):
    link = PRODIGY["relations"][0] | {"head_span": {"start": 2, "end": 3, "label": None}}
    found = read(lines(PRODIGY | {"relations": [link]}))
    assert (found.records[0].markup, found.notes) == (
        Markup(SPANS),
        {"RELATIONS_LEFT_OUT": (1, [1])},
    )


def test_doccano_counts_utf16_beside_categories(read):
    row = {"text": "😀头痛", "cats": [], "entities": [[2, 4, "S"]]}
    assert read(lines(row)).entities == [[("头痛", "S")]]


@pytest.mark.parametrize("kinds", [None, [LabelKind.RELATION, LabelKind.CATEGORY]])
def test_doccano_gets_one_shape_and_ids_that_never_repeat(kinds):
    plain, related = Record("痛", Markup([Span(0, 1, "S")])), Record(TEXT, MARKUP)
    rows = rows_of([plain, related, CLASSIFIED, related], "doccano", kinds)
    assert all(
        row.keys() == {"id", "text", "entities", "relations", "cats", "annotator", "meta"}
        for row in rows
    )
    assert [span["id"] for row in rows for span in row["entities"]] == [1, 2, 3, 4, 5, 6, 7]
    assert rows[3]["relations"] == [{"id": 2, "from_id": 7, "to_id": 6, "type": "treats"}]


def document(*sentences):
    return json.dumps(
        DIAKG | {"paragraphs": [DIAKG["paragraphs"][0] | {"sentences": sentences}]}, indent=1
    )


def test_diakg_names_each_sentence_and_its_document(read):
    (record,) = read(document(DIAKG_SENTENCE)).records
    assert (record.id, record.meta) == ("9-2-0", {"document": "9"})


def test_diakg_offsets_that_count_from_the_paragraph(read):
    entities = [
        item | {"start_idx": item["start_idx"] + 9, "end_idx": item["end_idx"] + 9}
        for item in DIAKG_SENTENCE["entities"]
    ]
    sentence = DIAKG_SENTENCE | {"start_idx": 9, "entities": entities}
    assert read(document(sentence)).records[0].markup == MARKUP


def test_diakg_relations_that_leave_their_sentence(read, refusal):
    lonely = DIAKG_SENTENCE | {"sentence_id": "1", "entities": DIAKG_SENTENCE["entities"][1:]}
    assert list(read(document(DIAKG_SENTENCE, lonely)).notes) == ["RELATIONS_LEFT_OUT"]
    assert "Sentence 9-2-1: “treats” names the span “T0”" in refusal(document(lonely))
    found = read(document(lonely | {"relations": []}, lonely), skip_faulty=True)
    assert (len(found.records), list(found.notes)) == (1, ["FAULTY"])


def result(name, control, kind, span=None, **value):
    extent = {"start": span.start, "end": span.end} if span else {}
    return {
        "id": name,
        "from_name": control,
        "to_name": "text",
        "type": kind,
        "value": extent | value,
    }


REGIONS = [result(span.label, "ner", "labels", span, labels=[span.label]) for span in SPANS]


def task(*results, key="annotations"):
    return {"data": {"text": TEXT}, key: [{"result": [*results, *REGIONS]}]}


def arrow(**more):
    return {"from_id": "Drug", "to_id": "Disease", "type": "relation"} | more


@pytest.mark.parametrize(
    ("more", "expected"),
    [
        ({"direction": "right", "labels": ["r", "s"]}, [(0, 1, "r"), (0, 1, "s")]),
        ({"direction": "left", "labels": ["r"]}, [(1, 0, "r")]),
        ({"direction": "bi", "labels": ["r"]}, [(0, 1, "r"), (1, 0, "r")]),
        ({}, [(0, 1, "related")]),
    ],
)
def test_label_studios_relations(read, more, expected):
    found = read(lines(task(arrow(**more))))
    assert found.records[0].markup == Markup(SPANS, [Relation(*each) for each in expected])
    assert not found.notes


def test_label_studios_relation_to_a_missing_region(refusal):
    assert "the span “gone”" in refusal(lines(task(arrow(to_id="gone"))))


def test_label_studios_controls_of_a_region_and_of_the_text(read):
    disease = SPANS[1]
    row = task(
        result("Disease", "status", "choices", disease, choices=["absent"]),
        result("Disease", "grade", "rating", disease, rating=3),
        result("Disease", "site", "taxonomy", disease, taxonomy=[["chest", "lung"]]),
        result("Disease", "icd10", "taxonomy", disease, taxonomy=[["J", "J18"]]),
        result("Disease", "编码", "textarea", disease, text=["J18.9"]),
        result("Disease", "remark", "textarea", disease, text=["再看看"]),
        result("a", "intent", "choices", choices=["问", "答"]),
        result("b", "remark2", "textarea", text=["好"]),
    )
    found = read(lines(row))
    markup = found.records[0].markup
    assert markup.spans[1].attributes == {"status=absent", "grade=3", "site=chest/lung"}
    assert (markup.spans[1].codes, markup.categories) == ({"J18", "J18.9"}, {"问", "答"})
    assert (markup.spans[0], found.notes) == (SPANS[2], {"OTHER_ANNOTATION": (2, [1])})


def test_label_studios_choices_of_several_questions_stay_apart(read):
    rows = [
        task(result("a", control, "choices", choices=["yes"])) for control in ("urgent", "child")
    ]
    found = read(lines(*rows)).records
    assert [record.markup.categories for record in found] == [{"urgent/yes"}, {"child/yes"}]


def test_label_studios_predicted_layers_are_reported(read):
    found = read(lines(task(arrow(), key="predictions")))
    assert found.notes["SUGGESTED_LAYERS"] == (1, [1])
