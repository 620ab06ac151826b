"""Our JSONL, and Prodigy's, which adds whether a person accepted each row."""

from collections.abc import Iterable, Iterator

import orjson

from nermodels.formats import fields, layer_fields
from nermodels.formats.fields import Row
from nermodels.formats.json_rows import rows_of
from nermodels.formats.offsets import match_quote
from nermodels.formats.raw import RawRecord, span_to_suggestion
from nermodels.formats.report import Kind, Place, Report
from nermodels.formats.source import Source
from nermodels.layers import Layer
from nermodels.markup import Relation
from nermodels.messages import UserError
from nermodels.records import Record
from nermodels.spans import Span, Suggestion

_ROW_FIELDS = {"id", "text", "spans", "annotator", "model", "suggestions", "unknown_labels"}
_PRODIGY_FIELDS = _ROW_FIELDS | {"answer", "tokens", "relations"}
_SPAN_FIELDS = {"start", "end", "label", "text", "confidence", "source", "attributes", "codes"}
#: Prodigy's answer and bookkeeping, which say nothing more about the entity.
_SPAN_FIELDS |= {"answer", "token_start", "token_end", "input_hash", "_input_hash"}
_PRODIGY_ANSWERS = ("accept", "reject", "ignore")


def read_row(row: Row, place: Place, source: Source) -> list[RawRecord]:
    text = fields.text_of(row)
    record = RawRecord(text)
    if "id" in row or "annotator" in row:
        record.id, record.annotator = fields.id_of(row), fields.name_of(row.get("annotator"))
    if not _ROW_FIELDS.issuperset(row):
        read = _read_layers(row, record, place, source)
        known = _ROW_FIELDS | read if read else _ROW_FIELDS
        record.meta = fields.meta_of(row, known, place, source.report)
    items = fields.objects_of(row, "spans")
    if _is_prediction(row, items):
        record.model = str(row.get("model") or "")
        record.suggestions = _suggestions(items, record, place, source.report)
        lost = len(record.relations) + len(record.categories)
        source.report.note(Kind.SUGGESTED_LAYERS, place, lost)
        record.spans, record.relations, record.categories = None, (), frozenset()
        return [record]
    if row.get("spans") is not None:
        record.spans = list(_spans(items, text, place, source.report))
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
        if categories is None:
            pass
        elif Layer.CATEGORIES not in source.options.layers:
            source.report.note(Kind.CATEGORIES_LEFT_OUT, place, len(categories))
        elif categories or row.get("spans") is not None or source.scan_once(_has_categories):
            record.spans, record.categories = [], categories
            read.add("categories")
    items = row.get("relations")
    if type(items) is list and (any(map(_is_relation, items)) if items else "spans" in row):
        record.relations = [_relation(item, place, source.report) for item in items]
        record.spans = [] if items else record.spans
        read.add("relations")
    return read


def _has_categories(source: Source) -> bool:
    """Whether an empty list of categories is someone's answer, and not just an unused field."""
    rows = (row for _, row in rows_of(source) if type(row) is dict)
    return any(layer_fields.categories_in(row.get("categories")) for row in rows)


def _is_relation(item: object) -> bool:
    return (
        type(item) is dict
        and "label" in item
        and type(item.get("head")) is type(item.get("tail")) is int
    )


def _relation(item: Row, place: Place, report: Report) -> Relation:
    if not _is_relation(item):
        raise UserError(
            'A relation needs a "label", and a "head" and a "tail" that are positions in "spans".',
            "每个关系都需要“label”，以及表示在“spans”中的位置的“head”和“tail”。",
        )
    if len(item) > 3:
        fields.note_other_fields(item, {"head", "tail", "label"}, place, report)
    return Relation(item["head"], item["tail"], fields.label_of(item["label"]))


def _is_prediction(row: Row, items: list[Row]) -> bool:
    for item in items:  # quicker than `any`, and every row is asked
        if item.get("confidence") is not None:
            return True
    return row.get("model") is not None


def is_prodigy(row: Row) -> bool:
    return "_input_hash" in row or ("text" in row and row.get("answer") in _PRODIGY_ANSWERS)


def read_prodigy_row(row: Row, place: Place, source: Source) -> list[RawRecord]:
    text, report = fields.text_of(row), source.report
    person = fields.name_of(row.get("_annotator_id") or row.get("_session_id"))
    public = {key: value for key, value in row.items() if not key.startswith("_")}
    record = RawRecord(text, None, fields.id_of(row), person)
    record.meta = fields.meta_of(public, _PRODIGY_FIELDS, place, report)
    report.note(Kind.RELATION, place, len(fields.list_of(row, "relations")))
    items = fields.objects_of(row, "spans")
    accepted = [item for item in items if item.get("answer", "accept") == "accept"]
    report.note(Kind.OTHER_ANNOTATION, place, len(items) - len(accepted))
    record.spans = list(_spans(accepted, text, place, report))
    if row.get("answer") == "accept":
        return [record]
    if (
        "answer" not in row and not source.options.unfinished_as_labelled
    ):  # Prodigy has not shown it yet
        record.suggestions = _suggestions(accepted, record, place, report)
    return [source.mark_unfinished(place, record)]


def _spans(items: list[Row], text: str, place: Place, report: Report) -> Iterator[Span]:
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
    spans = list(_spans(items, record.text, place, report))
    report.note(Kind.SUGGESTED_LAYERS, place, sum(len(s.attributes) + len(s.codes) for s in spans))
    return [
        span_to_suggestion(
            span,
            confidence=fields.confidence_of(item, "confidence"),
            source=str(item.get("source") or record.model or ""),
        )
        for item, span in zip(items, spans, strict=True)
    ]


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


_DUMP_OPTIONS = orjson.OPT_APPEND_NEWLINE | orjson.OPT_SERIALIZE_NUMPY
_LINE_BREAKS = [(chr(code).encode(), b"\\u%04x" % code) for code in (0x85, 0x2028, 0x2029)]


def write(records: Iterable[Record], report: Report) -> Iterator[bytes]:
    return map(dump_line, map(record_to_row, records))
