"""Our JSONL."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice

import orjson

from nermodels.formats import fields, layer_fields
from nermodels.formats.fields import Row
from nermodels.formats.json_rows import rows_of
from nermodels.formats.offsets import match_quote
from nermodels.formats.raw import RawRecord
from nermodels.formats.report import Kind, Place, Report
from nermodels.formats.schema import Schema
from nermodels.formats.source import Source
from nermodels.layers import LabelKind, Layer
from nermodels.markup import Markup, Relation
from nermodels.messages import UserError
from nermodels.records import Record
from nermodels.spans import Span, Suggestion

ROW_FIELDS = {"id", "text", "spans", "annotator", "model", "suggestions", "unknown_labels"}
_SPAN_FIELDS = {"start", "end", "label", "text", "confidence", "source", "attributes", "codes"}
#: Prodigy's answer and bookkeeping, which say nothing more about the entity.
_SPAN_FIELDS |= {"answer", "token_start", "token_end", "input_hash", "_input_hash"}
_LAYER_FIELDS = {LabelKind.RELATION: "relations", LabelKind.CATEGORY: "categories"}
#: With no schema, the writer looks this far ahead to tell which layers a corpus uses.
_ROWS_AHEAD = 1_000


def read_row(row: Row, place: Place, source: Source) -> list[RawRecord]:
    text = fields.text_of(row)
    record = RawRecord(text)
    if "id" in row or "annotator" in row:
        record.id, record.annotator = fields.id_of(row), fields.name_of(row.get("annotator"))
    if not ROW_FIELDS.issuperset(row):
        read = _read_layers(row, record, place, source)
        known = ROW_FIELDS | read if read else ROW_FIELDS
        record.meta = fields.meta_of(row, known, place, source.report)
    items = fields.objects_of(row, "spans")
    if _is_prediction(row, items):
        record.model = str(row.get("model") or "")
        record.suggestions = _suggestions(items, record, place, source.report)
        source.report.note(Kind.SUGGESTED_LAYERS, place, record.count_layers())
        record.unlabel()
        return [record]
    if row.get("spans") is not None:
        record.spans = list(read_spans(items, text, place, source.report))
    if "suggestions" in row:
        items = fields.objects_of(row, "suggestions")
        record.suggestions = _suggestions(items, record, place, source.report)
    if "unknown_labels" in row:
        names = fields.list_of(row, "unknown_labels")
        record.unknown_labels = frozenset(str(name).strip() for name in names)
    return [record]


def _read_layers(row: Row, record: RawRecord, place: Place, source: Source) -> set[str]:
    """Read `relations` and `categories`, unless they are metadata. Return the fields read."""
    read = set()
    if "categories" in row:
        categories = layer_fields.categories_in(row["categories"])
        if categories is None and layer_fields.names_in(row["categories"]):
            source.report.note(Kind.UNREAD_FIELD, place)  # one is too long, or has a line break
        if categories:
            categories = layer_fields.kept_categories(categories, place, source) or None
        elif categories is not None and row.get("spans") is None:
            is_used = Layer.CATEGORIES in source.options.layers and source.scan_once(
                _has_categories
            )
            categories = categories if is_used else None
        if categories is not None:
            record.spans, record.categories = [], categories
            read.add("categories")
    items = row.get("relations")
    if type(items) is list and (any(map(_ends, items)) if items else "spans" in row or bool(read)):
        record.relations = [_relation(item, place, source.report) for item in items]
        if items and Layer.RELATIONS in source.options.layers:
            record.spans = []  # so that they are checked, though the row has no `spans`
        read.add("relations")
    return read


def _has_categories(source: Source) -> bool:
    """Whether an empty list of categories is someone's answer, and not just an unused field."""
    rows = (row for _, row in rows_of(source) if type(row) is dict)
    return any(layer_fields.categories_in(row.get("categories")) for row in rows)


def _ends(item: object) -> tuple[int, int] | None:
    """A relation's head and tail. None if the item is something else."""
    if type(item) is not dict or "label" not in item:
        return None
    head, tail = fields.whole_number(item.get("head")), fields.whole_number(item.get("tail"))
    return None if head is None or tail is None else (head, tail)


def _relation(item: Row, place: Place, report: Report) -> Relation:
    if not (ends := _ends(item)):
        raise UserError(
            'A relation needs a "label", and a "head" and a "tail" that are positions in "spans".',
            "每个关系都需要“label”，以及表示在“spans”中的位置的“head”和“tail”。",
        )
    if len(item) > 3:
        fields.note_other_fields(item, {"head", "tail", "label"}, place, report)
    return Relation(*ends, fields.label_of(item["label"]))


def _is_prediction(row: Row, items: list[Row]) -> bool:
    for item in items:  # quicker than `any`, and every row is asked
        if item.get("confidence") is not None:
            return True
    return row.get("model") is not None


