"""Label Studio's JSON, with every annotation and prediction of a task, and its flat JSON-MIN."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from nermodels.formats import fields
from nermodels.formats.fields import Row
from nermodels.formats.jsonl import dump_line
from nermodels.formats.report import Kind, Place, Report
from nermodels.formats.source import Source
from nermodels.records import Record
from nermodels.spans import Span, Suggestion

_BOOKKEEPING = {"id", "annotator", "annotation_id", "created_at", "updated_at", "lead_time"}


def recognises(row: Row) -> bool:
    return type(row.get("data")) is dict and "text" not in row


def read_row(row: Row, place: Place, source: Source) -> list[Record]:
    content, report = row["data"], source.report
    annotations = fields.objects_of(row, "annotations" if "annotations" in row else "completions")
    key = _text_field(content)
    text = fields.text_of(content, key)
    meta = fields.meta_of({"meta": row.get("meta")} | content, (key, "annotator"), place, report)
    named = fields.name_of(content.get("annotator"))
    records = []
    for annotation in annotations:
        if not annotation.get("was_cancelled"):
            spans = [span for span, _ in _results(annotation, text, place, report)]
            person = annotation.get("completed_by")
            person = person.get("email") or person.get("id") if type(person) is dict else person
            name = named or fields.name_of(person)
            records.append(Record(text, spans, fields.id_of(row), name, dict(meta)))
    if not records:
        records = [source.unfinished(place, Record(text, None, fields.id_of(row), named, meta))]
    # An export may list predictions by their ids alone.
    predictions = [each for each in fields.list_of(row, "predictions") if type(each) is dict]
    others = len(fields.list_of(row, "predictions")) - bool(predictions)
    report.note(Kind.OTHER_ANNOTATION, place, others + len(fields.list_of(row, "drafts")))
    if predictions:
        latest = predictions[-1]
        model = str(latest.get("model_version") or "")
        records[0].suggestions = [
            Suggestion(
                *span, fields.confidence_of(result if "score" in result else latest, "score"), model
            )
            for span, result in _results(latest, text, place, report)
        ]
    return records


def _text_field(content: Row) -> str:
    """The project's own set-up names the field. It is `text`, or else the longest string."""
    strings = [key for key, value in content.items() if type(value) is str]
    if "text" in content or not strings:
        return "text"
    return max(strings, key=lambda key: len(content[key]))


def _results(
    annotation: Row, text: str, place: Place, report: Report
) -> Iterator[tuple[Span, Row]]:
    for result in fields.objects_of(annotation, "result"):
        value = result.get("value")
        if type(value) is dict and "labels" in value:
            yield from ((span, result) for span in _spans(value, text, place, report))
        else:
            relation = result.get("type") == "relation"
            report.note(Kind.RELATION if relation else Kind.OTHER_ANNOTATION, place)


def _spans(region: Row, text: str, place: Place, report: Report) -> Iterator[Span]:
    for label in fields.list_of(region, "labels") or [""]:
        span = fields.make_span(region.get("start"), region.get("end"), label)
        yield fields.match_quote(span, region.get("text"), text, place, report)


def _holds_regions(value: Any) -> bool:
    return bool(value) and type(value) is list and type(value[0]) is dict and "labels" in value[0]


def recognises_flat(row: Row) -> bool:
    return "annotation_id" in row or any(map(_holds_regions, row.values()))


def read_flat_row(row: Row, place: Place, source: Source) -> list[Record]:
    content = {key: value for key, value in row.items() if key not in _BOOKKEEPING}
    key = _text_field(content)
    text = fields.text_of(content, key)
    span_fields = [name for name, value in content.items() if _holds_regions(value)]
    spans = [
        span
        for name in span_fields
        for region in fields.objects_of(content, name)
        for span in _spans(region, text, place, source.report)
    ]
    meta = fields.meta_of(content, (key, *span_fields), place, source.report)
    record = Record(text, spans, fields.id_of(row), fields.name_of(row.get("annotator")), meta)
    # JSON-MIN writes a skipped task just as it writes one with no entity.
    return [record if spans else source.unfinished(place, record)]


def write(records: Iterable[Record], report: Report) -> Iterator[bytes]:
    yield b"["
    for index, record in enumerate(records):
        task: Row = {} if record.id is None else {"id": record.id}
        task["data"] = {"text": record.text}
        if record.annotator is not None:  # `completed_by` would have to name one of its accounts
            task["data"]["annotator"] = record.annotator
        if record.meta:
            task["meta"] = record.meta
        if record.spans is not None:
            task["annotations"] = [{"result": _to_results(record.spans, record.text)}]
        if record.suggestions:
            results = _to_results([each.span for each in record.suggestions], record.text)
            for result, suggestion in zip(results, record.suggestions, strict=True):
                result["score"] = suggestion.confidence
            model = record.model or record.suggestions[0].source
            task["predictions"] = [{"model_version": model, "result": results}]
        yield (b"," if index else b"\n") + dump_line(task)
    yield b"]\n"


def _to_results(spans: Sequence[Span], text: str) -> list[Row]:
    return [
        {
            "from_name": "label",
            "to_name": "text",
            "type": "labels",
            "value": {"start": start, "end": end, "text": text[start:end], "labels": [label]},
        }
        for start, end, label in spans
    ]
