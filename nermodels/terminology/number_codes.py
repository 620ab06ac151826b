"""Codes that a spreadsheet took for numbers or dates, so that 00.10 became 0.1."""

import datetime
import io
import re
import zipfile
from collections.abc import Iterable, Iterator
from typing import Any

from nermodels.formats import workbooks
from nermodels.formats.report import Place
from nermodels.formats.source import Source
from nermodels.messages import UserError

_PADDED_FORMAT = re.compile(r"(0+)(?:\.(0+))?(?:_.|\\? )*(?:;.*)?")
_EXPONENT = re.compile(r"\d\.\d+E\+\d\d")
_HAS_PADDING = re.compile(r"0\d.*|\d+\.\d*0")
_DECIMAL = re.compile(r"\d+\.\d+")
#: Excel keeps no more digits of a number.
_MOST_DIGITS = 15


class NumberCell(str):
    """The text of a cell that a workbook holds as a number."""


class DateCell(str):
    pass


def typed_text(cell: Any) -> str:
    text = workbooks.cell_text(cell)
    if type(cell) in (int, float):
        return NumberCell(text)
    return DateCell(text) if isinstance(cell, datetime.date | datetime.time) else text


def check_not_rewritten(place: Place, code: str) -> None:
    """Refuse a code that cannot be told any more from what a spreadsheet made of it."""
    is_rounded = type(code) is NumberCell and ("e" in code or len(code) > _MOST_DIGITS)
    if is_rounded or type(code) is DateCell or _EXPONENT.fullmatch(code):
        raise damaged_code_error(place, code)


def damaged_code_error(place: Place, code: str) -> UserError:
    return place.error(
        f"Excel has taken the code {code} for a number or a date, which loses digits: 00.10 "
        "becomes 0.1. Upload the file as it was published, or give the column the format Text "
        "and enter its codes again.",
        f"Excel 把编码 {code} 当成了数字或日期，因而丢失了数位（如 00.10 变成 0.1）。"
        "请上传发布时的原始文件，或将该列设为“文本”格式后重新填入编码。",
    )


def shown_numbers(source: Source, sheet: int, column: int) -> Iterator[tuple[int, str]]:
    """The rows of a column's numbers that have a format such as 00.00, and how each is shown."""
    import openpyxl  # slow, but the usual reader does not give formats

    with source.open() as stream:
        content = io.BytesIO(stream.read())
    try:
        workbook = openpyxl.load_workbook(content, read_only=True, data_only=True)
    except zipfile.BadZipFile, KeyError, OSError, ValueError, TypeError:  # it is not an .xlsx
        return
    table = workbook[workbook.sheetnames[sheet]]
    table.reset_dimensions()  # some programs write wrong ones
    for (cell,) in table.iter_rows(min_col=column + 1, max_col=column + 1):
        is_number = type(cell.value) in (int, float)
        if is_number and (form := _PADDED_FORMAT.fullmatch(cell.number_format)):
            whole, places = len(form[1]), len(form[2] or "")
            shown = f"{cell.value:0{whole + bool(places) + places}.{places}f}"
            if float(shown) == cell.value:
                yield cell.row, shown


def lost_zeros(numbers: Iterable[str], others: Iterable[str]) -> bool:
    """Whether the other codes, or the numbers' differing widths, show that zeros are gone."""
    widths = {len(number.partition(".")[0]) for number in numbers if "." in number}
    return len(widths) > 1 or any(map(_HAS_PADDING.fullmatch, others))


def may_have_lost_zeros(repeated: Iterable[str], codes: Iterable[str]) -> bool:
    """Whether decimal codes coincide, as 00.1 and 00.10 do once Excel has saved them as text."""
    numbers = (code for code in codes if _DECIMAL.fullmatch(code))
    return any(map(_DECIMAL.fullmatch, repeated)) and not any(map(_HAS_PADDING.fullmatch, numbers))
