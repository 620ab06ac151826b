"""Writes a table of relation triples, for Excel and for graph databases."""

import codecs
from collections.abc import Iterable, Iterator

from nermodels.formats.report import Kind, Place, Report
from nermodels.formats.schema import Schema
from nermodels.formats.sheets import Cell, csv_line, listed, safe_in_csv, workbook
from nermodels.records import Record
from nermodels.spans import Span

#: Each column's name in CSV, which a query can use unquoted, and its heading and width in Excel.
_COLUMNS = {
    "head": ("头实体 Head", 24),
    "head_label": ("头实体标签 Head label", 22),
    "relation": ("关系 Relation", 22),
    "tail": ("尾实体 Tail", 24),
    "tail_label": ("尾实体标签 Tail label", 22),
    "head_attributes": ("头实体属性 Head attributes", 26),
    "head_codes": ("头实体编码 Head codes", 22),
    "tail_attributes": ("尾实体属性 Tail attributes", 26),
    "tail_codes": ("尾实体编码 Tail codes", 22),
    "sentence": ("句子 Sentence", 100),
    "record": ("序号 Record", 12),
    "id": ("编号 ID", 12),
    "document": ("文档 Document", 16),
    "annotator": ("标注者 Annotator", 16),
    "head_start": ("头实体起点 Head start", 22),
    "head_end": ("头实体终点 Head end", 22),
    "tail_start": ("尾实体起点 Tail start", 22),
    "tail_end": ("尾实体终点 Tail end", 22),
}
#: Of a longer text, such as a whole brat document, a row has only the parts around its two spans.
_WHOLE_TEXT = 2_000
_CONTEXT = 200


def write_workbook(
    records: Iterable[Record], report: Report, schema: Schema | None
) -> Iterator[bytes]:
    rows = (row for _, row in _rows(records))
    yield workbook("关系 Relations", list(_COLUMNS.values()), rows)


def write_csv(records: Iterable[Record], report: Report, schema: Schema | None) -> Iterator[bytes]:
    yield codecs.BOM_UTF8 + ",".join(_COLUMNS).encode() + b"\r\n"  # Excel needs the mark
    for number, row in _rows(records):
        safe = [safe_in_csv(cell) for cell in row]
        report.note(Kind.CHANGED_CELL, Place.of_record(number), safe != row)
        yield csv_line(safe)


def _rows(records: Iterable[Record]) -> Iterator[tuple[int, list[Cell]]]:
    for number, record in enumerate(records, 1):
        if (markup := record.markup) is None:
            continue
        text, document = record.text, record.meta.get("document")
        for relation in markup.relations:
            head, tail = markup.spans[relation.head], markup.spans[relation.tail]
            row: list[Cell] = [text[head.start : head.end], head.label, relation.label]
            row += text[tail.start : tail.end], tail.label
            row += map(listed, (head.attributes, head.codes, tail.attributes, tail.codes))
            row += _sentence(text, head, tail), number, record.id
            row += None if document is None else str(document), record.annotator
            row += head.start, head.end, tail.start, tail.end
            yield number, row


def _sentence(text: str, head: Span, tail: Span) -> str:
    if len(text) <= _WHOLE_TEXT:
        return text
    (start, end), (later_start, later_end) = sorted(
        (max(0, span.start - _CONTEXT), span.end + _CONTEXT) for span in (head, tail)
    )
    if later_start <= end:
        return text[start : max(end, later_end)]
    return f"{text[start:end]} … {text[later_start:later_end]}"
