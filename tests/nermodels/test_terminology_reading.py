import datetime
import io
import zipfile

import pytest
from openpyxl import Workbook

from nermodels.formats.source import Source
from nermodels.messages import UserError
from nermodels.terminology import gathering
from nermodels.terminology.columns import ColumnChoices
from nermodels.terminology.concepts import Concept
from nermodels.terminology.reading import read_sources, read_terminology
from nermodels.terminology.writing import write_terminology

PLAIN = [
    Concept("00.10", "化学治疗物质植入"),
    Concept("01.0", "颅穿刺"),
    Concept("59.8x00", "置管术"),
]
WITH_SYNONYMS = [Concept("R51", "头痛", ("头疼", "脑袋疼")), Concept("R05", "咳嗽")]


def read(content, sheet="", **choices):
    content = content.encode() if isinstance(content, str) else content
    source = Source("icd", lambda: io.BytesIO(content), len(content))
    return read_sources([source], ColumnChoices(**choices), sheet=sheet)


def notes(content, **choices):
    return " ".join(note.en for note in read(content, **choices).notes)


def table(row, *above):
    lines = (row.format(n=n, code=c.code, name=c.name) for n, c in enumerate(PLAIN, 1))
    return "\n".join([*above, *lines])


def workbook(number_format=None, **sheets):
    book = Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
        for cell in sheet["A"] if number_format else ():
            cell.number_format = number_format
    book.save(content := io.BytesIO())
    return content.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        table("{code}\t{name}"),
        table("{name},{code}"),
        table("{code}    {name}"),
        table("{code}|{name}", "Code|Description"),
        table("{n},{code},{name},手术"),
        table("手术,{n},{name},{code},2024-01-01"),
        table("{code};{name}", "sep=;", "编码;名称"),
        table("{code},{name}", "k,v"),
        table("{name},{code}", "术式,ICD-9-CM-3"),
        table("{n},{code},{name}", "id,code,name"),
        table("{code},{name},x{n}", "编码,编码名称,助记码"),
        table("{code},{name},1", "ICD9,名称,2019"),
        table('="{code}",{name}', "code,name"),
        table("'{code},\u200b {name}\0", "code,name"),
        table(
            "{code},{name},", "手术操作分类代码,,", "版本：3.0,编码表,", ",,", "主要编码,名称,类别"
        ),
        table("{code}\t{name}", "手术操作编码 2.0 版", ""),
        table(
            "一,00-99,操作,0{n},类目{n},{code},{name}",
            "章,章代码范围,章的名称,类目代码,类目名称,手术操作代码,手术操作名称",
        ),
        table("{code},{name}", "手术操作编码,手术操作名称").encode("gbk"),
        table("{code}\t{name}\r", "編碼\t名稱\r").encode("utf-16"),
        table("{code},{name}").encode("utf-8-sig"),
        table("{code},{name}").replace("59.8x", "５９．８ｘ"),
    ],
    ids=range(21),
)
def test_a_file_is_read_however_it_was_published(content):
    assert read(content).concepts == PLAIN


@pytest.mark.parametrize(
    "content",
    [
        "编码,名称,同义词\nR51,头痛,头疼|脑袋疼\nR05,咳嗽,无",
        "编码,名称,别名\nR51,头痛,头疼、脑袋疼\nR05,咳嗽,",
        'code,name,synonyms\nR51,头痛,"头疼,脑袋疼"\nR05,咳嗽,咳嗽',
        'code,name,synonyms\nR51,头痛,"头疼\n脑袋疼"\nR05,咳嗽',
        "code,name,synonyms\nR51,头痛,头疼,脑袋疼\nR05,咳嗽",
        "编码,别名1,名称,别名2\nR51,头疼,头痛,脑袋疼\nR05,,咳嗽,",
        "R51\t头痛\t头疼\t脑袋疼\nR05\t咳嗽",
        "R51\t头痛\nR05\t咳嗽\nR51\t头疼\nR51\t脑袋疼\nR51\t头痛",
    ],
)
def test_synonyms_come_in_one_cell_several_columns_or_several_rows(content):
    assert read(content).concepts == WITH_SYNONYMS


def test_a_name_keeps_its_commas_and_an_english_name_is_a_synonym():
    content = "代码\t英文名称\t中文名称\nA00.9\tCholera, unspecified\t霍乱，未特指"
    assert read(content).concepts == [Concept("A00.9", "霍乱，未特指", ("Cholera, unspecified",))]


def test_a_dagger_code_takes_its_asterisk_code_unless_the_column_is_chosen():
    content = (
        "主要编码,附加编码,疾病名称\nA01.001+,K77.0*,伤寒性肝炎\nC22.000,M81700/3,肝细胞癌\n"
        ",M80000/0,良性肿瘤\nA17.0† G01*,,结核性脑膜炎"
    )
    codes = [concept.code for concept in read(content).concepts]
    assert codes == ["A01.001+K77.0*", "C22.000", "M80000/0", "A17.0† G01*"]
    assert read(content, code="主要编码").concepts[0].code == "A01.001+"


def test_all_that_is_left_out_is_reported():
    lines = ["疾病编码表", "编码,名称", "第一章 传染病,", "A00,霍乱", ",无码", "编码,名称", "A01,"]
    lines += [*(f"B0{n},病{n}" for n in range(9)), "合计,11"]
    content = "\n".join(lines)
    assert len(read(content).concepts) == 11
    assert notes(content) == (
        "icd, 11 rows: codes from A “编码”; names from B “名称”. "
        "Titles, notes and repeated headers, left out: 4, first at icd, line 1. "
        "Rows with no code, left out: 1, first at icd, line 5. "
        "Codes with no name, kept: 1, first at icd, line 7."
    )


