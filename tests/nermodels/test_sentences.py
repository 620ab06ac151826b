import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nermodels.sentences import split_sentences


def sentences(text, **options):
    return [text[start:end] for start, end in split_sentences(text, **options)]


@pytest.mark.parametrize(
    "marked",
    [
        "头痛三天。|怎么办？？|急！",
        "体温37.5度.|吃了0.5g.|好些了。。。",
        "肺结节（结核？）要复查；三个月后再来。",
        "医生说：“没事。多喝水。”|我不信。",
        "1.多休息。|2.多喝水。",
        "见 http://example.org/a?b=1 的说明。",
        "。。。头痛。|谢谢！:)",
        "Dr. Li saw E. coli, e.g. Case two.| It grew at 3.5 mg.| Why?",
    ],
)
def test_boundaries(marked):
    assert sentences(marked.replace("|", "")) == [part.strip() for part in marked.split("|")]


def test_a_line_break_always_ends_a_sentence():
    assert split_sentences(" 头痛\r\n\n\u3000发热 ") == [(1, 3), (7, 9)]


def test_a_long_sentence_is_cut_at_its_strongest_pause_and_never_inside_a_word():
    assert sentences("头痛发热；咳嗽，有痰，乏力多汗", longest=12) == [
        "头痛发热；",
        "咳嗽，有痰，乏力多汗",
    ]
    assert sentences("痛" * 500) == ["痛" * 500]


@settings(derandomize=True, database=None, deadline=None)
@given(st.text("头痛😀aA1。？.，；（）“” \n\u3000", max_size=60))
def test_only_white_space_lies_outside_the_sentences(text):
    found = sentences(text, longest=10)
    assert "".join("".join(found).split()) == "".join(text.split())
    assert all(sentence and sentence == sentence.strip() for sentence in found)
