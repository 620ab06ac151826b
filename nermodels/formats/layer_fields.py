"""What readers share for attributes, codes and categories. A JSON value may be mere metadata."""

from collections.abc import Mapping, Sequence
from typing import Any

from msgspec.structs import replace

from nermodels.formats import fields, limits
from nermodels.formats.fields import Row
from nermodels.formats.raw import span_to_suggestion
from nermodels.formats.report import Kind, Place, Report
from nermodels.formats.source import Source
from nermodels.layers import Layer
from nermodels.messages import Message, UserError
from nermodels.spans import Span, Suggestion


def names_in(value: Any) -> frozenset[str] | None:
    """One string or number, or a list of them. None for any other value."""
    names = set()
    for item in value if type(value) is list else (value,):
        if type(item) in (str, int, float):
            names.add(str(item).strip())
        elif item is not None:
            return None
    return frozenset(names - {""})


def categories_in(value: Any) -> frozenset[str] | None:
    """None for a value that cannot be categories, such as objects or running text."""
    names = None if value is None or value == "" else names_in(value)
    return names if names is not None and all(map(limits.is_label, names)) else None


def kept_categories(categories: frozenset[str], place: Place, source: Source) -> frozenset[str]:
    """Empty if their layer is left out. Readers ask, since categories make a record labelled."""
    if Layer.CATEGORIES in source.options.layers:
        return categories
    source.report.note(Kind.CATEGORIES_LEFT_OUT, place, len(categories))
    return frozenset()


def suggestions_of(
    items: Sequence[Row], spans: Sequence[Span], model: str, place: Place, report: Report
) -> list[Suggestion]:
    """The spans as suggestions, with the confidence and source of the objects that gave them."""
    report.note(Kind.SUGGESTED_LAYERS, place, sum(len(s.attributes) + len(s.codes) for s in spans))
    return [
        span_to_suggestion(
            span,
            confidence=fields.confidence_of(item, "confidence"),
            source=str(item.get("source") or model),
        )
        for item, span in zip(items, spans, strict=True)
    ]


def attribute_label(name: str, value: str | None, place: Place, report: Report) -> str:
    """`status=absent`, or the name alone for a flag, whose value is None."""
    if "=" in name:  # the first "=" of a label ends the attribute's name
        report.note(Kind.RENAMED_ATTRIBUTE, place)
        name = name.replace("=", "＝")
    return name.strip() if value is None else f"{name.strip()}={value.strip()}"


def with_layers(span: Span, item: Row, place: Place, report: Report) -> Span:
    """The span with the `attributes` and `codes` of the object that it was read from."""
    given = item.get("attributes") or {}
    if type(given) is dict:
        attributes = _attributes(given, place, report)
    elif (attributes := categories_in(given)) is None:  # a list of labels, as in ["negated"]
        _note_unread("attributes", place, report)
    listed = item.get("codes") or None
    if float in map(type, listed if type(listed) is list else (listed,)):
        raise UserError(
            'A code with a point needs quotation marks, as in "45.10": as a number it is 45.1.',
            '带小数点的编码须加引号，如 "45.10"：写成数字会变为 45.1。',
        )
    if (codes := names_in(listed)) is None:
        _note_unread("codes", place, report)
    return replace(span, attributes=attributes or frozenset(), codes=codes or frozenset())


def _attributes(given: Mapping[str, Any], place: Place, report: Report) -> frozenset[str] | None:
    labels = set()
    for name, values in given.items():
        for value in values if type(values) is list else (values,):
            if value is None or value is False or (type(value) is str and not value.strip()):
                continue
            label = attribute_label(name, None if value is True else str(value), place, report)
            if name.strip() and type(value) not in (dict, list) and limits.is_label(label):
                labels.add(label)
            else:
                _note_unread(f"attributes.{name[:40]}", place, report)
    return frozenset(labels)


def _note_unread(name: str, place: Place, report: Report) -> None:
    report.note(Kind.SPAN_FIELD, place, detail=Message(name, name))
