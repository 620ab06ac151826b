"""The JSON of two Chinese shared tasks: CMeEE and CCKS."""

from collections.abc import Iterable, Iterator

from nermodels.formats import fields
from nermodels.formats.fields import Row
from nermodels.formats.jsonl import dump_array
from nermodels.formats.offsets import match_quote
from nermodels.formats.raw import RawRecord
from nermodels.formats.report import Kind, Place, Report
from nermodels.formats.schema import Schema
from nermodels.formats.source import Source
from nermodels.records import Record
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


def write_cmeee(
    records: Iterable[Record], report: Report, schema: Schema | None
) -> Iterator[bytes]:
    return dump_array(_cmeee_rows(records, report))


def _cmeee_rows(records: Iterable[Record], report: Report) -> Iterator[Row]:
    """As its first edition has them: each entity's end is included."""
    empty: list[Place] | None = []  # until the first entity, which shows that a file is labelled
    for number, record in enumerate(records, 1):
        place, row = Place.of_record(number), Row(text=record.text)
        report.note(Kind.SUGGESTIONS_LEFT_OUT, place, bool(record.suggestions))
        if record.markup is not None:
            row["entities"] = [
                {
                    "start_idx": span.start,
                    "end_idx": span.end - 1,
                    "type": span.label,
                    "entity": record.text[span.start : span.end],
                }
                for span in record.markup.spans
            ]
            if record.markup.spans:
                empty = None
            elif empty is not None:
                empty.append(place)
        yield row
    for place in empty or ():
        report.note(Kind.READS_BACK_OTHERWISE, place)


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
