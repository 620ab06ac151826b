"""Signs that a row's other columns or JSON fields label its text, and are not mere metadata."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from nermodels.formats.lookalikes.in_text import LABEL, cell_has_labels, has_tag_row
from nermodels.messages import Message

# Names of fields.
_OFFSET_SUFFIX = r"[ _-]?(?:offset|pos|position|idx|index|char|ind|位置|下标|索引)?"
_START_NAME = re.compile(rf"(?:\w+[ _])?(?:start|begin|起始|开始|起点){_OFFSET_SUFFIX}", re.I)
_END_NAME = re.compile(rf"(?:\w+[ _])?(?:end|stop|结束|终止|终点){_OFFSET_SUFFIX}", re.I)
#: Weak evidence, since ordinary metadata has a "type" or a "category" too.
_LABEL_NAME = re.compile(
    r"label|entit|span|mention|tag|ner\b|type|category|标签|标注|实体|类[型别]", re.I
)
#: Strong evidence. It excludes "identity" and 实体瘤, a solid tumour.
_ENTITY_NAME = re.compile(r"(?<!id)entit|mention|spo_list|^ner($|_)|实体(?!瘤)", re.I)
#: These have offsets, but they only cut the text up.
_SEGMENT_NAMES = ("tokens", "words", "sentences", "segments")

_WORD = re.compile(r"\w{2,100}")
_INSIDE_TAG = re.compile(rf"I[-_]{LABEL}")


def labels_in_fields(fields: Mapping[str, Any], texts: Sequence[str]) -> Message | None:
    """What in one row's fields looks like labels for its texts, if anything does."""
    for name, value in fields.items():
        if name not in _SEGMENT_NAMES and _lists_entities(name, value, texts):
            return Message(f"entities in “{name[:40]}”", f"“{name[:40]}”中的实体")
    if _is_token_with_tag(fields, texts):
        return Message("a token and its tag on each row", "每行一个字或词及其标记")
    if _has_offset_columns(fields, texts):
        return Message("columns of offsets", "记录起止位置的列")
    return None


def _is_token_with_tag(fields: Mapping[str, Any], texts: Sequence[str]) -> bool:
    """As in `{"text": "痛", "tag": "I-症状"}`. A `B-` alone could be B-超, so it takes an `I-`."""
    is_token = len(texts) == 1 and len(texts[0]) <= 20
    return is_token and any(type(v) is str and _INSIDE_TAG.fullmatch(v) for v in fields.values())


def _has_offset_columns(fields: Mapping[str, Any], texts: Sequence[str]) -> bool:
    """A start, an end and a label. Dates such as 20260301 lie outside the text."""
    start, end = _offset(fields, _START_NAME), _offset(fields, _END_NAME)
    return 0 <= start <= end <= sum(map(len, texts)) and any(map(_LABEL_NAME.search, fields))


def _offset(fields: Mapping[str, Any], name: re.Pattern[str]) -> int:
    """The first whole number in a field of that name, or -1."""
    values = (str(value)[:20] for key, value in fields.items() if name.fullmatch(key[:40]))
    return next((int(value) for value in values if value.isdecimal()), -1)


def _lists_entities(name: str, value: Any, texts: Sequence[str]) -> bool:
    if type(value) is str:
        return cell_has_labels(value) or bool(_ENTITY_NAME.search(name) and _quotes(value, texts))
    if not value or type(value) not in (list, dict):
        return False
    if _ENTITY_NAME.search(name):
        return True
    named_as_labels = bool(_LABEL_NAME.search(name))
    for part in _containers(value):
        if type(part) is dict:
            found = _is_span_object(part, named_as_labels)
        else:  # the field itself may be a pair of numbers, as in "bp": [120, 80]
            found = (part is not value and _is_span_list(part, named_as_labels)) or _is_tags(part)
        if found:
            return True
    return False


def _quotes(cell: str, texts: Sequence[str]) -> bool:
    """Whether one of the cell's first two words is in the texts, as in `症状:头痛`."""
    words = [word for word in _WORD.findall(cell[:200])[:2] if not word.isdecimal()]
    return any(word in text for word in words for text in texts)


def _is_span_object(part: dict[str, Any], named_as_labels: bool) -> bool:
    """As in `{"start": 0, "end": 2}`. In a field of labels, a start is enough."""
    return _offset(part, _START_NAME) >= 0 and (named_as_labels or _offset(part, _END_NAME) >= 0)


def _is_span_list(part: list[Any], named_as_labels: bool) -> bool:
    """As in `[0, 2, "症状"]`. In a field of labels, the two numbers are enough."""
    numbers = sum(type(item) is int for item in part)
    return numbers == 2 and len(part) <= 5 and (named_as_labels or len(part) > 2)


def _is_tags(part: list[Any]) -> bool:
    return type(part[0]) is str and has_tag_row(" ".join(map(str, part[:400])))


def _containers(value: Any, depth: int = 0) -> Iterator[Any]:
    """A value, and the first few lists and objects inside it, unless they are empty."""
    if value and type(value) in (list, dict) and depth < 6:
        yield value
        for item in list(value.values() if type(value) is dict else value)[:5]:
            yield from _containers(item, depth + 1)
