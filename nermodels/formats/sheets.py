"""Writes a table for people: as an Excel workbook, or as CSV. Its text never becomes a formula."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from itertools import chain, islice
from typing import Any

Cell = str | int | None

_ROWS_IN_A_SHEET = 1_000_000
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]")
#: Neo4j reads a backslash and a quotation mark, a cell's closing one too, as an escape.
_ESCAPING = re.compile(r'\\(?="|\Z)')


def workbook(
    title: str, columns: Sequence[tuple[str, int]], rows: Iterable[Sequence[Cell]]
) -> bytes:
    """`columns` has each one's heading and width. Rows past a sheet's end go on in another."""
    from openpyxl import Workbook  # slow to import, and needed nowhere else
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.utils import get_column_letter

    def cell(value: Cell) -> Any:
        if type(value) is not str:
            return value
        text = WriteOnlyCell(sheet, _NOT_IN_XML.sub("\ufffd", value))
        text.data_type = "s"  # or "=1+1" would be a formula
        return text

    book, rest = Workbook(write_only=True), iter(rows)
    while (first := list(islice(rest, 1))) or not book.sheetnames:
        sheet = book.create_sheet(title)
        sheet.freeze_panes = "A2"
        for number, (_, width) in enumerate(columns, 1):
            sheet.column_dimensions[get_column_letter(number)].width = width
        headings = [heading for heading, _ in columns]
        for row in chain([headings], first, islice(rest, _ROWS_IN_A_SHEET - 1)):
            sheet.append([cell(value) for value in row])
    book.save(content := io.BytesIO())
    return content.getvalue()


def safe_in_csv(value: Cell) -> Cell:
    """The cell, changed if Excel would run it or Neo4j would misread where it ends."""
    if type(value) is not str:
        return value
    return "'" * bool(_FORMULA.match(value)) + _ESCAPING.sub(r"\\ ", value)


def csv_line(row: Iterable[Cell]) -> bytes:
    """Text is quoted, so that a semicolon starts no cell. An empty cell is null in Neo4j."""
    csv.writer(line := io.StringIO(), quoting=csv.QUOTE_STRINGS).writerow(row)
    return line.getvalue().encode()


def listed(names: Iterable[str]) -> str | None:
    return "; ".join(sorted(names)) or None