def test_codes_need_no_digits_under_a_header():
    found = read("code,name\nfever,发热\n咳,咳嗽\nA,消化道").concepts
    assert [concept.code for concept in found] == ["fever", "咳", "A"]


def test_columns_that_are_in_doubt_are_named_and_can_be_chosen():
    content = "国临版编码,国临版名称,医保版编码,医保版名称\nA00.100,霍乱甲,A00.100x001,霍乱乙"
    with pytest.raises(UserError, match="any of the columns A “国临版编码”, C “医保版编码”"):
        read(content)
    assert read(content, code="医保版编码").concepts == [Concept("A00.100x001", "霍乱乙")]
    chosen = read(content, code="a", name="4", synonyms=["国临版名称"])
    assert chosen.concepts == [Concept("A00.100", "霍乱乙", ("霍乱甲",))]
    with pytest.raises(UserError, match=r"no column “价格”\. The columns are A “国临版编码”"):
        read(content, code="价格")
    with pytest.raises(UserError, match="a column each"):
        read(content, code="A", name="A")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "no codes"),
        ("code,name\n", "no codes"),
        ("code,name\nR51,", "None of its codes has a name"),
        ("code,synonyms\nR51,头疼|脑袋疼", "No column of names"),
        ("头痛\n发热\n", "No column of codes"),
        ("R51\nR05\n", "No column of names"),
        ('{"code": "R51", "name": "头痛"}', "This is JSON"),
        ("R51,A1,头痛\nR05,B7,咳嗽", "any of the columns A, B"),
        ("code,name\nA00,Cholera, unspecified", "line 2: This row has more cells"),
        ('code,name\nA00,"霍乱\nA01,伤寒', "line 2: A quotation mark"),
        ("code,name\nA00," + "长" * 1001, "line 2: A code has at most"),
        ("code,name\n1.23457E+11,药", "line 2: Excel has taken"),
        (b"PK\x03\x04 broken", "damaged"),
        (b"%PDF-1.7\n" + bytes(range(256)) * 9, "binary"),
    ],
    ids=range(14),
)
def test_a_bad_file_is_refused_with_its_cause(content, cause):
    with pytest.raises(UserError, match=cause):
        read(content)


def test_reading_stops_at_the_first_row_past_the_limit(monkeypatch):
    monkeypatch.setattr(gathering, "MOST_ROWS", 300)
    rows = ["code,name", *(f"A{n},病" for n in range(301))]
    assert len(read("\n".join(rows[:-1])).concepts) == 300
    with pytest.raises(UserError, match="may have 300 rows"):
        read("\n".join([*rows, '"a stray mark that is never reached']))


def test_every_sheet_with_codes_is_read_unless_one_is_chosen():
    content = workbook(
        封面=[["版本", "2.0"], ["单位", "卫健委"]],
        疾病=[["疾病分类"], [], ["疾病名称", "疾病编码"], ["头痛", "R51"]],
        续=[[f"病{n}", f"Z{n}"] for n in range(10)],
        手术=[["编码", "名称"], ["00.10", "植入"]],
        修订=[[n, f"改动{n}处"] for n in range(1, 20)],
        空=[],
    )
    codes = [concept.code for concept in read(content).concepts]
    assert codes == ["R51", *(f"Z{n}" for n in range(10)), "00.10"]
    assert "no codes, left out: 2, first at icd [封面]" in notes(content)
    assert read(content, sheet="手术").concepts == [Concept("00.10", "植入")]
    with pytest.raises(UserError, match=r"no sheet “药品” among icd \[封面\]"):
        read(content, sheet="药品")


def test_numbers_are_read_as_the_workbook_shows_them():
    rows = [["code", "name"], [0.1, "甲"], [1, "乙"], [47.01, "丙"]]
    found = read(workbook("00.00", s=rows)).concepts
    assert [concept.code for concept in found] == ["00.10", "01.00", "47.01"]
    whole = read(workbook(s=[["code", "name"], [25064002, "头痛"]]))
    assert (whole.concepts[0].code, len(whole.notes)) == ("25064002", 1)


@pytest.mark.parametrize(
    "codes", [(0.1, 47.01), (47.1, "00.0x01"), (datetime.date(2024, 1, 2), "A1"), (10**17, "A1")]
)
def test_codes_that_excel_has_damaged_are_refused(codes):
    with pytest.raises(UserError, match="row 2: Excel has taken the code"):
        read(workbook(s=[["code", "name"], *([code, "名"] for code in codes)]))


def test_codes_that_excel_may_have_damaged_are_pointed_out():
    assert "lost no zeros: 1" in notes(workbook(s=[["code", "name"], [250.01, "糖尿病"]]))
    assert "may have cut short" in notes("0.1,药物\n0.1,植入\n47.01,切除")
    assert "may have cut short" not in notes("00.1,药物\n00.1,植入\n47.01,切除")


def test_a_zip_of_a_table_is_read():
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr("icd.csv", table("{code},{name}"))
    assert read(content.getvalue()).concepts == PLAIN


def test_what_is_written_is_read_back_the_same():
    concepts = [
        *PLAIN,
        *WITH_SYNONYMS,
        Concept("-1", "=1+1", ("霍乱，未特指",)),
        Concept("A1", "", ()),
        Concept("A2", "多", tuple(f"名{n}；别" for n in range(61))),
    ]
    assert read(write_terminology(concepts)).concepts == concepts


def test_the_published_procedure_codes_are_read_whole(shared):
    path = shared / "corpora/procedure-codes/icd-9-cm-3.tsv"
    lines = [line.split("\t") for line in path.read_text(encoding="utf-8").splitlines()]
    expected = [Concept(code, " ".join(name.split())) for code, name in lines]
    assert read_terminology(path).concepts == expected
