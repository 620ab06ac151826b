"""Label Studio's JSON, with every annotation and prediction of a task, and its flat JSON-MIN."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any

from nermodels.formats import fields
from nermodels.formats.fields import Row
from nermodels.formats.json_rows import rows_of
from nermodels.formats.jsonl import dump_array
from nermodels.formats.label_studio_layers import (
    add_layers,
    annotations_of,
    is_span,
    layer_results,
    target_of,
)
from nermodels.formats.offsets import match_quote
from nermodels.formats.raw import RawRecord, span_to_suggestion
from nermodels.formats.report import Kind, Place, Report
from nermodels.formats.schema import Schema
from nermodels.formats.source import Source
from nermodels.messages import UserError
from nermodels.records import Record
from nermodels.spans import Span, Suggestion

_BOOKKEEPING = {"id", "annotator", "annotation_id", "created_at", "updated_at", "lead_time"}
#: What a task holds when its `<Text>` has `valueType="url"`.
_ADDRESS = re.compile(
    r"(?:/data/|/storage-data/|/tasks/\d+/|upload/\d+/|(?:s3|gs|azure-blob)://)[^\n]{1,1000}"
    r"|https?://[!-~]+|(?:https?:/)?/[^\n]{1,1000}\.txt"
)


def recognises(row: Row) -> bool:
    return type(row.get("data")) is dict and "text" not in row


def read_row(row: Row, place: Place, source: Source) -> list[RawRecord]:
    content, report = row["data"], source.report
    submitted = [
        annotation
        for annotation in annotations_of(row)
        if not (annotation.get("was_cancelled") or annotation.get("skipped"))
    ]
    # An export may list predictions by their ids alone.
    predictions = [each for each in fields.list_of(row, "predictions") if type(each) is dict][-1:]
    others = len(fields.list_of(row, "predictions")) - len(predictions)
    report.note(Kind.OTHER_ANNOTATION, place, others + len(fields.list_of(row, "drafts")))
    answers = [(each, _span_results(each)) for each in (*submitted, *predictions)]
    regions: dict[str, list[Row]] = {}
    for _, results in answers:
        for result in results:
            regions.setdefault(target_of(result), []).append(result["value"])
    if not regions:
        regions[(len(_string_fields(content)) > 1 and source.scan_once(_first_target)) or ""] = []
    keys = {name: _text_field(content, name, each, source) for name, each in regions.items()}
    known = (*keys.values(), "annotator")
    meta = fields.meta_of({"meta": row.get("meta")} | content, known, place, report)
    texts = [key for key in content if key in keys.values()] or ["text"]
    if len(texts) > 1:
        meta.setdefault("document", place.document)
    named = fields.name_of(content.get("annotator"))
    by_text: dict[str, list[RawRecord]] = {key: [] for key in texts}
    suggestions: dict[str, list[Suggestion]] = {}
    for index, (answer, results) in enumerate(answers):
        found: dict[str, tuple[RawRecord, list[Row]]] = {}
        for key in texts:
            text, spans, sources = fields.text_of(content, key), [], []
            for result in results:
                if keys[target_of(result)] == key:
                    for span in _spans(result["value"], text, place, report):
                        spans.append(span)
                        sources.append(result)
            person = named or _person(answer)
            found[key] = RawRecord(text, spans, fields.id_of(row), person, {**meta}), sources
        others = len(fields.list_of(answer, "result")) - len(results)
        if index >= len(submitted):
            report.note(Kind.SUGGESTED_LAYERS, place, others)
            for key, (record, sources) in found.items():
                pairs = zip(record.spans or (), sources, strict=True)
                suggestions[key] = [_suggestion(span, result, answer) for span, result in pairs]
            continue
        if others:
            add_layers(answer["result"], list(found.values()), place, source)
            # An answer with only notes means "no entity" only if the project asked for entities,
            # which a span anywhere in the file shows.
            is_blank = not results and not found[texts[0]][0].categories
            if is_blank and source.scan_once(_first_target) is None:
                continue
        for key, (record, _) in found.items():
            by_text[key].append(record)
    records: list[RawRecord] = []
    for key, own in by_text.items():
        if not own:
            blank = RawRecord(
                fields.text_of(content, key), None, fields.id_of(row), named, {**meta}
            )
            own.append(source.mark_unfinished(place, blank))
        own[0].suggestions = suggestions.get(key) or ()
        records += own
    return records


def _person(annotation: Row) -> str | None:
    person = annotation.get("completed_by")
    return fields.name_of(
        person.get("email") or person.get("id") if type(person) is dict else person
    )


def _suggestion(span: Span, result: Row, prediction: Row) -> Suggestion:
    confidence = fields.confidence_of(result if "score" in result else prediction, "score")
    model = str(prediction.get("model_version") or "")
    return span_to_suggestion(span, source=model, confidence=confidence)


def _first_target(source: Source) -> str | None:
    """The `to_name` of the file's first span. Tasks with no span are taken to use the same."""
    for _, row in rows_of(source):
        with suppress(UserError):
            for annotation in annotations_of(row) if type(row) is dict else ():
                for result in _span_results(annotation):
                    return target_of(result)
    return None


def _span_results(annotation: Row) -> list[Row]:
    spans, regions = [], []
    for result in fields.objects_of(annotation, "result"):
        if is_span(result):
            spans.append(result)
        elif type(value := result.get("value")) is dict and "start" in value:
            regions.append(result)
    if regions:  # a choice or a note about one span repeats that span's place
        starts = {str(span["value"].get("start")) for span in spans}
        for region in regions:
            if str(region["value"]["start"]) not in starts:
                raise _not_in_plain_text(str(region.get("type"))[:40])
    return spans


