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


LABELS = {"drug": 7, "药物": 7, "disease": 8, "body part": 9}
BOTH = {"阿司匹林": 7, "慢性胃炎": 8}


def typed(text, labels=LABELS):
    content = text.encode()
    return read_term_list(Source("t.txt", lambda: BytesIO(content), len(content)), labels)


@pytest.mark.parametrize(
    "mark", [" ", "  ", "\u3000", "，", "， ", "；", "：", ": ", "|", "、", "/"]
)
@pytest.mark.parametrize("header", ["", "术语%标签\n", "药品清单\n", "门诊常用\n2026年3月\n\n"])
def test_a_label_after_any_mark_that_people_type(mark, header):
    assert typed(f"{header}阿司匹林%drug\n慢性胃炎%Disease\n".replace("%", mark)) == BOTH


@pytest.mark.parametrize(
    "text",
    [
        "阿司匹林，drug\n慢性胃炎,disease\n",
        "阿司匹林\tdrug\n慢性胃炎 disease\n",
        "阿司匹林（药物）\n慢性胃炎 (disease)\n",
        "drug\t阿司匹林\ndisease\t慢性胃炎\n",
        "阿司匹林\t120\tdrug\n慢性胃炎\t30\tdisease\n",
        "1. 阿司匹林 drug\n2、慢性胃炎 disease\n",
        "```tsv\n阿司匹林\tdrug\n慢性胃炎\tdisease\n```\n",
        "# 门诊\n阿司匹林\tdrug\n慢性胃炎\tdisease\n",
        "门诊常用,\n,\n阿司匹林,drug\n慢性胃炎,disease\n",
    ],
)
def test_other_layouts(text):
    assert typed(text) == BOTH


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ("白介素 6\tdrug\n白介素 10\tdrug\n", {"白介素 6": 7, "白介素 10": 7}),
        ("白介素 6 drug\n白介素 10 drug\n", {"白介素 6": 7, "白介素 10": 7}),
        ("白介素 6\n白介素 10\n", {"白介素 6": None, "白介素 10": None}),
        ("头痛\n白介素 6\n发热\n", {"头痛": None, "白介素 6": None, "发热": None}),
        ("白介素 6,\n角蛋白 19,\n", {"白介素 6": None, "角蛋白 19": None}),
        ("医院 580436\n头痛 5\n", {"医院": None, "头痛": None}),
        ("维生素 A\n维生素 B12\n", {"维生素 A": None, "维生素 B12": None}),
        ("heart disease\nasthma\n", {"heart disease": None, "asthma": None}),
        ("baby aspirin drug\nleft arm body part\n", {"baby aspirin": 7, "left arm": 9}),
        ("2,4-滴\n头痛\n", {"2,4-滴": None, "头痛": None}),
        ("骨折，闭合性\n头痛\n发热，\n", {"骨折，闭合性": None, "头痛": None, "发热": None}),
        ("头痛\n\n发热\n咳嗽\n", {"头痛": None, "发热": None, "咳嗽": None}),
        ("头痛\n阿司匹林\tdrug\n", {"头痛": None, "阿司匹林": 7}),
    ],
)
def test_a_term_keeps_what_is_its_own(text, terms):
    assert typed(text) == terms


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("阿司匹林 medicine\n慢性胃炎 illness\n", "'medicine' is not one of the project's labels"),
        ("阿司匹林 medicine\n慢性胃炎 disease\n", "'medicine' is not one of the project's labels"),
        ("阿司匹林，西药\n布洛芬，西药\n", "'西药' is not one of the project's labels"),
        ("白介素 6\n角蛋白 19\n", "line 1: “6” may be part of the term"),
        ("heart disease\nlung disease\n", "line 1: “disease” may be part of the term"),
    ],
)
def test_what_could_be_read_two_ways_is_refused(text, cause):
    with pytest.raises(UserError, match=cause):
        typed(text)


@pytest.mark.parametrize("mark", [" ", "，", "\t"])
def test_with_no_project_the_labels_are_left_off(mark):
    assert list(typed(f"阿司匹林{mark}drug\n慢性胃炎{mark}disease\n", None)) == list(BOTH)


@pytest.mark.parametrize(
    "text",
    [
        "序号,药品名称,类别\n1,阿司匹林,drug\n2,慢性胃炎,disease\n",
        "1\t阿司匹林\tdrug\n2\t慢性胃炎\tdisease\n",
        "[drug]\n阿司匹林\n[disease]\n慢性胃炎\n",
        "药物：\n1. 阿司匹林\n\ndisease:\n1. 慢性胃炎\n",
        "药物：阿司匹林\ndisease: 慢性胃炎\n",
        "| 术语 | 类别 |\n|---|---|\n| 阿司匹林 | drug |\n| 慢性胃炎 | disease |\n",
    ],
)
def test_labels_in_headers_and_headings(text):
    assert typed(text) == BOTH


@pytest.mark.parametrize("labels", [LABELS, None])
@pytest.mark.parametrize(
    "text",
    [
        *(
            f"{mark}哮喘\n{mark}胃炎\n"
            for mark in ["（1）", "①", "一、", "- ", "• ", "12 ", "J45.9 "]
        ),
        "J45.900\t哮喘\nK29.x00\t胃炎\n",
        "编码,疾病名称\nJ45,哮喘\nK29,胃炎\n",
        "哮喘 nz\n胃炎 n\n",
        "哮喘 nz 300\n胃炎 nz 20\n",
        "疾病名称\n哮喘\n胃炎\n",
        "常见病（2020版）\n哮喘\n胃炎\n",
        "呼吸科：\n哮喘\n消化科：\n胃炎\n",
    ],
)
def test_what_stands_around_a_term_is_left_off(text, labels):
    assert typed(text, labels) == {"哮喘": None, "胃炎": None}


@pytest.mark.parametrize(
    "text",
    ["1 型糖尿病\n2 型糖尿病\n", "5-氟尿嘧啶\n0.9%氯化钠\n", "唇、口腔恶性肿瘤\n哮喘\n胃炎\n"],
)
def test_numbers_and_marks_of_a_term_stay(text):
    assert list(typed(text)) == text.splitlines()


@pytest.mark.parametrize("labels", [LABELS, None])
@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("阿司匹林、布洛芬、头孢\n", "line 1: This line seems to hold several terms"),
        ("药物：阿司匹林、布洛芬\n", "several terms"),
        ("阿司匹林，布洛芬，头孢\n", "line 1: "),
        ('{\n "阿司匹林": "drug"\n}\n', "This is JSON"),
    ],
)
def test_what_is_not_a_term_a_line_is_refused(text, cause, labels):
    with pytest.raises(UserError, match=cause):
        typed(text, labels)
