"""Typed access to the fields of a JSON row, with a message for each way that it can be wrong."""

from collections.abc import Collection, Set
from typing import Any

from nermodels.formats.report import Kind, Place, Report
from nermodels.messages import Message, UserError
from nermodels.spans import Span

Row = dict[str, Any]
#: Names under which tools give the words that a span covers.
_QUOTES = ("word", "mention", "entity", "entity_text", "mention_text", "span_text", "surface")
_EMPTY_VALUES: tuple[Any, ...] = (None, "", [], {})


def wrong_field(key: str, en: str, zh: str) -> UserError:
    return UserError(
        f'The field "{key}" is missing or is not {en}.', f"字段“{key}”缺失或不是{zh}。"
    )


def text_of(row: Row, key: str = "text") -> str:
    if type(text := row.get(key)) is not str:
        raise wrong_field(key, "a string", "字符串")
    return text


def list_of(row: Row, key: str) -> list[Any]:
    if (items := row.get(key)) is None:
        return []
    if type(items) is not list:
        raise wrong_field(key, "a list", "列表")
    return items


def objects_of(row: Row, key: str) -> list[Row]:
    items = list_of(row, key)
    for item in items:
        if type(item) is not dict:
            raise wrong_field(key, "a list of objects", "对象列表")
    return items


def name_of(value: Any) -> str | None:
    return None if value is None or value == "" else str(value)


def id_of(row: Row) -> str | int | None:
    value = row.get("id")
    return value if type(value) is int else name_of(value)


def meta_of(row: Row, known: Collection[str], place: Place, report: Report) -> Row:
    """The row's `meta`, and every field to which its format gives no meaning."""
    meta = row.get("meta")
    meta = dict(meta) if type(meta) is dict else {} if meta is None else {"meta": meta}
    for key, value in row.items():
        if key not in known and key != "meta":
            meta.setdefault(key, value)
            if value and type(value) in (list, dict) and _may_be_spans(key, value):
                report.note(Kind.UNREAD_FIELD, place)
    return meta


def _may_be_spans(key: str, value: Any) -> bool:
    nested = type(value) is list and type(value[0]) in (dict, list)
    return nested or any(word in key.lower() for word in ("label", "entit", "span", "ner"))


def label_of(value: Any) -> str:
    """Empty for anything but a name or a number."""
    return str(value).strip() if type(value) in (str, int) else ""


def make_span(start: Any, end: Any, label: Any) -> Span:
    if type(start) is int and type(end) is int and type(label) is str:
        return Span(start, end, label.strip())
    if type(label) not in (str, int):
        raise UserError("A span has no label.", "有一个标注缺少标签。")
    return Span(_offset(start), _offset(end), str(label).strip())


def note_other_fields(item: Row, known: Set[str], place: Place, report: Report) -> None:
    if not item.keys() <= known:
        others = [key[:40] for key in item if key not in known and item[key] not in _EMPTY_VALUES]
        names = ", ".join(others[:10])
        report.note(Kind.SPAN_FIELD, place, len(others), Message(names, names))


def whole_number(value: Any) -> int | None:
    """Also one that was written as 3.0 or "3"."""
    if type(value) is int or (type(value) is float and value.is_integer()):
        return int(value)
    is_digits = type(value) is str and value.strip().isdecimal() and len(value) < 20
    return int(value) if is_digits else None


def _offset(value: Any) -> int:
    if (number := whole_number(value)) is not None:
        return number
    raise UserError(
        "A span's start or end is missing or is not a whole number.",
        "有一个标注的起点或终点缺失，或不是整数。",
    )


def quote_in(item: Row, span: Span, text: str) -> Any:
    """The words that a span quotes. A field such as `entity` may instead name a concept."""
    if "text" in item:
        return item["text"]
    near, size = text[max(0, span.start - 2) : span.end + 2], span.end - span.start
    for key in _QUOTES:
        if type(words := item.get(key)) is str and len(words) - size in (0, 1) and words in near:
            return words
    return None


def confidence_of(row: Row, key: str, default: float = 1.0) -> float:
    if (value := row.get(key)) is None:
        return default
    if type(value) not in (int, float):
        raise wrong_field(key, "a number", "数字")
    return min(1.0, max(0.0, float(value)))
