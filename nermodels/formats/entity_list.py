"""Writes an Excel list of a corpus's distinct entities."""

import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from nermodels.formats.report import Report
from nermodels.records import Record

_ROWS_IN_A_SHEET = 1_000_000
#: The characters shown on each side of an entity in its example.
_CONTEXT = 40
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def write(records: Iterable[Record], report: Report) -> Iterator[bytes]:
    """One row for each entity and label, most frequent first, with its first context."""
    from openpyxl import Workbook  # slow to import, and needed nowhere else
    from openpyxl.cell import WriteOnlyCell

    counts: Counter[tuple[str, str]] = Counter()
    examples = {}
    for record in records:
        for span in record.spans or ():
            counts[entity := (record.text[span.start : span.end], span.label)] += 1
            if entity not in examples:
                examples[entity] = record.text[max(0, span.start - _CONTEXT) : span.end + _CONTEXT]

    def text_cell(text: str) -> Any:
        cell = WriteOnlyCell(sheet, _NOT_IN_XML.sub("\ufffd", text))
        cell.data_type = "s"  # or "=1+1" would be a formula
        return cell

    workbook = Workbook(write_only=True)
    ranked = counts.most_common()
    for first in range(0, len(ranked) or 1, _ROWS_IN_A_SHEET):
        sheet = workbook.create_sheet("实体 Entities")
        sheet.freeze_panes = "A2"
        for column, width in zip("ABCD", (30, 18, 12, 100), strict=True):
            sheet.column_dimensions[column].width = width
        sheet.append(["实体 Entity", "标签 Label", "次数 Count", "例句 Example"])
        for entity, count in ranked[first : first + _ROWS_IN_A_SHEET]:
            sheet.append([*map(text_cell, entity), count, text_cell(examples[entity])])
    workbook.save(content := io.BytesIO())
    yield content.getvalue()
