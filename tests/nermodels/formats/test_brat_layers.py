import io
import zipfile

import pytest

from nermodels.formats import ReadOptions, Report, WriteOptions, write_records
from nermodels.formats.reading import read_source
from nermodels.formats.schema import SchemaLabel
from nermodels.formats.source import Source
from nermodels.layers import LabelKind, Layer
from nermodels.markup import Markup, Relation
from nermodels.messages import UserError
from nermodels.records import Record
from nermodels.spans import Span
from tests.tool_files import SPANS, TEXT

ENTITIES = "T9\tDrug 3 6\t布洛芬\nT2\tDisease 0 2\t肺炎\nT3\tAnatomy 0 1\t肺\n"
CONFIG = """\
# A comment
[entities]
!Clinical
\tDisease\t<NORM>:ICD10
\tAnatomy
----
Drug
[relations]
<ILL>=Disease|Anatomy
<OVERLAP>\tArg1:<ANY>, Arg2:<ANY>, <OVL-TYPE>:<ANY>
treats   Arg1:Drug, Arg2:<ILL>
treats\tArg1:Drug, Arg2:Drug
near\tArg1:<ENTITY>, Arg2:<ENTITY>, <REL-TYPE>:symmetric
after\tArg1:<EVENT>, Arg2:<EVENT>
[events]
Giving\tTheme:Drug
[attributes]
severe\tArg:<ENTITY>
status\tArg:<ILL>, Value:present|否定, <DEFAULT>:present
Negation\tArg:<EVENT>
"""
ILL = frozenset({"Disease", "Anatomy"})
SCHEMA = [
    *(SchemaLabel(LabelKind.SPAN, name) for name in ("Disease", "Anatomy", "Drug")),
    SchemaLabel(LabelKind.CODES, "layer:codes"),
    SchemaLabel(LabelKind.ATTRIBUTE, "severe"),
    SchemaLabel(LabelKind.ATTRIBUTE, "status=present", ILL, is_default=True),
    SchemaLabel(LabelKind.ATTRIBUTE, "status=否定", ILL),
    SchemaLabel(LabelKind.NESTING, "layer:nesting"),
    SchemaLabel(LabelKind.RELATION, "treats", pairs=frozenset(("Drug", t) for t in {*ILL, "Drug"})),
    SchemaLabel(LabelKind.RELATION, "near"),
]


@pytest.fixture
def read_lines(tmp_path, read_path):
    def read_lines(lines, **options):
        (tmp_path / "a.txt").write_bytes(TEXT.encode())
        (tmp_path / "a.ann").write_bytes((lines + ENTITIES).encode())
        return read_path(tmp_path, **options)

    return read_lines


def read_config(content, **options):
    source = Source(
        "x/annotation.conf",
        lambda: io.BytesIO(content),
        len(content),
        ReadOptions(**options),
        Report(),
    )
    assert list(read_source(source)) == []
    return source


def files(records, schema=None):
    write_records(records, stream := io.BytesIO(), "brat", WriteOptions(schema))
    with zipfile.ZipFile(stream) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def test_attributes_codes_and_relations_in_any_order(read_lines):
    found = read_lines(
        "A1\tstatus T2 否定\r\nM1\tsevere T2\nN1\tReference T2 ICD10:J18.9\t肺炎\n"
        "R1\ttreats Arg1:T9 Arg2:T2\t\nR2\tsite Arg2:T3 Arg1:T2\n*\tEquiv T9 T3\n"
    )
    disease = Span(0, 2, "Disease", frozenset({"status=否定", "severe"}), frozenset({"J18.9"}))
    relations = [Relation(0, 1, "treats"), Relation(1, 2, "site"), Relation(0, 2, "Equiv")]
    assert found.records[0].markup == Markup([SPANS[0], disease, SPANS[2]], relations)
    assert found.notes == {"CODE_SYSTEM": (1, [3])}
    assert "ICD10" in next(found.report.lines())


