import io

import pytest

from nermodels.formats import write_records
from nermodels.markup import Markup
from nermodels.records import Record
from nermodels.spans import Span


def written(records, format_name):
    report = write_records(records, stream := io.BytesIO(), format_name)
    return stream.getvalue().decode(), {kind.name for kind in report.counts}


@pytest.mark.parametrize("separator", [" ", "\t", ",", ";", "  ", " \t", ", ", "\u3000", "，"])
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
    record = Record("头痛发热 𬌗", Markup([Span(0, 2, "s"), Span(2, 4, "s")]))
    assert written([record], "bio")[0] == "头\tB-s\n痛\tI-s\n发\tB-s\n热\tI-s\n \tO\n𬌗\tO\n\n"


def test_text_that_is_not_labelled_is_never_written_as_having_no_entity():
    assert written([Record("头痛"), Record("好", Markup())], "bio") == (
        "好\tO\n\n",
        {"UNLABELLED_LEFT_OUT"},
    )


def test_conll_keeps_latin_words_whole_and_has_no_space_tokens():
    record = Record("做CT后 type 2痛", Markup([Span(1, 3, "test"), Span(5, 11, "a b")]))
    assert written([record], "conll") == (
        "做\tO\nCT\tB-test\n后\tO\ntype\tB-a_b\n2\tI-a_b\n痛\tO\n\n",
        {"CHANGED_TEXT", "CHANGED_LABEL"},
    )


def laid_out(rows, separator):
    return "".join(separator.join(row.split("|")) + "\n" for row in rows.split())


@pytest.mark.parametrize("separator", [" ", "\t", ","])
@pytest.mark.parametrize(
    "rows",
    [
        "头0|B-s 痛1|I-s 30|O 天0|O",
        "头1|B-s 痛2|I-s 31|O 天2|O",
        "头|B-s 痛|I-s 3|O-O 天|O-O",
        "头|B-s|0 痛|I-s|0 3|O|0 天|O|0",
        "头|B-s|1 痛|I-s|1 3|O|0 天|O|1",
        "头|B-s|0.98 痛|I-s|0.71 3|O|0.99 天|O|1.0",
        "头|B-s|O 痛|I-s|O 3|O|O 天|O|O",
        "头|B-s|B-s 痛|I-s|I-s 3|O|O 天|O|O",
        "头|B-s|B 痛|I-s|E 3|O|S 天|O|S",
        "头|B|B-s 痛|E|I-s 3|S|O 天|S|O",
        "头|B-s|n 痛|I-s|n 3|O|m 天|O|q",
        "头痛|n|N|N|1|0|2|B-s 3天|m|N|N|1|2|4|O",
        "头痛|B-s|n|N|N|1|0|2 3天|O|m|N|N|1|2|4",
        "头|B|s 痛|I|s 3|O|O 天|O|O",
        "头|B|s 痛|E|s 3|O 天|O",
        "[CLS]|O 头|B-s 痛|I-s 3|O 天|O [SEP]|O",
        "1|头|B-s 2|痛|I-s 3|3|O 4|天|O",
    ],
)
def test_the_tags_are_found_among_other_columns(read, separator, rows):
    result = read(laid_out(rows, separator))
    assert (result.texts, result.entities) == (["头痛3天"], [[("头痛", "s")]])


def test_a_column_of_flags_is_not_read_though_no_entity_comes_early(read):
    assert read("fine O 0\n\n" * 700 + "aspirin B-Drug 0\n").entities[-1] == [("aspirin", "Drug")]


def test_word_boundaries_tagged_like_entities_are_passed_over(read):
    result = read("头 B-s B-n\n痛 I-s I-n\n了 O B-u\n\n" * 10)
    assert (result.entities[0], list(result.notes)) == ([("头痛", "s")], ["OTHER_TAGS"])


def test_bare_labels_beside_a_column_of_outside_tags_are_not_dropped(refusal):
    assert "Columns 2, 3 hold different tags" in refusal("好 O O\n" * 9 + "痛 症状 O\n")


def test_berts_word_pieces_are_joined(read):
    result = read("take O\nasp B-Drug\n##irin I-Drug\n## O\nnow O\n")
    assert (result.texts, result.entities) == (["take aspirin ## now"], [[("aspirin", "Drug")]])


