"""doccano's JSONL, in each shape that its versions have exported."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from itertools import count
from tempfile import TemporaryFile
from typing import Any

import orjson

from nermodels.formats import fields, layer_fields
from nermodels.formats.fields import Row
from nermodels.formats.json_rows import rows_of
from nermodels.formats.jsonl import dump_line
from nermodels.formats.links import Link, add_relations
from nermodels.formats.offsets import Utf16Offsets, match_quote
from nermodels.formats.raw import RawRecord
from nermodels.formats.report import Kind, Place, Report
from nermodels.formats.schema import Schema
from nermodels.formats.source import Source
from nermodels.formats.zips import CHUNK_BYTES
from nermodels.layers import LabelKind
from nermodels.messages import UserError
from nermodels.records import Record
from nermodels.spans import Span

_SPAN_LIST_NAMES = ("label", "labels", "entities", "annotations")
_ROW_FIELDS = {"id", "text", "data", "annotator", "relations", "Comments", "annotation_approver"}
_ITEM_FIELDS = {"id", "start", "end", "start_offset", "end_offset", "label", "type", "text", "user"}
_ITEM_FIELDS |= {"created_at", "updated_at", "document", "example", "prob"}
_LAYER_FIELDS = {LabelKind.RELATION: "relations", LabelKind.CATEGORY: "cats"}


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
    return _span_field(row) is not None or ("Comments" in row and bool(_category_field(row)))


def read_row(row: Row, place: Place, source: Source) -> list[RawRecord]:
    text = fields.text_of(row, _text_field(row))
    report, key = source.report, _span_field(row) or ""
    meta = {}
    categories: frozenset[str] = frozenset()
    if len(row) > 2:  # it has more than its text and its spans
        if "Comments" in row:
            report.note(Kind.OTHER_ANNOTATION, place, len(fields.list_of(row, "Comments")))
        known = {*_ROW_FIELDS, key}
        if ("cats" in row or "Comments" in row) and (named := _category_field(row)):
            known.add(named)
            categories = layer_fields.categories_in(row[named]) or categories
            categories = layer_fields.kept_categories(categories, place, source)
        meta = fields.meta_of(row, known, place, report)
    annotator, items = fields.name_of(row.get("annotator")), row.get(key, ())
    by_person: dict[str | None, list[Span]] = {}
    ids: dict[str | None, list[str]] = {}
    has_relations = bool(row.get("relations"))
    in_units = Utf16Offsets.differ_in(text) and _counts_utf16(source)
    offsets = Utf16Offsets(text) if in_units else None
    for item in items:
        person = fields.name_of(item.get("user")) if type(item) is dict else None
        span = _span(item, key)
        quote = fields.quote_in(item, span, text) if type(item) is dict else None
        if offsets and quote is None and _is_doccanos(row, key, item):
            given = span
            span = Span(offsets.to_points(span.start), offsets.to_points(span.end), span.label)
            report.note(Kind.FROM_UTF16, place, span != given)
        elif quote is not None:
            span = match_quote(span, quote, text, place, report)
        if type(item) is dict:
            fields.note_other_fields(item, _ITEM_FIELDS, place, report)
        by_person.setdefault(person or annotator, []).append(span)
        if has_relations:
            span_id = str(item.get("id")) if type(item) is dict else ""
            ids.setdefault(person or annotator, []).append(span_id)
    row_id = fields.id_of(row)
    records = [
        RawRecord(text, spans, row_id, person, {**meta})
        for person, spans in (by_person or {annotator: []}).items()
    ]
    if categories:
        for record in records:
            record.categories = categories
    if has_relations:
        own_ids = [(record, ids.get(record.annotator, ())) for record in records]
        add_relations(_links(row, place, report), own_ids, place, source)
    return records if by_person or categories else [source.mark_unfinished(place, records[0])]


def _category_field(row: Row) -> str | None:
    """`cats`, or a classification's `label`, where `Comments` shows that the row is doccano's."""
    key = "cats" if "cats" in row else "label" if "Comments" in row else None
    is_list = key is not None and type(row.get(key)) is list
    return key if key and is_list and layer_fields.categories_in(row[key]) is not None else None


def _links(row: Row, place: Place, report: Report) -> list[Link]:
    given = fields.list_of(row, "relations")
    links = [
        (str(each["from_id"]), str(each["to_id"]), fields.label_of(each.get("type")))
        for each in given
        if type(each) is dict and "from_id" in each and "to_id" in each
    ]
    report.note(Kind.RELATION, place, len(given) - len(links))
    return links


def _is_doccanos(row: Row, key: str, item: Any) -> bool:
    """Whether doccano itself writes this shape. Scripts write similar ones, in code points."""
    if type(item) is dict:
        return "start_offset" in item
    return key != "entities" or "cats" in row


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


def write(records: Iterable[Record], report: Report, schema: Schema | None) -> Iterator[bytes]:
    """doccano wants one shape for a whole file, and relations and categories need another."""
    rows = _rows(records, report)
    if schema is not None:
        kinds = {label.kind for label in schema}
        layers = {field for kind, field in _LAYER_FIELDS.items() if kind in kinds}
        yield from map(dump_line, _reshaped(rows, layers))
        return
    # Only the last record settles the shape, and a file keeps memory flat until then.
    with TemporaryFile(buffering=CHUNK_BYTES) as file:
        layers = set()
        for row in rows:
            if "relations" in row or "cats" in row:
                layers.update(row.keys() & _LAYER_FIELDS.values())
            file.write(dump_line(row))
        file.seek(0)
        if layers:
            yield from map(dump_line, _reshaped(map(orjson.loads, file), layers))
        else:
            yield from iter(lambda: file.read(CHUNK_BYTES), b"")


def _rows(records: Iterable[Record], report: Report) -> Iterator[Row]:
    """In the shape for plain spans. Any relations still name their spans by position."""
    for number, record in enumerate(records, 1):
        markup = record.markup
        spans = () if markup is None else markup.spans
        if markup is not None and not spans and not markup.categories:
            report.note(Kind.READS_BACK_OTHERWISE, Place.of_record(number))
        if record.suggestions:
            report.note(Kind.SUGGESTIONS_LEFT_OUT, Place.of_record(number))
        if spans and Utf16Offsets.differ_in(record.text):
            units = Utf16Offsets(record.text).to_units
            spans = [Span(units(span.start), units(span.end), span.label) for span in spans]
        # doccano reads the rows into a data frame, where an absent or null value becomes NaN.
        row: Row = {
            "id": "" if record.id is None else record.id,
            "text": record.text,
            "label": [(span.start, span.end, span.label) for span in spans],
            "annotator": record.annotator or "",
            "meta": record.meta,
        }
        if markup is not None and markup.relations:
            row["relations"] = [(each.head, each.tail, each.label) for each in markup.relations]
        if markup is not None and markup.categories:
            row["cats"] = sorted(markup.categories)
        yield row


def _reshaped(rows: Iterable[Row], layers: Collection[str]) -> Iterator[Row]:
    """The rows with `entities`, and these fields. doccano looks up ids across many rows at once."""
    span_ids, relation_ids = count(1), count(1)
    for row in rows:
        if layers or "relations" in row or "cats" in row:
            row["entities"] = spans = [
                {"id": next(span_ids), "label": label, "start_offset": start, "end_offset": end}
                for start, end, label in row.pop("label")
            ]
            for field in sorted(layers):
                row.setdefault(field, [])
            if "relations" in row:
                row["relations"] = [
                    {
                        "id": next(relation_ids),
                        "from_id": spans[head]["id"],
                        "to_id": spans[tail]["id"],
                        "type": label,
                    }
                    for head, tail, label in row["relations"]
                ]
        yield row
