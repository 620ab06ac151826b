"""Attributes, codes, relations and categories, as the results of a Label Studio annotation."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from msgspec.structs import replace

from nermodels.formats import fields, layer_fields
from nermodels.formats.fields import Row
from nermodels.formats.json_rows import rows_of
from nermodels.formats.links import Link, add_relations
from nermodels.formats.raw import RawRecord
from nermodels.formats.report import Kind, Place
from nermodels.formats.source import Source
from nermodels.markup import Markup
from nermodels.messages import UserError
from nermodels.spans import Span

#: The names of the controls that we write. Each attribute with values has its own besides.
_FLAGS, _CODES, _CATEGORIES = "flags", "codes", "categories"
#: A control with such a name holds codes.
_CODE_CONTROL = re.compile(
    r"(?<![a-z])(?:codes?|icd|cui|snomed|umls|loinc|concept_?id)(?![a-z])|编码|代码", re.I
)
#: Goes before an attribute's name where that would be another control's, or be taken for codes.
_PREFIX = "attribute-"
_TAKEN = ("text", "label", _FLAGS, _CATEGORIES)
#: For a relation that was drawn with no label, as Label Studio allows.
_UNNAMED_RELATION = "related"


def is_span(result: Row) -> bool:
    return type(value := result.get("value")) is dict and "labels" in value


def target_of(result: Row) -> str:
    return str(result.get("to_name") or "")


def annotations_of(row: Row) -> list[Row]:
    return fields.objects_of(row, "annotations" if "annotations" in row else "completions")


def add_layers(
    results: Sequence[Row],
    texts: Sequence[tuple[RawRecord, Sequence[Row]]],
    place: Place,
    source: Source,
) -> None:
    """Put an annotation's other results into its records, each given with its spans' results.

    Categories go to the first record. Whatever fits no layer is reported.
    """
    links: list[Link] = []
    about: dict[str, list[Row]] = {}
    categories: set[str] = set()
    for result in results:
        value = result.get("value")
        if result.get("type") == "relation":
            links += _links(result)
        elif type(value) is dict and "start" in value:
            if "labels" not in value:
                about.setdefault(_region(result), []).append(result)
        elif found := _categories(result, source):
            categories |= found
        elif not is_span(result):
            source.report.note(Kind.OTHER_ANNOTATION, place)
    texts[0][0].categories = layer_fields.kept_categories(frozenset(categories), place, source)
    said = {region: _layers(each, place, source) for region, each in about.items()}
    for record, regions in texts:
        record.spans = [
            replace(span, **said.get(_region(result), {}))
            for span, result in zip(record.spans or (), regions, strict=True)
        ]
        for result in regions:
            about.pop(_region(result), None)
    ids = [(record, [str(result.get("id")) for result in regions]) for record, regions in texts]
    add_relations(links, ids, place, source)
    source.report.note(Kind.OTHER_ANNOTATION, place, sum(map(len, about.values())))


def _region(result: Row) -> str:
    """The results about one region share an id. A script may give them only the same place."""
    value = result["value"]
    return str(result.get("id") or (target_of(result), value.get("start"), value.get("end")))


def _links(result: Row) -> Iterator[Link]:
    start, end, direction = (
        str(result.get("from_id")),
        str(result.get("to_id")),
        result.get("direction"),
    )
    for label in fields.list_of(result, "labels") or [_UNNAMED_RELATION]:
        if direction != "left":
            yield start, end, fields.label_of(label)
        if direction in ("left", "bi"):
            yield end, start, fields.label_of(label)


def _layers(results: Iterable[Row], place: Place, source: Source) -> dict[str, frozenset[str]]:
    """The attributes and codes that these results give their region."""
    attributes: set[str] = set()
    codes: set[str] = set()
    for result in results:
        control, value = str(result.get("from_name") or result.get("type")), result["value"]
        if _CODE_CONTROL.search(control) and not control.startswith(_PREFIX):
            typed = value.get("text") if result.get("type") == "textarea" else None
            leaves = [path[-1] for path in _paths(value)]
            found = layer_fields.names_in(typed or leaves or value.get("choices"))
            codes |= found or set()
        else:
            name = control.removeprefix(_PREFIX)
            chosen = _chosen(value) or layer_fields.names_in(
                value.get("number", value.get("rating"))
            )
            found = layer_fields.categories_in(
                [
                    each
                    if control == _FLAGS
                    else layer_fields.attribute_label(name, each, place, source.report)
                    for each in chosen or ()
                ]
            )
            attributes |= found or set()
        source.report.note(Kind.OTHER_ANNOTATION, place, not found)
    return {"attributes": frozenset(attributes), "codes": frozenset(codes)}


def _paths(value: Row) -> list[list[Any]]:
    """The paths from the root of a taxonomy to each item that was chosen."""
    paths = value.get("taxonomy")
    return [each for each in paths if type(each) is list and each] if type(paths) is list else []


def _chosen(value: Any) -> frozenset[str] | None:
    if type(value) is not dict:
        return None
    paths = ["/".join(map(str, path)) for path in _paths(value)]
    return layer_fields.categories_in(paths or value.get("choices"))


def _categories(result: Row, source: Source) -> frozenset[str]:
    """The choices about a whole text. Several controls may each have a "yes", so they are named."""
    if not (chosen := _chosen(result.get("value"))):
        return frozenset()
    if source.scan_once(_has_several_controls):
        return frozenset(f"{result.get('from_name')}/{each}" for each in chosen)
    return chosen


def _has_several_controls(source: Source) -> bool:
    controls = set()
    for _, row in rows_of(source):
        try:
            for annotation in annotations_of(row) if type(row) is dict else ():
                for result in fields.objects_of(annotation, "result"):
                    if _chosen(result.get("value")) and "start" not in result["value"]:
                        controls.add(str(result.get("from_name")))
        except UserError:  # the pass that reads the row says what is wrong with it
            continue
    return len(controls) > 1


def layer_results(markup: Markup, span_results: Sequence[Row]) -> Iterator[Row]:
    """The results for all but the spans. Those of the spans are given the ids that these need."""
    for position, (span, result) in enumerate(zip(markup.spans, span_results, strict=True)):
        result["id"] = f"s{position}"
        extent = {"start": span.start, "end": span.end}
        for control, choices in _choices(span).items():
            value = extent | {"text": result["value"]["text"], "choices": choices}
            yield result | {"from_name": control, "type": "choices", "value": value}
        if span.codes:
            value = extent | {"text": sorted(span.codes)}
            yield result | {"from_name": _CODES, "type": "textarea", "value": value}
    for relation in markup.relations:
        ends = {"from_id": f"s{relation.head}", "to_id": f"s{relation.tail}"}
        yield ends | {"type": "relation", "direction": "right", "labels": [relation.label]}
    if markup.categories:
        control_of_text = {"from_name": _CATEGORIES, "to_name": "text", "type": "choices"}
        yield control_of_text | {"value": {"choices": sorted(markup.categories)}}


def _choices(span: Span) -> dict[str, list[str]]:
    choices: dict[str, list[str]] = {}
    for label in sorted(span.attributes):
        name, equals, value = label.partition("=")
        is_taken = name in _TAKEN or name.startswith(_PREFIX) or _CODE_CONTROL.search(name)
        control = _PREFIX * bool(is_taken) + name if equals else _FLAGS
        choices.setdefault(control, []).append(value if equals else name)
    return choices