def test_a_feature_after_bare_tags_is_not_their_label(read):
    assert read("头 B n\n痛 I n\n了 O u\n").entities == [[("头痛", "entity")]]


@pytest.mark.parametrize("around", ["#\tfrom a forum\n%", "```\n%```\n"])
def test_comments_and_fences_are_passed_over(read, around):
    assert read(around.replace("%", "头\tB-s\n痛\tI-s\n#\tO\n")).texts == ["头痛#"]


def test_words_that_end_in_digits_keep_them(read):
    assert read("T2 B-s\nN0 I-s\nM1 I-s\n").texts == ["T2 N0 M1"]


@pytest.mark.parametrize("separator", [" ", "\t"])
@pytest.mark.parametrize("before", ["", "好|O|O " * 700], ids=["early", "late"])
def test_of_two_columns_of_tags_the_user_chooses(read, refusal, separator, before):
    content = laid_out(f"{before} 头|B-s|O 痛|I-s|O 三|O|B-t 天|O|I-t", separator)
    assert "Columns 2, 3 hold different tags" in refusal(content)
    assert "--tag-column" in refusal(content, skip_faulty=True)
    assert read(content, tag_column=2).entities == [[("头痛", "s")]]
    assert read(content, tag_column=3).entities == [[("三天", "t")]]
    assert "Column 4 holds no tags" in refusal(content, tag_column=4)


@pytest.mark.parametrize("between", [" ", " -X- _ ", "\t", "\tNN\t"])
@pytest.mark.parametrize("label", ["Hepatitis B", "Type 2 Diabetes", "Stage 0", "Blood type O"])
def test_a_label_of_several_words(read, between, label):
    rows = [("Take", "O"), ("baby", f"B-{label}"), ("aspirin", f"I-{label}"), ("now", "O")]
    result = read("".join(f"{token}{between}{tag}\n" for token, tag in rows))
    assert result.entities == [[("baby aspirin", label)]]


@pytest.mark.parametrize("between", [" ", " _ O ", " NN B-NP ", "\t"])
def test_a_token_of_several_words(read, between):
    rows = [("In", "O"), ("New York", "O"), ("take", "O"), ("baby aspirin", "B-Drug"), ("now", "O")]
    result = read("".join(f"{token}{between}{tag}\n" for token, tag in rows))
    assert result.texts == ["In New York take baby aspirin now"]
    assert result.entities == [[("baby aspirin", "Drug")]]


@pytest.mark.parametrize(
    "content",
    [
        "sentence_id,words,labels\n0,Take,O\n0,aspirin,B-Drug\n1,Rest,O\n",
        "Sentence #,Word,POS,Tag\nSentence: 1,Take,VB,O\n,aspirin,NN,B-Drug\n,now,RB,O\n",
        "note\t头\tB-s\nnote\t痛\tI-s\nnote\t了\tO\n",
        "s1\t头\tB-s\ns1\t痛\tI-s\ns2\t好\tO\n",
    ],
)
def test_sentence_numbers_are_not_taken_for_tokens(refusal, content):
    assert "The first column holds numbers" in refusal(content)


@pytest.mark.parametrize(
    "content",
    [
        "text,label\n头痛三天,0\n发热,0\n咳嗽,0\n",
        "id\ttext\tflag\n1\t头痛三天\t0\n2\t发热\t0\n3\t咳嗽\t0\n",
        "text,血型\n头痛三天，伴有恶心,O\n发热两天，最高39度,B\n咳嗽一周，夜间加重,O\n",
    ],
)
def test_a_table_with_zeros_or_blood_groups_is_not_a_tag_file(read, content):
    assert read(content).entities == [None] * 3


@pytest.mark.parametrize(
    "mark", ["-DOCSTART- O\n\n", "-DOCSTART- O\n", "# newdoc id = a\n", "###MEDLINE:1\n\n"]
)
def test_documents_are_kept(read, mark):
    records = read(f"{mark}头 B-s\n\n好 O\n{mark}热 B-s\n").records
    first, second, third = (record.meta["document"] for record in records)
    assert first == second != third


def test_one_docstart_above_a_whole_export_ties_nothing_together(read):
    assert [r.meta for r in read("-DOCSTART- -X- O\n头 -X- _ B-s\n\n好 -X- _ O\n").records] == [
        {},
        {},
    ]
