"""Prodigy's JSONL. Its spans are like ours, and each row says whether a person accepted it."""

from collections.abc import Sequence

from nermodels.formats import fields, layer_fields
from nermodels.formats.fields import Row
from nermodels.formats.jsonl import ROW_FIELDS, read_spans
from nermodels.formats.raw import RawRecord
from nermodels.formats.report import Kind, Place, Report
from nermodels.formats.source import Source
from nermodels.markup import Relation
from nermodels.spans import Span

_ROW_FIELDS = ROW_FIELDS | {"answer", "tokens", "relations"}
_ANSWERS = ("accept", "reject", "ignore")


def recognises(row: Row) -> bool:
    return "_input_hash" in row or ("text" in row and row.get("answer") in _ANSWERS)


def read_row(row: Row, place: Place, source: Source) -> list[RawRecord]:
    text, report = fields.text_of(row), source.report
    person = fields.name_of(row.get("_annotator_id") or row.get("_session_id"))
    public = {key: value for key, value in row.items() if not key.startswith("_")}
    record = RawRecord(text, None, fields.id_of(row), person)
    categories, read = _categories(row)
    record.meta = fields.meta_of(public, _ROW_FIELDS | read if read else _ROW_FIELDS, place, report)
    items = fields.objects_of(row, "spans")
    accepted = [item for item in items if item.get("answer", "accept") == "accept"]
    report.note(Kind.OTHER_ANNOTATION, place, len(items) - len(accepted))
    record.spans = spans = list(read_spans(accepted, text, place, report))
    if links := fields.list_of(row, "relations"):
        record.relations = _relations(links, accepted, place, report)
    if categories:
        record.categories = layer_fields.kept_categories(categories, place, source)
    if row.get("answer") == "accept":
        return [record]
    if "answer" not in row and not source.options.unfinished_as_labelled:  # not shown to anyone yet
        record.suggestions = layer_fields.suggestions_of(accepted, spans, "", place, report)
        report.note(Kind.SUGGESTED_LAYERS, place, len(record.relations) + len(categories))
    return [source.mark_unfinished(place, record)]


def _categories(row: Row) -> tuple[frozenset[str], set[str]]:
    """The categories, and the fields that they came from."""
    if "accept" in row and (chosen := layer_fields.categories_in(row["accept"])) is not None:
        options = row["options"] if type(row.get("options")) is list else []
        names = {  # an id that is a number says nothing without the option's text
            str(option["id"]): fields.label_of(option.get("text"))
            for option in options
            if type(option) is dict and type(option.get("id")) is int
        }
        return frozenset(names.get(each) or each for each in chosen), {"accept", "options"}
    if type(cats := row.get("cats")) is dict and all(each in (0, 1) for each in cats.values()):
        chosen = layer_fields.categories_in([name for name in cats if cats[name]])
        return (frozenset(), set()) if chosen is None else (chosen, {"cats"})
    # Other views use `label` as a heading. A label that was rejected stays in the metadata.
    is_confirmed = row.get("_view_id") == "classification" and row.get("answer") == "accept"
    if is_confirmed and (chosen := layer_fields.categories_in(row.get("label"))):
        return chosen, {"label"}
    return frozenset(), set()


def _relations(
    links: Sequence[object], spans: Sequence[Row], place: Place, report: Report
) -> list[Relation]:
    """Prodigy also joins words that are no span. Such a relation is left out."""
    positions = {_key(item): position for position, item in enumerate(spans)}
    relations = []
    for given in links:
        link = given if type(given) is dict else {}
        head, tail = (positions.get(_key(link.get(end))) for end in ("head_span", "child_span"))
        label = fields.label_of(link.get("label"))
        if head is None or tail is None or not label:
            report.note(Kind.RELATIONS_LEFT_OUT, place)
        else:
            relations.append(Relation(head, tail, label))
    return relations


def _key(item: object) -> Span | None:
    if type(item) is not dict or not fields.label_of(item.get("label")):
        return None
    return fields.make_span(item.get("start"), item.get("end"), item["label"])
