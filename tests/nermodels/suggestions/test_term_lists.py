from io import BytesIO

import pytest

from nermodels.formats.source import Source
from nermodels.messages import UserError
from nermodels.suggestions.term_lists import read_term_list


def read(content):
    return read_term_list(Source("t.txt", lambda: BytesIO(content), len(content)), {"drug": 7})


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gb18030"])
@pytest.mark.parametrize("separator", ["\t", ",", ";"])
def test_lists_as_people_save_them(encoding, separator):
    text = "Term|Label\r\n阿司匹林| Drug\r\n\r\n|\r\n 慢性胃炎 |120\r\n头痛\r\n阿司匹林"
    assert read(text.replace("|", separator).encode(encoding)) == {
        "阿司匹林": 7,
        "慢性胃炎": None,
        "头痛": None,
    }


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"", "no terms"), (b"a\nb\tcar", "line 2"), (b"a" * 101, "100"), (b"PK\3\4\0\xff", "t.txt")],
)
def test_bad_lists_name_the_cause(content, cause):
    with pytest.raises(UserError, match=cause):
        read(content)


def test_a_jieba_dictionary_is_a_list_without_labels():
    assert list(read("高血压 30 n\n头痛 5\ntype 2\n".encode())) == ["高血压", "头痛", "type 2"]


def test_a_header_may_follow_a_title_and_put_the_label_first():
    assert read("药品表\n\n类别;名称\ndrug;2,4-滴\n".encode()) == {"2,4-滴": 7}
