"""Layered corpora come back the same, less exactly what the writer reported."""

import io
import json
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nermodels.cli import main
from nermodels.facts import FactKind
from nermodels.formats import WRITERS, WriteOptions, write_records
from nermodels.formats.report import Kind
from nermodels.layers import Layer
from nermodels.markup import Markup, Relation
from nermodels.records import Record
from nermodels.spans import Span

CORPORA = ["diakg", "dialogue-findings", "procedure-codes", "question-intents"]
FORMATS = [name for name, writer in WRITERS.items() if writer.reads_back and name != "conll"]
LOST = {
    Kind.NESTED_UNWRITTEN: FactKind.SPAN,
    Kind.CROSSING_UNWRITTEN: FactKind.SPAN,
    Kind.ATTRIBUTES_UNWRITTEN: FactKind.ATTRIBUTE,
    Kind.CODES_UNWRITTEN: FactKind.CODE,
    Kind.RELATIONS_UNWRITTEN: FactKind.RELATION,
    Kind.CATEGORIES_UNWRITTEN: FactKind.CATEGORY,
}
LEFT_OUT = {
    Kind.NESTED: FactKind.SPAN,
    Kind.ATTRIBUTES_LEFT_OUT: FactKind.ATTRIBUTE,
    Kind.CODES_LEFT_OUT: FactKind.CODE,
    Kind.RELATIONS_LEFT_OUT: FactKind.RELATION,
    Kind.CATEGORIES_LEFT_OUT: FactKind.CATEGORY,
}
seeded = settings(derandomize=True, deadline=None, database=None, max_examples=60)
NAMES = ["S", "症状", "Body Part", "a,b|c:d", "_x0041_", "text", "flags", "codes", "attribute-a"]
names = st.sampled_from(NAMES)
attributes = names | st.builds("{}={}".format, names, names | st.just(">=3"))


@st.composite
def layered(draw):
    text = draw(st.text("头痛𬌗😀a", min_size=1, max_size=7))
    extents = st.lists(st.integers(0, len(text)), min_size=2, max_size=2, unique=True).map(sorted)
    bare = draw(st.lists(st.tuples(extents.map(tuple), names), min_size=1, max_size=5, unique=True))
    spans = [
        Span(
            *extent,
            label,
            draw(st.frozensets(attributes, max_size=2)),
            draw(st.frozensets(names, max_size=2)),
        )
        for extent, label in bare
    ]
    ends = st.integers(0, len(spans) - 1)
    relations = draw(st.lists(st.builds(Relation, ends, ends, names), max_size=4))
    relations = [each for each in relations if each.head != each.tail]
    return Record(text, Markup(spans, relations, draw(st.frozensets(names, max_size=2))))


def facts_lost(records, back):
    lost = Counter()
    for record, returned in zip(records, back, strict=True):
        before, after = record.markup.facts(), (returned.markup or Markup()).facts()
        assert after <= before
        lost.update(fact.kind for fact in before - after)
    return lost


def reported(report, kinds):
    return Counter({kinds[kind]: count for kind, count in report.counts.items() if kind in kinds})


def check_round_trip(read, records, format_name):
    report = write_records(records, stream := io.BytesIO(), format_name)
    back = read(stream.getvalue()).records
    assert facts_lost(records, back) == reported(report, LOST)
    changed = sum(a.text != b.text for a, b in zip(records, back, strict=True))
    assert changed == report.counts[Kind.CHANGED_TEXT]
    foreseen = WRITERS[format_name].count_losses(record.markup for record in records)
    assert foreseen == {kind: count for kind, count in report.counts.items() if kind in LOST}


@pytest.mark.parametrize("part", ["train", "dev", "test"])
@pytest.mark.parametrize("corpus", CORPORA)
def test_a_corpus_comes_out_of_our_jsonl_as_it_went_in(shared, tmp_path, capsys, corpus, part):
    paths = shared / "corpora" / corpus / f"{part}.jsonl", tmp_path / "out.jsonl"
    assert main(["convert", str(paths[0]), "--to", "jsonl", "-o", str(paths[1])]) == 0
    before, after = (list(map(json.loads, path.read_bytes().splitlines())) for path in paths)
    assert (after, capsys.readouterr().err) == (before, "")


@pytest.mark.parametrize("format_name", FORMATS)
@pytest.mark.parametrize("corpus", CORPORA)
def test_a_corpus_loses_only_what_is_reported(shared, read, read_path, corpus, format_name):
    records = read_path(shared / "corpora" / corpus / "dev.jsonl").records
    check_round_trip(read, records, format_name)


def test_cmeee_keeps_its_nested_entities(shared, read_path):
    def entities(rows):
        return [(r["text"], sorted(sorted(each.items()) for each in r["entities"])) for r in rows]

    path = shared / "formats/cmeee/dev-sample.json"
    write_records(read_path(path).records, stream := io.BytesIO(), "cmeee")
    assert entities(json.loads(stream.getvalue())) == entities(json.loads(path.read_bytes()))


@pytest.mark.parametrize("format_name", FORMATS)
@seeded
@given(st.lists(layered(), min_size=1, max_size=3))
def test_any_markup_loses_only_what_is_reported(read, format_name, records):
    check_round_trip(read, records, format_name)


@pytest.mark.parametrize("format_name", ["jsonl", "label-studio"])
@seeded
@given(layered(), st.sets(st.sampled_from(Layer)))
def test_reading_some_layers_reports_the_rest(read, format_name, record, layers):
    write_records([record], stream := io.BytesIO(), format_name)
    found = read(stream.getvalue(), layers=layers)
    assert found.records[0].markup == record.markup.flat(keep=layers)
    assert facts_lost([record], found.records) == reported(found.report, LEFT_OUT)


@seeded
@given(layered(), st.sets(names), st.sampled_from(FORMATS))
def test_losses_with_chosen_labels_are_known_before_writing(record, labels, format_name):
    report = write_records([record], io.BytesIO(), format_name, WriteOptions(labels=labels))
    del report.counts[Kind.READS_BACK_OTHERWISE]
    assert WRITERS[format_name].count_losses([record.markup], labels) == report.counts


@pytest.mark.parametrize("format_name", ["jsonl", "brat", "doccano", "label-studio"])
def test_a_text_with_very_many_layered_spans_ends(read, format_name):
    """Work that grew with the square of their number would take minutes here."""
    size, said = 10_000, frozenset({"a=b"})
    spans = [Span(at, at + 2, "S", said, said) for at in range(size)]
    markup = Markup(spans, [Relation(at, at + 1, "r") for at in range(size - 1)])
    check_round_trip(read, [Record("痛" * (size + 1), markup)], format_name)
