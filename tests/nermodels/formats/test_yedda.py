import io
import pickle

import pytest

from nermodels.formats.reading import read_source
from nermodels.formats.source import Source
from nermodels.spans import Span


def test_without_nesting_the_outer_of_nested_marks_is_kept(read):
    result = read("[@左[@肺#B*]#D*]不好\n", layers=set())
    assert (result.texts, result.entities) == (["左肺不好"], [[("左肺", "D")]])
    assert result.notes == {"NESTED": (1, [1])}


def test_the_label_follows_the_last_hash(read):
    assert read("[@C# $5#Drug / Dose-1*]").entities == [[("C# $5", "Drug / Dose-1")]]


def test_an_unclosed_mark_stays_text_and_is_located(read):
    result = read("好\n[@头 [@痛#S*]\n")
    assert (result.texts[1], result.entities[1]) == ("[@头 痛", [("痛", "S")])
    assert result.notes == {"UNCLOSED": (1, [2])}


def test_lines_after_the_last_confirmed_mark_are_not_labelled(read):
    content = "好\n[@头痛#S*]\n\n又[$头痛#S*]\n谢谢"
    result = read(content)
    assert result.entities == [[], [("头痛", "S")], None, None]
    assert [each.span for each in result.records[2].suggestions] == [Span(1, 3, "S")]
    assert result.notes == {"UNFINISHED": (2, [4, 5])}
    assert read(content, unfinished_as_labelled=True).entities == [[], [("头痛", "S")], [], []]


def test_a_first_mark_far_into_the_file_is_found(read):
    assert read("今天还好\n" * 20_000 + "[@头痛#S*]").entities[-1] == [("头痛", "S")]


def test_marks_nested_past_the_limit_are_refused(refusal):
    assert "line 1: It is nested more than 32" in refusal("[@" * 40 + "痛" + "#S*]" * 40)


@pytest.mark.parametrize("protocol", range(pickle.HIGHEST_PROTOCOL + 1))
def test_a_pickled_configuration_is_refused_with_advice(refusal, protocol):
    assert "Write the keys as JSON" in refusal(pickle.dumps({"a": "Symptom"}, protocol))


@pytest.mark.parametrize(
    ("name", "config", "keys"),
    [
        ("keys", '{"a": "症状", "b": null, "c": ""}', {"症状": "a"}),
        (
            "keys",
            '{"a": "症状", "B": "药物", "F1": "检查"}',
            {"症状": "a", "药物": "b", "检查": "f1"},
        ),
        ("my.config", '{"ctrl+a": "症状", "甲": "药物", "c": 3}', {"症状": "ctrl+a", "药物": "甲"}),
        ("my.config", '{"q": "症状", "a": "药物"}', {"症状": "q", "药物": "a"}),
    ],
)
def test_a_configuration_with_unused_or_odd_keys(name, config, keys):
    source = Source(name, lambda: io.BytesIO(config.encode()), len(config))
    assert (list(read_source(source)), source.label_keys) == ([], keys)