def test_gaps_and_events_are_reported_with_all_that_rests_on_them(read_lines):
    found = read_lines(
        "T4\tDrug 0 1;3 4\t肺 布\nA1\tsevere T4\nN1\tReference T4 Codes:X\tX\n"
        "R1\tr Arg1:T4 Arg2:T2\nE1\tGiving:T9 Theme:T2\n"
        "R2\tr Arg1:E1 Arg2:T2\nA2\tNegation E1\n#1\tAnnotatorNotes T2\t看\n"
    )
    assert found.records[0].markup == Markup(SPANS)
    assert found.notes == {
        "DISCONTINUOUS": (1, [1]),
        "ATTRIBUTES_LEFT_OUT": (1, [2]),
        "CODES_LEFT_OUT": (1, [3]),
        "RELATIONS_LEFT_OUT": (1, [4]),
        "RELATION": (2, [5, 6]),
        "OTHER_ANNOTATION": (2, [7, 8]),
    }


@pytest.mark.parametrize(
    "line", ["R1\tr Arg1:T2 Arg2:T7", "A1\tsevere T7", "N1\tReference T7 Codes:X"]
)
def test_a_line_about_a_missing_span(read_lines, line):
    with pytest.raises(UserError, match=r"line 1: .* names the span “T7”, which is missing"):
        read_lines(f"{line}\n")
    assert read_lines(f"{line}\n", skip_faulty=True).records[0].markup == Markup(SPANS)
    assert read_lines(f"{line}\n", layers={Layer.NESTING}).records[0].markup == Markup(SPANS)


def test_the_layers_of_a_document_that_becomes_suggestions_are_reported(read_lines):
    found = read_lines("T5\tDrug 0 2\t头痛\nA1\tsevere T2\nR1\tr Arg1:T9 Arg2:T2\n")
    assert (found.entities, found.notes["SUGGESTED_LAYERS"][0]) == ([None], 2)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_schema_is_read(encoding):
    source = read_config(CONFIG.replace("\n", "\r\n").encode(encoding))
    assert (source.format, source.schema) == ("brat-config", SCHEMA)
    (places,) = source.report.places.values()
    assert sorted(place.number for place, _ in places) == [14, 16, 20]


def test_the_schema_has_only_the_layers_that_are_kept():
    assert read_config(CONFIG.encode(), layers=set(), format="brat").schema == SCHEMA[:3]


def test_the_schema_is_written_and_reads_back():
    config = files([], SCHEMA)["annotation.conf"]
    assert config == (
        "[entities]\nDisease\nAnatomy\nDrug\n[relations]\n"
        "<OVERLAP>\tArg1:<ENTITY>, Arg2:<ENTITY>, <OVL-TYPE>:<ANY>\n"
        "treats\tArg1:Drug, Arg2:Anatomy|Disease|Drug\nnear\tArg1:<ENTITY>, Arg2:<ENTITY>\n"
        "[events]\n[attributes]\nsevere\tArg:<ENTITY>\n"
        "status\tArg:Anatomy|Disease, Value:present|否定, <DEFAULT>:present\n"
    )
    assert read_config(config.encode()).schema == SCHEMA[:3] + SCHEMA[4:]


def test_with_no_schema_the_configuration_allows_all_that_the_records_have():
    span = Span(0, 2, "病", frozenset({"程度=a, b|c"}), frozenset({"J18 .9"}))
    markup = Markup([span, Span(0, 1, "病")], [Relation(0, 1, "位于")])
    written = files([Record(TEXT, markup)])
    assert written["000001.ann"].splitlines()[2:] == [
        "A1\t_x7A0B__x5EA6_ T2 a_x002C__x0020_b_x007C_c",
        "N1\tReference T2 Codes:J18_x0020_.9\tJ18 .9",
        "R1\t_x4F4D__x4E8E_ Arg1:T2 Arg2:T1",
    ]
    assert "_x4F4D__x4E8E_ | 位于\n_x7A0B__x5EA6_ | 程度\n" in written["visual.conf"]
    schema = read_config(written["annotation.conf"].encode()).schema
    assert {label[:2] for label in schema} == markup.labels_by_kind() - {SCHEMA[3][:2]}


def test_configuration_files_given_by_name_are_not_texts(read):
    found = read("[labels]\nDrug | 药物\n[drawing]\n", "visual.conf")
    assert (found.records, list(found.notes)) == ([], ["OTHER_FILE"])


def test_macros_that_multiply_are_refused():
    with pytest.raises(UserError, match="expand too far"):
        read_config(("[entities]\n<A>=Drug\n" + "<A>=<A>|<A>\n" * 60).encode())
