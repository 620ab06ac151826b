"""The checks and repairs that follow every reader. This is the one place where reading flattens."""

from collections.abc import Sequence
from typing import Any

from nermodels.formats import limits
from nermodels.formats.offsets import check_inside
from nermodels.formats.raw import RawRecord
from nermodels.formats.report import Kind, Place, Report
from nermodels.messages import UserError
from nermodels.spans import Span, Suggestion, flatten


def check_record(record: RawRecord, place: Place, report: Report) -> None:
    """Refuse what cannot be stored, and leave the spans flat and in order."""
    length = len(record.text)
    if length > limits.TEXT_CHARACTERS:
        raise UserError(
            f"The text has {length:,} characters, and the limit is {limits.TEXT_CHARACTERS:,}.",
            f"文本有 {length:,} 个字符，超过了 {limits.TEXT_CHARACTERS:,} 的上限。",
        )
    if "\0" in record.text:
        raise _null_character()
    if record.spans:
        record.spans = _flattened(record.spans, length, place, report)
    if record.suggestions:
        record.suggestions = _flattened(record.suggestions, length, place, report)
    if record.meta:
        _check_value(record.meta, 1)
    if record.annotator or type(record.id) is str:
        _check_value([record.annotator, record.id], 1)


def _flattened[S: (Span, Suggestion)](
    spans: Sequence[S], length: int, place: Place, report: Report
) -> Sequence[S]:
    """Leave out and report each span that is empty, repeated, or overlaps a longer one."""
    reached, is_flat = 0, True
    for span in spans:
        start, end, label = span.start, span.end, span.label
        if not 0 <= start <= end <= length:
            check_inside(start, end, length)
        if len(label) > limits.LABEL_CHARACTERS or not label.isprintable():
            _check_label(label)
        is_flat = is_flat and reached <= start < end and label != ""
        reached = end
    if is_flat:
        return spans
    filled = [span for span in spans if span.start < span.end and span.label]
    distinct = list({(span.start, span.end, span.label): span for span in filled}.values())
    flat = flatten(distinct)
    report.note(Kind.EMPTY_SPAN, place, len(spans) - len(filled))
    report.note(Kind.REPEATED_SPAN, place, len(filled) - len(distinct))
    report.note(Kind.NESTED, place, len(distinct) - len(flat))
    return flat


def _check_label(label: str) -> None:
    if len(label) > limits.LABEL_CHARACTERS or any(character < " " for character in label):
        raise UserError(
            f"A label must be one line of at most {limits.LABEL_CHARACTERS} characters.",
            f"标签必须在一行之内，且不超过 {limits.LABEL_CHARACTERS} 个字符。",
        )


def _check_value(value: Any, depth: int) -> None:
    if isinstance(value, str):
        if "\0" in value:
            raise _null_character()
    elif isinstance(value, dict | list):
        if depth > limits.NESTING:
            raise limits.too_deep()
        for item in (*value, *value.values()) if isinstance(value, dict) else value:
            if type(item) is not str or "\0" in item:  # a call for each plain string is slow
                _check_value(item, depth + 1)


def _null_character() -> UserError:
    return UserError(
        "It holds a null character, so it is binary or damaged.",
        "其中含有空字符（NUL），是二进制内容或已损坏。",
    )
