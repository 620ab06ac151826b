"""Every writer's output reads back the same, and no input gets past the readers as a traceback."""

import io
import json
from contextlib import suppress
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nermodels.cleaning import mask_numbers, strip_html
from nermodels.formats import WRITERS, write_records
from nermodels.formats.reading import READERS
from nermodels.formats.report import Kind
from nermodels.layers import ALL_LAYERS
from nermodels.markup import Markup, Relation
from nermodels.messages import UserError
from nermodels.records import Record
from nermodels.sentences import split_sentences
from nermodels.spans import Span, Suggestion
from tests.tool_files import DIAKG, PRODIGY

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=120)
AWKWARD = [
    *'头痛𬌗😀 \t\n\r\u3000\xa0\u2028\x85\ufeff#$*[]@,;|"\\{O0B-',
    *["👨‍👩‍👧", "\r\n", "[@", "[$", "#S*]", "\\n", "B-S", "-DOCSTART-", "T1\tS 0 1", "=1+1"],
]
texts = st.lists(st.sampled_from(AWKWARD), min_size=1, max_size=10).map("".join)
labels = st.sampled_from(
    ["S", "症状", "Fin-Concept", "PER.NAM", "a/b", "Body Part", "O", "C#", "a,B"]
)


@st.composite
def labelled(draw):
    text = draw(texts)
    cuts = sorted(draw(st.sets(st.integers(0, len(text)), max_size=5)))
    pairs = pairwise(cuts)
    return Record(text, Markup([Span(a, b, draw(labels)) for a, b in pairs if draw(st.booleans())]))


def written(records, format_name):
    report = write_records(records, stream := io.BytesIO(), format_name)
    return stream.getvalue(), report


def contents(records):
    return [(record.text, record.spans) for record in records]


@pytest.mark.parametrize("format_name", ["jsonl", "bio", "bmes", "bioes", "label-studio"])
@seeded
@given(st.lists(labelled(), min_size=1, max_size=4))
def test_these_formats_hold_every_text(read, format_name, records):
    content, report = written(records, format_name)
    assert not report.counts
    assert contents(read(content).records) == contents(records)


@pytest.mark.parametrize("format_name", ["yedda", "brat", "doccano"])
@seeded
@given(st.lists(labelled(), min_size=1, max_size=4))
def test_these_formats_hold_a_text_or_say_so(read, format_name, records):
    records.insert(0, Record("头痛", Markup([Span(0, 2, "S")])))
    content, report = written(records, format_name)
    told = {place.number for places in report.places.values() for place, _ in places}
    absent = {place.number for place, _ in report.places.get(Kind.UNWRITABLE, ())}
    present = [(n, record) for n, record in enumerate(records, 1) if n not in absent]
    for (number, record), back in zip(present, read(content).records, strict=True):
        assert (contents([back]) == contents([record])) == (number not in told)


@seeded
@given(labelled())
def test_conll_keeps_every_entitys_words(read, record):
    def words(record):
        found = [record.text[span.start : span.end].split() for span in record.spans]
        return ["".join(each) for each in found if each]

    if content := written([record], "conll")[0]:
        assert words(read(content).records[0]) == words(record)


def test_jsonl_holds_every_field(read):
    guess = Suggestion(0, 1, "S", 0.25, "crf")
    records = [
        Record("痛", Markup(), 7, "甲", {"a": [1]}, [guess], frozenset({"T"})),
        Record("痛", suggestions=[guess], model="crf"),
        Record("好", model="crf"),
        Record(""),
    ]
    back = read(written(records, "jsonl")[0]).records
    assert [(r, list(r.suggestions)) for r in back[:2]] == [(r, [guess]) for r in records[:2]]
    assert [(r.spans, r.model) for r in back[2:]] == [(None, "crf"), (None, None)]


def read_or_refuse(read, content, **options):
    with suppress(UserError):
        records = read(content, **options).records
        for record in records:
            if record.markup is not None:
                record.markup.validate(record.text, layers=options.get("layers", ALL_LAYERS))
        for format_name in WRITERS.keys() - {"entities", "relations"}:
            written(records, format_name)


