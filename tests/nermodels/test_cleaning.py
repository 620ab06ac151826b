import pytest

from nermodels.cleaning import clean, mask_numbers, strip_html
from nermodels.formats.report import Place, Report
from nermodels.markup import Markup
from nermodels.records import Record


@pytest.mark.parametrize(
    "number",
    [
        "13800138000",
        "138-0013-8000",
        "138 0013 8000",
        "8613800138000",
        "１３８００１３８０００",
        "010-65550100",
        "11010519491231002X",
        "110105491231002",
    ],
)
def test_numbers_are_masked_in_place(number):
    assert mask_numbers(f"联系{number}。") == (f"联系{'*' * len(number)}。", 1)


def test_a_number_in_a_list_is_masked():
    assert mask_numbers("1.13800138000,13900139000") == ("1.***********,***********", 2)


@pytest.mark.parametrize("text", ["2026-03-01 1200mg", "HCG 135000", "批号202603011200"])
def test_doses_and_dates_are_not(text):
    assert mask_numbers(text) == (text, 0)


def test_html_is_stripped_and_comparisons_are_not():
    page = '<p class="a">血压&lt;140&nbsp;<b>正常</b></p><script>x("<p>")</script>'
    page += "复查<br/>谢谢<!-- 广告 -->"
    assert strip_html(page) == "血压<140 正常\n复查\n谢谢"
    assert strip_html("a<b 且 c>d，P<0.05 &copy") == "a<b 且 c>d，P<0.05 &copy"


def test_metadata_is_masked_too_and_labelled_text_is_left_alone():
    raw, labelled = Record("好", meta={"电话": 13800138000}), Record("<b>13800138000", Markup())
    for record in (raw, labelled):
        clean(record, Place(), Report(), html=True, numbers=True)
    assert (raw.meta, labelled.text) == ({"电话": "*" * 11}, "<b>13800138000")