def read_spans(items: list[Row], text: str, place: Place, report: Report) -> Iterator[Span]:
    for item in items:
        span = fields.make_span(item.get("start"), item.get("end"), item.get("label"))
        if len(item) > 3:
            fields.note_other_fields(item, _SPAN_FIELDS, place, report)
            span = match_quote(span, fields.quote_in(item, span, text), text, place, report)
            if "attributes" in item or "codes" in item:
                span = layer_fields.with_layers(span, item, place, report)
        yield span


def _suggestions(
    items: list[Row], record: RawRecord, place: Place, report: Report
) -> list[Suggestion]:
    spans = list(read_spans(items, record.text, place, report))
    return layer_fields.suggestions_of(items, spans, record.model or "", place, report)


def record_to_row(record: Record) -> Row:
    row: Row = (
        {"text": record.text} if record.id is None else {"id": record.id, "text": record.text}
    )
    if (markup := record.markup) is not None:
        row["spans"] = _spans_to_rows(markup.spans)
        if markup.relations:
            row["relations"] = [
                {"head": relation.head, "tail": relation.tail, "label": relation.label}
                for relation in markup.relations
            ]
        if markup.categories:
            row["categories"] = sorted(markup.categories)
        if record.suggestions:
            row["suggestions"] = [_suggestion_to_row(each, "") for each in record.suggestions]
    elif record.suggestions or record.model is not None:
        model = record.suggestions[0].source if record.model is None else record.model
        row["spans"] = [_suggestion_to_row(each, model) for each in record.suggestions]
        row["model"] = model
    if record.annotator is not None:
        row["annotator"] = record.annotator
    if record.unknown_labels:
        row["unknown_labels"] = sorted(record.unknown_labels)
    if record.meta:
        row["meta"] = record.meta
    return row


def _spans_to_rows(spans: Iterable[Span]) -> list[Row]:
    rows = []
    for span in spans:
        row: Row = {"start": span.start, "end": span.end, "label": span.label}
        if span.attributes:
            row["attributes"] = _attributes_to_row(span.attributes)
        if span.codes:
            row["codes"] = sorted(span.codes)
        rows.append(row)
    return rows


def _attributes_to_row(labels: Iterable[str]) -> Row:
    """`status=absent` is `"status": "absent"`, a flag is `true`, and several values are a list."""
    values: dict[str, list[str | bool]] = {}
    for label in sorted(labels):
        name, equals, value = label.partition("=")
        values.setdefault(name, []).append(value if equals else True)
    return {name: each[0] if len(each) == 1 else each for name, each in values.items()}


def _suggestion_to_row(suggestion: Suggestion, model: str) -> Row:
    row = {
        "start": suggestion.start,
        "end": suggestion.end,
        "label": suggestion.label,
        "confidence": float(suggestion.confidence),
    }
    if suggestion.source and suggestion.source != model:
        row["source"] = suggestion.source
    return row


def dump_line(row: Row) -> bytes:
    line = orjson.dumps(row, option=_DUMP_OPTIONS)
    # Legal in JSON, but readers that use `splitlines` would break the line at these.
    for raw, escape in _LINE_BREAKS:
        if raw[0] in line:  # finding one byte is far quicker than finding several
            line = line.replace(raw, escape)
    return line


def dump_array(rows: Iterable[Row]) -> Iterator[bytes]:
    """A JSON array with a row on each line."""
    yield b"["
    for index, row in enumerate(rows):
        yield (b"," if index else b"\n") + dump_line(row)
    yield b"]\n"


_DUMP_OPTIONS = orjson.OPT_APPEND_NEWLINE | orjson.OPT_SERIALIZE_NUMPY
_LINE_BREAKS = [(chr(code).encode(), b"\\u%04x" % code) for code in (0x85, 0x2028, 0x2029)]


def write(records: Iterable[Record], report: Report, schema: Schema | None) -> Iterator[bytes]:
    """Every labelled row has the same fields: those of the layers that the corpus uses."""
    kinds = {label.kind for label in schema or ()}
    omits_spans = False
    if LabelKind.SPAN not in kinds:
        first = list(islice(records := iter(records), _ROWS_AHEAD))
        records = chain(first, records)
        seen = _kinds_in([record.markup for record in first if record.markup is not None])
        kinds |= seen
        # Without `spans`, a row is read as labelled only in a file that has some category.
        omits_spans = LabelKind.SPAN not in seen and LabelKind.CATEGORY in seen
    always = [field for kind, field in _LAYER_FIELDS.items() if kind in kinds]
    if not always:
        yield from map(dump_line, map(record_to_row, records))
        return
    for record in records:
        row = record_to_row(record)
        if record.markup is not None:
            for field in always:
                row.setdefault(field, [])
            if omits_spans and not row["spans"]:
                del row["spans"]
        yield dump_line(row)


def _kinds_in(markups: list[Markup]) -> set[LabelKind]:
    found = {
        LabelKind.SPAN: any(markup.spans for markup in markups),
        LabelKind.RELATION: any(markup.relations for markup in markups),
        LabelKind.CATEGORY: any(markup.categories for markup in markups),
    }
    return {kind for kind, is_found in found.items() if is_found}
