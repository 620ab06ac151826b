"""doccano's JSONL, in each shape that its versions have exported."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

from nermodels.formats import fields
from nermodels.formats.fields import Row
from nermodels.formats.json_rows import rows_of
from nermodels.formats.jsonl import dump_line
from nermodels.formats.offsets import Utf16Offsets, match_quote
from nermodels.formats.raw import RawRecord
from nermodels.formats.report import Kind, Place, Report
from nermodels.formats.source import Source
from nermodels.messages import UserError
from nermodels.records import Record
from nermodels.spans import Span

_SPAN_LIST_NAMES = ("label", "labels", "entities", "annotations")
_ROW_FIELDS = {"id", "text", "data", "annotator", "relations", "Comments", "annotation_approver"}
_ITEM_FIELDS = {"id", "start", "end", "start_offset", "end_offset", "label", "type", "text", "user"}
_ITEM_FIELDS |= {"created_at", "updated_at", "document", "example", "prob"}


def _span_field(row: Row) -> str | None:
    empty = None
    for key in _SPAN_LIST_NAMES:
        if (items := row.get(key)) == []:
            empty = empty or key
        elif type(items) is list and type(items[0]) in (list, dict):
            return key
    return empty


def _text_field(row: Row) -> str:
    return "data" if "data" in row and "text" not in row else "text"


def recognises(row: Row) -> bool:
    return _span_field(row) is not None


def read_row(row: Row, place: Place, source: Source) -> list[RawRecord]:
    text = fields.text_of(row, _text_field(row))
    report, key = source.report, _span_field(row) or ""
    meta = {}
    if len(row) > 2:  # it has more than its text and its spans
        report.note(Kind.RELATION, place, len(fields.list_of(row, "relations")))
        report.note(Kind.OTHER_ANNOTATION, place, len(fields.list_of(row, "Comments")))
        meta = fields.meta_of(row, {*_ROW_FIELDS, key}, place, report)
    annotator = fields.name_of(row.get("annotator"))
    by_person: dict[str | None, list[Span]] = {}
    in_units = Utf16Offsets.differ_in(text) and _counts_utf16(source)
    offsets = Utf16Offsets(text) if in_units else None
    for item in row[key]:
        person = fields.name_of(item.get("user")) if type(item) is dict else None
        span = _span(item, key)
        quote = fields.quote_in(item, span, text) if type(item) is dict else None
        if offsets and quote is None and _is_doccanos(key, item):
            given = span
            span = Span(offsets.to_points(span.start), offsets.to_points(span.end), span.label)
            report.note(Kind.FROM_UTF16, place, span != given)
        elif quote is not None:
            span = match_quote(span, quote, text, place, report)
        if type(item) is dict:
            fields.note_other_fields(item, _ITEM_FIELDS, place, report)
        by_person.setdefault(person or annotator, []).append(span)
    if not by_person:
        return [
            source.mark_unfinished(place, RawRecord(text, None, fields.id_of(row), annotator, meta))
        ]
    return [
        RawRecord(text, spans, fields.id_of(row), person, dict(meta))
        for person, spans in by_person.items()
    ]


def _is_doccanos(key: str, item: Any) -> bool:
    """Whether doccano itself writes this shape. Scripts write similar ones, in code points."""
    if type(item) is dict:
        return "start_offset" in item
    return key != "entities"


def _counts_utf16(source: Source) -> bool:
    return not source.options.code_points and not source.scan_once(_cuts_a_character)


def _cuts_a_character(source: Source) -> bool:
    """Whether an offset falls between the two units of a character, as none of doccano's does."""
    for _, row in rows_of(source):
        text = row.get(_text_field(row)) if type(row) is dict else None
        if type(text) is str and Utf16Offsets.differ_in(text) and (key := _span_field(row)):
            with suppress(UserError):
                spans = [_span(item, key) for item in row[key]]
                edges = [edge for span in spans for edge in (span.start, span.end)]
                if any(map(Utf16Offsets(text).splits_a_character, edges)):
                    return True
    return False


def _span(item: Any, key: str) -> Span:
    if type(item) is dict:
        return fields.make_span(
            item.get("start_offset", item.get("start")),
            item.get("end_offset", item.get("end")),
            item.get("label", item.get("type")),
        )
    if type(item) is not list or len(item) != 3:
        raise fields.wrong_field(key, "a list of [start, end, label]", " [起点, 终点, 标签] 的列表")
    return fields.make_span(*item)


def write(records: Iterable[Record], report: Report) -> Iterator[bytes]:
    for number, record in enumerate(records, 1):
        place = Place.of_record(number)
        markup = record.markup
        report.note(Kind.READS_BACK_OTHERWISE, place, markup is not None and not markup.spans)
        report.note(Kind.SUGGESTIONS_LEFT_OUT, place, bool(record.suggestions))
        spans = () if markup is None else markup.spans
        if spans and Utf16Offsets.differ_in(record.text):
            units = Utf16Offsets(record.text).to_units
            spans = [Span(units(span.start), units(span.end), span.label) for span in spans]
        # doccano reads the rows into a data frame, where an absent or null value becomes NaN.
        yield dump_line(
            {
                "id": "" if record.id is None else record.id,
                "text": record.text,
                "label": [(span.start, span.end, span.label) for span in spans],
                "annotator": record.annotator or "",
                "meta": record.meta,
            }
        )
