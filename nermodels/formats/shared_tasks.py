"""The JSON of two Chinese shared tasks: CMeEE and CCKS."""

from nermodels.formats import fields
from nermodels.formats.fields import Row
from nermodels.formats.offsets import match_quote
from nermodels.formats.raw import RawRecord
from nermodels.formats.report import Place
from nermodels.formats.source import Source
from nermodels.spans import Span


def is_cmeee(row: Row) -> bool:
    items = row.get("entities")
    return (
        bool(items) and type(items) is list and type(items[0]) is dict and "start_idx" in items[0]
    )


def read_cmeee_row(row: Row, place: Place, source: Source) -> list[RawRecord]:
    text, spans = fields.text_of(row), []
    for item in fields.objects_of(row, "entities"):
        span = fields.make_span(item.get("start_idx"), item.get("end_idx"), item.get("type"))
        quote = item.get("entity")
        if text[span.start : span.end] != quote:  # only its second edition excludes the end
            span = Span(span.start, span.end + 1, span.label)
        spans.append(match_quote(span, quote, text, place, source.report))
    meta = fields.meta_of(row, ("id", "text", "entities"), place, source.report)
    return [RawRecord(text, spans, fields.id_of(row), meta=meta)]


def is_ccks(row: Row) -> bool:
    return "originalText" in row


def read_ccks_row(row: Row, place: Place, source: Source) -> list[RawRecord]:
    spans = [
        fields.make_span(item.get("start_pos"), item.get("end_pos"), item.get("label_type"))
        for item in fields.objects_of(row, "entities")
    ]
    text = fields.text_of(row, "originalText")
    meta = fields.meta_of(row, ("id", "originalText", "entities"), place, source.report)
    return [RawRecord(text, spans if "entities" in row else None, fields.id_of(row), meta=meta)]
