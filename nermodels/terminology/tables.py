"""The tables in a terminology's file, whichever kind of file that is."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from nermodels.formats import tables, workbooks
from nermodels.formats.report import Place
from nermodels.formats.source import Source
from nermodels.terminology.columns import looks_like_code
from nermodels.terminology.number_codes import typed_text

_JSON_OR_XML = re.compile(r'\s*([\[{]\s*(["{\[]|$)|<\?xml)')

Row = tuple[Place, Sequence[str]]


class Table(NamedTuple):
    source: Source
    #: That of the file, with the sheet's in brackets if there are several.
    name: str
    #: Which sheet of a workbook it is, from 0. None for a text file.
    sheet: int | None
    rows: Iterator[Row]


def tables_in(source: Source) -> Iterator[Table]:
    if workbooks.recognises(source):
        for number, (name, rows) in enumerate(workbooks.sheets(source, typed_text)):
            yield Table(source, name, number, rows)
    elif _JSON_OR_XML.match(source.head[0]):
        raise source.place().error(
            "This is JSON or XML. Give the terminology as a table: CSV, TSV or Excel.",
            "这是 JSON 或 XML 文件。请提供表格形式的术语集：CSV、TSV 或 Excel。",
        )
    elif separator := _separator(source):
        yield Table(source, source.name, None, tables.split_rows(source, separator))
    else:
        yield Table(source, source.name, None, _split_at_first_space(source))


def _separator(source: Source) -> str | None:
    """The one that sets most codes apart. None if a space does that better."""
    splits: dict[str | None, Sequence[Sequence[str]]] = {
        separator: tables.head_rows(source, separator) for separator in ("\t", *tables.SEPARATORS)
    }
    splits[None] = [line.split(maxsplit=1) for line in source.head[: len(splits["\t"])]]

    def score(separator: str | None) -> tuple[int, int]:
        rows = [[c for cell in row if (c := cell.strip())] for row in splits[separator]]
        split = [cells for cells in rows if len(cells) > 1]
        with_code = sum(any(map(looks_like_code, cells)) for cells in split)
        return (with_code, len(split)) if separator else (with_code // 2, 0)

    return max(splits, key=score)


def _split_at_first_space(source: Source) -> Iterator[Row]:
    with source.text() as lines:
        for number, line in enumerate(lines, 1):
            yield source.place(number), line.split(maxsplit=1)