def _not_in_plain_text(kind: str) -> UserError:
    return UserError(
        f"Its regions ({kind}) cannot be read. Only those of <Labels> on a <Text> can be, not "
        "those on HTML, paragraphs or audio. Convert them to offsets into plain text.",
        f"无法读取其中的区域（{kind}）。只能读取 <Text> 上的 <Labels>，不能读取 HTML、段落或"
        "音频上的标注。请先转换成纯文本中的起止位置。",
    )


def _string_fields(content: Row) -> list[str]:
    return [key for key, value in content.items() if type(value) is str and key != "annotator"]


def _text_field(content: Row, target: str, regions: list[Row], source: Source) -> str:
    """The field that some regions are drawn on. An export names only the tag that shows it."""
    strings = _string_fields(content)
    key = _choose_field(content, strings, target, regions, source) if len(strings) > 1 else None
    key = key or next(iter(strings), "text")
    text = fields.text_of(content, key)
    if _ADDRESS.fullmatch(text) and not (source.options.as_plain_text or _quoted(text, regions)):
        raise UserError(
            "The task holds the address of a file, and not its text. Put each file's text in "
            "place of its address.",
            "这个任务里是文件的地址，而不是文件的内容。请把每个地址替换成对应文件的文字。",
        )
    return key


def _choose_field(
    content: Row, keys: list[str], target: str, regions: list[Row], source: Source
) -> str:
    """Of the fields that fit the quotes: the tag's namesake, the user's choice, or `text`."""
    options = source.options
    chosen = [*(options.question_columns or ()), *(options.answer_columns or ())]
    if wanted := [key for key in keys if key in chosen]:
        source.columns, source.question_columns = keys, wanted
    fitting = [key for key in keys if _quoted(content[key], regions)] or keys
    for likely in ([target], wanted, ["text"], fitting):
        if len(found := [key for key in likely if key in fitting]) == 1:
            return found[0]
    if not regions or len({content[key] for key in fitting}) == 1:
        return max(fitting, key=lambda key: len(content[key]))
    source.columns = keys
    listed = ", ".join(key[:40] for key in fitting[:20])
    raise UserError(
        f"The export does not say which field was labelled. Choose one (--question): {listed}.",
        f"导出的文件没有说明标注的是哪个字段。请选择其中一个（--question）：{listed}。",
    )


def _quoted(text: str, regions: list[Row]) -> bool:
    """Whether the regions quote their words, and `text` has those words in those places."""
    if not regions or not all(region.get("text") for region in regions):
        return False
    try:
        return all(list(_spans(region, text, Place(), Report())) for region in regions)
    except UserError:
        return False


def _spans(region: Row, text: str, place: Place, report: Report) -> Iterator[Span]:
    if "startOffset" in region and type(region.get("start")) is str:
        raise _not_in_plain_text("HTML")
    for label in fields.list_of(region, "labels") or [""]:
        span = fields.make_span(region.get("start"), region.get("end"), label)
        yield match_quote(span, region.get("text"), text, place, report)


def _holds_regions(value: Any) -> bool:
    return bool(value) and type(value) is list and type(value[0]) is dict and "labels" in value[0]


def recognises_flat(row: Row) -> bool:
    return "annotation_id" in row or any(map(_holds_regions, row.values()))


def read_flat_row(row: Row, place: Place, source: Source) -> list[RawRecord]:
    content = {key: value for key, value in row.items() if key not in _BOOKKEEPING}
    span_fields = [name for name, value in content.items() if _holds_regions(value)]
    regions: dict[str, list[Row]] = {}
    for name in span_fields:
        each = fields.objects_of(content, name)
        regions.setdefault(_text_field(content, "", each, source), []).extend(each)
    if regions:
        source.question_columns = list(regions)
    else:  # the field that the rows above were labelled in
        regions[_text_field(content, next(iter(source.question_columns), ""), [], source)] = []
    meta = fields.meta_of(content, (*regions, *span_fields), place, source.report)
    if len(regions) > 1:
        meta.setdefault("document", place.document)
    records = []
    for key, each in regions.items():
        text = content[key]
        spans = [span for region in each for span in _spans(region, text, place, source.report)]
        record = RawRecord(
            text, spans, fields.id_of(row), fields.name_of(row.get("annotator")), {**meta}
        )
        # JSON-MIN writes a skipped task just as it writes one with no entity.
        records.append(record if spans else source.mark_unfinished(place, record))
    return records


def write(records: Iterable[Record], report: Report, schema: Schema | None) -> Iterator[bytes]:
    return dump_array(map(_to_task, records))


def _to_task(record: Record) -> Row:
    task: Row = {} if record.id is None else {"id": record.id}
    task["data"] = {"text": record.text}
    if record.annotator is not None:  # `completed_by` would have to name one of its accounts
        task["data"]["annotator"] = record.annotator
    if record.meta:
        task["meta"] = record.meta
    if (markup := record.markup) is not None:
        results = _to_results(markup.spans, record.text)
        if markup.layers():
            results += list(layer_results(markup, results))
        task["annotations"] = [{"result": results}]
    if record.suggestions:
        results = _to_results([each.span for each in record.suggestions], record.text)
        for result, suggestion in zip(results, record.suggestions, strict=True):
            result["score"] = suggestion.confidence
        model = record.model or record.suggestions[0].source
        task["predictions"] = [{"model_version": model, "result": results}]
    return task


def _to_results(spans: Sequence[Span], text: str) -> list[Row]:
    return [
        {
            "from_name": "label",
            "to_name": "text",
            "type": "labels",
            "value": {
                "start": span.start,
                "end": span.end,
                "text": text[span.start : span.end],
                "labels": [span.label],
            },
        }
        for span in spans
    ]