SAMPLE = [Record("头痛\n三天", Markup([Span(0, 2, "S")]), 1, "甲"), Record("还好", Markup())]
NESTED = [Span(0, 2, "S", frozenset({"a=b", "c"}), frozenset({"R51"})), Span(0, 1, "B")]
LAYERED = [Record("头痛", Markup(NESTED, [Relation(0, 1, "site")], frozenset({"问"})))]
SEEDS = [
    written(records, name)[0]
    for name in WRITERS
    for records in (SAMPLE, LAYERED)
    if WRITERS[name].reads_back
]
SEEDS += ['问题,回答\n头痛,"休\n息"\n'.encode(), b'{"a": "S"}', b"T1\tS 0 1;2 3\ta b\n"]
splices = st.tuples(
    st.integers(0, 700), st.integers(0, 4), st.binary(max_size=3) | texts.map(str.encode)
)


@settings(seeded, max_examples=500)
@given(
    st.sampled_from(SEEDS),
    st.lists(splices, max_size=3),
    st.sampled_from([None, None, *READERS]),
    st.booleans(),
    st.sampled_from([ALL_LAYERS, frozenset()]),
)
def test_damaged_files(read, content, damage, format_name, skip_faulty, layers):
    for position, length, inserted in damage:
        position %= len(content) + 1
        content = content[:position] + inserted + content[position + length :]
    read_or_refuse(read, content, format=format_name, skip_faulty=skip_faulty, layers=layers)


KEYS = (
    "text spans label labels entities annotations data result value start end start_idx end_idx "
    "type entity originalText answer question predictions score meta model id completed_by "
    "annotation_id confidence relations suggestions source attributes codes categories cats "
    "head tail from_id to_id accept options choices taxonomy Comments"
)
values = st.recursive(
    st.sampled_from([None, True, -1, 0, 1, 2, 0.5, 1e300, 2**63, "", "头痛", "accept", "²"]),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS.split()), inner)
    ),
    max_leaves=12,
)
ROWS = [
    *(json.loads(written(SAMPLE[:1], name)[0]) for name in ["jsonl", "doccano", "label-studio"]),
    {"text": "头痛", "entities": [{"start_idx": 0, "end_idx": 1, "type": "S", "entity": "头痛"}]},
    {"text": "头痛", "ner": [{"start": 0, "end": 1, "labels": ["S"]}]},
    {"question": "头痛", "answer": ["休息"]},
    *(json.loads(written(LAYERED, name)[0]) for name in ["jsonl", "doccano", "label-studio"]),
    PRODIGY,
    DIAKG,
]


@settings(seeded, max_examples=600)
@given(st.sampled_from(ROWS), st.data())
def test_json_with_a_field_of_the_wrong_kind(read, row, data):
    row = holder = json.loads(json.dumps(row))
    while True:
        keys = list(holder) if isinstance(holder, dict) else range(len(holder))
        key = data.draw(st.sampled_from(keys))
        inner = holder[key]
        if not (inner and isinstance(inner, dict | list) and data.draw(st.integers(0, 3))):
            break
        holder = inner
    if isinstance(holder, dict) and data.draw(st.booleans()):
        key = data.draw(st.sampled_from(KEYS.split()))
    holder[key] = data.draw(values)
    read_or_refuse(read, json.dumps(row))


@pytest.mark.parametrize(
    "piece",
    [
        "[@",
        "#",
        "[@痛#S*]",
        "*]",
        "[",
        '{"a":',
        '"',
        ",",
        "\t",
        " ",
        "。 ",
        "（",
        "1",
        "<a b= ",
        "<!--",
    ],
)
def test_a_long_run_of_one_marker_ends(read, piece):
    """Work that grew with the square of the length would take hours here."""
    text = f"<a b={piece * (200_000 // len(piece))}痛#S*]"
    for format_name in READERS:
        read_or_refuse(read, text[5:], format=format_name)
    assert split_sentences(strip_html(text))[-1][1] > 100_000
    assert len(mask_numbers(text)[0]) == len(text)
