import io

import pytest

from nermodels.formats import write_records
from nermodels.records import Record
from nermodels.spans import Span


def written(records, format_name):
    report = write_records(records, stream := io.BytesIO(), format_name)
    return stream.getvalue().decode(), {kind.name for kind in report.counts}


@pytest.mark.parametrize("separator", [" ", "\t", ",", ";", "  ", " \t", ", "])
@pytest.mark.parametrize("outside", ["O", "0"])
@pytest.mark.parametrize(
    ("first", "last", "label"),
    [
        ("B_disease", "I_disease", "disease"),
        ("B-Fin-Concept", "E-Fin-Concept", "Fin-Concept"),
        ("B-PER.NAM", "L-PER.NAM", "PER.NAM"),
        ("B-Body Part", "M-Body Part", "Body Part"),
        ("B-Hepatitis B", "I-Hepatitis B", "Hepatitis B"),
        ("DISEASE-B", "DISEASE-I", "DISEASE"),
    ],
)
def test_every_spelling_of_tags_gives_the_same_spans(read, separator, outside, first, last, label):
    rows = [("头", first), ("痛", last), (",", outside), ("0", outside), ("O", outside)]
    result = read("".join(f"{token}{separator}{tag}\n" for token, tag in rows))
    assert (result.texts, result.entities) == (["头痛,0O"], [[("头痛", label)]])


def test_a_stray_inside_tag_starts_a_span_and_is_counted(read):
    result = read("有 O\n头 I-sym\n痛 I-sym\n\n热 O\n")
    assert result.entities == [[("头痛", "sym")], []]
    assert result.notes == {"STRAY_TAG": (1, [2])}


def test_a_space_token_survives_an_editor_that_trims_lines(read):
    assert read("维 B-d\n  I-d\nD I-d\n I-d\n3 I-d\nO\n片 O\n").texts == ["维 D 3 片"]


def test_english_words_are_spaced_and_chinese_words_are_not(read):
    result = read("-DOCSTART- -X- O O\n\nbreast NN B-NP B-Dis\ncancer NN I-NP I-Dis\n. . O O\n")
    assert (result.texts, result.entities) == (["breast cancer ."], [[("breast cancer", "Dis")]])
    assert read("患者 O\n头痛 S-sym\nB O\n超 O\n").texts == ["患者头痛B超"]


def test_a_remark_after_the_tag_is_passed_over(read):
    assert read("痛\tB-s\tchecked\n了\tO\tchecked\n").entities == [[("痛", "s")]]


def test_a_tag_file_saved_by_a_spreadsheet(read):
    result = read('word,tag\r\n痛,B-sym\r\n",",O\r\n"""",O\r\n,\r\n热,B-sym\r\n')
    assert result.texts == ['痛,"', "热"]
    assert result.notes == {"NOT_DATA": (1, [1])}


def test_a_line_with_no_tag_is_refused_by_its_number(refusal):
    assert "line 4: Expected a token and then a tag" in refusal("头 B-s\n痛 I-s\n\n热\n了 O\n")


@pytest.mark.parametrize(
    "prose", ["I take vitamin B\n", "体温 0\n头痛三天\n", "Please send it to me by E-mail\n"]
)
def test_prose_is_not_taken_for_tags(read, prose):
    assert read(prose).texts == prose.splitlines()


def test_one_character_a_line_and_adjacent_spans_each_begin():
    record = Record("头痛发热 𬌗", [Span(0, 2, "s"), Span(2, 4, "s")])
    assert written([record], "bio")[0] == "头\tB-s\n痛\tI-s\n发\tB-s\n热\tI-s\n \tO\n𬌗\tO\n\n"


def test_text_that_is_not_labelled_is_never_written_as_having_no_entity():
    assert written([Record("头痛"), Record("好", [])], "bio") == (
        "好\tO\n\n",
        {"UNLABELLED_LEFT_OUT"},
    )


def test_conll_keeps_latin_words_whole_and_has_no_space_tokens():
    record = Record("做CT后 type 2痛", [Span(1, 3, "test"), Span(5, 11, "a b")])
    assert written([record], "conll") == (
        "做\tO\nCT\tB-test\n后\tO\ntype\tB-a_b\n2\tI-a_b\n痛\tO\n\n",
        {"CHANGED_TEXT", "CHANGED_LABEL"},
    )
