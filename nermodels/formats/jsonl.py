"""Our JSONL, and Prodigy's, which adds each person's verdict."""

from collections.abc import Iterable, Iterator

import orjson

from nermodels.formats import fields
from nermodels.formats.fields import Row
from nermodels.formats.report import Kind, Place, Report
from nermodels.formats.source import Source
from nermodels.records import Record
from nermodels.spans import Span, Suggestion

_OURS = {"id", "text", "spans", "annotator", "model", "suggestions", "unknown_labels"}
_PRODIGY = _OURS | {"answer", "tokens", "relations"}
_SPAN = {"start", "end", "label", "text", "confidence", "source"}
#: Prodigy's verdict and bookkeeping, which say nothing more about the entity.
_SPAN |= {"answer", "token_start", "token_end", "input_hash", "_input_hash"}
_VERDICTS = ("accept", "reject", "ignore")


def read_row(row: Row, place: Place, source: Source) -> list[Record]:
    text = fields.text_of(row)
    record = Record(text, None, fields.id_of(row), fields.name_of(row.get("annotator")))
    if not _OURS.issuperset(row):
        record.meta = fields.meta_of(row, _OURS, place, source.report)
    items = fields.objects_of(row, "spans")
    if row.get("model") is not None or any(item.get("confidence") is not None for item in items):
        record.model = str(row.get("model") or "")
        record.suggestions = _suggestions(items, record, place, source.report)
        return [record]
    if row.get("spans") is not None:
        record.spans = [_span(item, text, place, source.report) for item in items]
    if "suggestions" in row:
        items = fields.objects_of(row, "suggestions")
        record.suggestions = _suggestions(items, record, place, source.report)
    if "unknown_labels" in row:
        names = fields.list_of(row, "unknown_labels")
        record.unknown_labels = frozenset(str(name).strip() for name in names)
    return [record]


def is_prodigy(row: Row) -> bool:
    return "_input_hash" in row or ("text" in row and row.get("answer") in _VERDICTS)


def read_prodigy_row(row: Row, place: Place, source: Source) -> list[Record]:
    text, report = fields.text_of(row), source.report
    person = fields.name_of(row.get("_annotator_id") or row.get("_session_id"))
    public = {key: value for key, value in row.items() if not key.startswith("_")}
    record = Record(text, None, fields.id_of(row), person)
    record.meta = fields.meta_of(public, _PRODIGY, place, report)
    report.note(Kind.RELATION, place, len(fields.list_of(row, "relations")))
    items = fields.objects_of(row, "spans")
    accepted = [item for item in items if item.get("answer", "accept") == "accept"]
    report.note(Kind.OTHER_ANNOTATION, place, len(items) - len(accepted))
    record.spans = [_span(item, text, place, report) for item in accepted]
    if row.get("answer") == "accept":
        return [record]
    if "answer" not in row and not source.options.unfinished_as_labelled:  # a task not yet shown
        record.suggestions = _suggestions(accepted, record, place, report)
    return [source.unfinished(place, record)]


def _span(item: Row, text: str, place: Place, report: Report) -> Span:
    span = fields.make_span(item.get("start"), item.get("end"), item.get("label"))
    if len(item) == 3:
        return span
    fields.note_other_fields(item, _SPAN, place, report)
    return fields.match_quote(span, fields.quote_in(item, span, text), text, place, report)


def _suggestions(
    items: list[Row], record: Record, place: Place, report: Report
) -> list[Suggestion]:
    return [
        Suggestion(
            *_span(item, record.text, place, report),
            fields.confidence_of(item, "confidence"),
            str(item.get("source") or record.model or ""),
        )
        for item in items
    ]


def record_to_row(record: Record) -> Row:
    row: Row = (
        {"text": record.text} if record.id is None else {"id": record.id, "text": record.text}
    )
    if record.spans is not None:
        row["spans"] = [{"start": s, "end": e, "label": label} for s, e, label in record.spans]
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


def _suggestion_to_row(suggestion: Suggestion, model: str) -> Row:
    start, end, label, confidence, source = suggestion
    row = {"start": start, "end": end, "label": label, "confidence": float(confidence)}
    return row | {"source": source} if source and source != model else row


def dump_line(row: Row) -> bytes:
    line = orjson.dumps(row, option=orjson.OPT_APPEND_NEWLINE | orjson.OPT_SERIALIZE_NUMPY)
    # Legal in JSON, but readers that use `splitlines` would break the line at these.
    for raw, escape in _LINE_BREAKS:
        line = line.replace(raw, escape)
    return line


_LINE_BREAKS = [(chr(code).encode(), b"\\u%04x" % code) for code in (0x85, 0x2028, 0x2029)]


def write(records: Iterable[Record], report: Report) -> Iterator[bytes]:
    for record in records:
        yield dump_line(record_to_row(record))
