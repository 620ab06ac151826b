"""doccano's JSONL, in each shape that its versions have exported."""

from collections.abc import Iterable, Iterator
from typing import Any

from nermodels.formats import fields
from nermodels.formats.fields import Row
from nermodels.formats.jsonl import dump_line
from nermodels.formats.report import Kind, Place, Report
from nermodels.formats.source import Source
from nermodels.records import Record
from nermodels.spans import Span

_SPAN_FIELDS = ("label", "labels", "entities", "annotations")
_KNOWN = {"id", "text", "data", "annotator", "relations", "Comments", "annotation_approver"}


def _span_field(row: Row) -> str | None:
    empty = None
    for key in _SPAN_FIELDS:
        if (items := row.get(key)) == []:
            empty = empty or key
        elif type(items) is list and type(items[0]) in (list, dict):
            return key
    return empty


def recognises(row: Row) -> bool:
    return _span_field(row) is not None


def read_row(row: Row, place: Place, source: Source) -> list[Record]:
    text = fields.text_of(row, "data" if "data" in row and "text" not in row else "text")
    report, key = source.report, _span_field(row) or ""
    meta = {}
    if len(row) > 2:  # it has more than its text and its spans
        report.note(Kind.RELATION, place, len(fields.list_of(row, "relations")))
        report.note(Kind.OTHER_ANNOTATION, place, len(fields.list_of(row, "Comments")))
        meta = fields.meta_of(row, {*_KNOWN, key}, place, report)
    annotator = fields.name_of(row.get("annotator"))
    by_person: dict[str | None, list[Span]] = {}
    for item in row[key]:
        person = fields.name_of(item.get("user")) if type(item) is dict else None
        by_person.setdefault(person or annotator, []).append(_span(item, text, place, report))
    if not by_person:
        return [source.unfinished(place, Record(text, None, fields.id_of(row), annotator, meta))]
    return [
        Record(text, spans, fields.id_of(row), person, dict(meta))
        for person, spans in by_person.items()
    ]


def _span(item: Any, text: str, place: Place, report: Report) -> Span:
    if type(item) is dict:
        span = fields.make_span(
            item.get("start_offset", item.get("start")),
            item.get("end_offset", item.get("end")),
            item.get("label", item.get("type")),
        )
        return fields.match_quote(span, item.get("text"), text, place, report)
    if type(item) is not list or len(item) != 3:
        raise fields.wrong_field(
            "label", "a list of [start, end, label]", " [起点, 终点, 标签] 的列表"
        )
    return fields.make_span(*item)


def write(records: Iterable[Record], report: Report) -> Iterator[bytes]:
    for number, record in enumerate(records, 1):
        place = Place("", number, "record")
        report.note(Kind.READS_BACK_OTHERWISE, place, record.spans is not None and not record.spans)
        report.note(Kind.SUGGESTIONS_LEFT_OUT, place, bool(record.suggestions))
        row = {
            "id": record.id,
            "text": record.text,
            "label": [tuple(span) for span in record.spans or ()],
            "annotator": record.annotator,
            "meta": record.meta or None,
        }
        yield dump_line({key: value for key, value in row.items() if value is not None})
