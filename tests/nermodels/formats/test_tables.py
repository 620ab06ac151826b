import datetime
import io

import pytest
from openpyxl import Workbook, load_workbook

from nermodels.formats import write_records
from nermodels.markup import Markup
from nermodels.records import Record
from nermodels.spans import Span

TEXTS = ["头痛\n三天了，怎么办？", "多休息。", "发热", "多喝水。"]
ROWS = "内科,头痛,三天了，怎么办？,多休息。\n儿科,,发热,多喝水。\n"
CLEAN = "department,title,ask,answer\n" + ROWS


def workbook(*sheets):
    book = Workbook()
    for index, rows in enumerate(sheets):
        sheet = book.create_sheet() if index else book.active
        for row in rows:
            sheet.append(row)
    book.save(stream := io.BytesIO())
    return stream.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        *(CLEAN.replace(",", separator) for separator in ["\t", ";", "|", ", "]),
        CLEAN.upper(),
        "科室,标题,问题描述,医生回答\n" + ROWS,
        "Department, Question Title ,patient_question,Answer 1\n" + ROWS,
        "问答导出,,,\n\n2026年3月\n" + CLEAN,
        "sep=;\n" + CLEAN.replace(",", ";"),
        CLEAN.replace("\n", "\n,,,\n\n"),
        CLEAN.replace("\n", ",,\r\n"),
        CLEAN.replace("头痛,三天了，怎么办？", ',"头痛\r\n三天了，怎么办？"'),
        workbook([["问答"], [], *(line.split(",") for line in CLEAN.splitlines())], []),
    ],
    ids=range(14),
)
def test_tables_as_people_save_them(read, content):
    result = read(content)
    assert result.texts == TEXTS
    assert [record.meta["role"] for record in result.records] == ["question", "answer"] * 2


def test_other_columns_become_metadata_as_excel_shows_them(read):
    content = workbook(
        [
            ["question_id", "问题", "回答时间", "来源"],
            [1001, "头痛", datetime.date(2026, 3, 1), "网站甲"],
        ],
        [["说明", "作者"], ["导出自", "系统"]],
    )
    result = read(content)
    assert result.records[0].meta.items() >= {
        ("question_id", "1001"),
        ("回答时间", "2026-03-01"),
        ("source", "网站甲"),
    }
    assert (result.texts, list(result.notes)) == (["头痛"], ["OTHER_FILE"])


def test_a_cover_sheet_is_not_read_and_a_bare_list_of_texts_is(read, refusal):
    cover = [["导出自门诊系统。"]]
    result = read(workbook(cover, [["问题"], ["头痛"]], cover))
    assert (result.texts, result.notes["OTHER_FILE"][0]) == (["头痛"], 2)
    assert read(workbook([["头痛"], ["发热"]], [])).texts == ["头痛", "发热"]
    assert "Choose among" in refusal(workbook(cover, [["said", "told"], ["头痛", "休息"]]))


def test_unknown_headers_are_listed_and_can_be_chosen(read, refusal):
    content = "no,said,told\n" + "1,头痛,休息\n" * 3
    assert "Choose among: no, said, told" in refusal(content)
    assert read(content, question_columns=["Said"], answer_columns=["told"]).texts[:2] == [
        "头痛",
        "休息",
    ]


def test_a_chosen_column_that_is_absent_is_refused(refusal):
    assert "no column named “reply”" in refusal(
        CLEAN, question_columns=["ask"], answer_columns=["reply"]
    )


def test_columns_with_no_header_go_by_number(read):
    assert read("1,头痛三天。\n2,发热。\n", "a.csv", question_columns=["2"]).texts == [
        "头痛三天。",
        "发热。",
    ]


@pytest.mark.parametrize("content", ["text\n头痛,三天\n发热\n", "发热\n好\n头痛"])
def test_a_single_column_loses_no_row(read, content):
    assert read(content, "a.csv").texts == [line for line in content.split() if line != "text"]


def test_tsv_with_bare_quotation_marks(read):
    assert read('ask\tanswer\n"乳癖"是什么\t"增生\n').texts == ['"乳癖"是什么', '"增生']


@pytest.mark.parametrize(
    ("row", "cause"),
    [("头痛,三天,休息", "more cells than the header"), ('"头痛,休息', "quotation mark")],
)
def test_an_ambiguous_row_is_refused(refusal, row, cause):
    message = refusal(f"ask,answer\n好,好\n{row}\n好,好\n")
    assert "line 3: " in message
    assert cause in message


@pytest.mark.parametrize(
    "prose",
    [
        "头痛,发热\n咳嗽,有痰\n乏力,多汗\n头晕,眼花\n",
        "Yes, answer, please.\nIt hurts.\n",
        "问题\n头痛,三天\n",
    ],
)
def test_prose_with_commas_is_not_a_table(read, prose):
    assert read(prose).texts == prose.splitlines()


def test_the_entity_list_keeps_formulas_as_text():
    records = [
        Record("=1+1\x07痛", Markup([Span(0, 4, "@S")])),
        *[Record("痛", Markup([Span(0, 1, "S")]))] * 2,
    ]
    write_records(records, stream := io.BytesIO(), "entities")
    _, first, second = load_workbook(stream).active.iter_rows()
    assert [cell.value for cell in first] == ["痛", "S", 2, "痛"]
    assert [(cell.value, cell.data_type) for cell in second[:2]] == [("=1+1", "s"), ("@S", "s")]


@pytest.mark.parametrize("row", ['"头痛,休息', '"乳癖"是什么,增生', '头痛,"休息'])
def test_a_stray_quotation_mark_costs_one_row_on_request(read, row):
    content = f'ask,answer\n甲,乙\n{row}\n丙,丁\n"戊\n己",庚\n{row}\n辛,壬\n'
    result = read(content, skip_faulty=True)
    assert result.texts == ["甲", "乙", "丙", "丁", "戊\n己", "庚", "辛", "壬"]
    assert result.notes == {"FAULTY": (2, [3, 7])}


def test_quotation_marks_that_never_close_end_in_a_refusal(refusal):
    assert "quotation mark" in refusal("ask,answer\n" + 'a","b\n' * 50_000, skip_faulty=True)


def test_each_table_has_its_own_columns(tmp_path, read_path):
    (first := tmp_path / "a.csv").write_text("no,said\n1,头痛\n", "utf-8")
    (second := tmp_path / "b.csv").write_text("no,ask\n1,发热\n", "utf-8")
    own = {str(first): {"question_columns": ["said"]}}
    assert read_path(first, second, files=own).texts == ["头痛", "发热"]


def test_each_sheet_has_its_own_columns(read, refusal):
    content = workbook([["no", "said"], [1, "头痛"]], [["no", "told"], [1, "发热"]])
    assert read(content, question_columns=["said", "told"]).texts == ["头痛", "发热"]
    assert "no column named “sad”" in refusal(content, question_columns=["sad", "told"])


def test_a_markdown_fence_is_no_row(read):
    result = read("```csv\nquestion,answer\n头痛？,休息\n```\n")
    assert (result.texts, result.notes) == (["头痛？", "休息"], {"NOT_DATA": (2, [1, 4])})
