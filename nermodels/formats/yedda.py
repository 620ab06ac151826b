"""YEDDA's `.ann`, with inline marks such as `[@头痛#Symptom*]`, and its `.config` of keys."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import orjson

from nermodels.formats import limits
from nermodels.formats.flattening import outer_first
from nermodels.formats.raw import RawLocated, RawRecord, span_to_suggestion
from nermodels.formats.report import Kind, Place, Report
from nermodels.formats.schema import Schema
from nermodels.formats.source import Source
from nermodels.messages import UserError
from nermodels.records import Record
from nermodels.spans import Span, flatten, keep_disjoint

_CLOSING = rf"#((?:(?!\[[@$])[^#]){{0,{limits.LABEL_CHARACTERS}}}?)\*\]"
_MARKER = re.compile(rf"\[[@$]|{_CLOSING}")
_MARK_CHARACTER = re.compile(r"[\[\]#]")
_PICKLE = re.compile(rb"\(dp\d|\}q.[(XU]|\x80[\x02-\x05][}\x95]", re.S)
_BREAKS_TO_SPACES = str.maketrans("\r\n", "  ")


class _Line(NamedTuple):
    text: str
    confirmed: list[Span]
    suggested: list[Span]
    unclosed: int


def _parse(line: str) -> _Line:
    if "[" not in line:
        return _Line(line, [], [], 0)
    markers = list(_MARKER.finditer(line))
    opening_of: dict[int, int] = {}
    stack = []
    for index, marker in enumerate(markers):
        if marker[1] is None:
            stack.append(index)
        elif len(stack) > limits.NESTING:
            raise limits.too_deep()
        elif stack:
            opening_of[index] = stack.pop()
    paired = {*opening_of, *opening_of.values()}
    pieces, offsets = [], {}
    spans: dict[str, list[Span]] = {"[@": [], "[$": []}
    reached = length = 0
    for index in sorted(paired):
        marker = markers[index]
        pieces.append(line[reached : marker.start()])
        offsets[index] = length = length + len(pieces[-1])
        reached = marker.end()
        if (opening := opening_of.get(index)) is not None:
            spans[markers[opening][0]].append(Span(offsets[opening], length, marker[1].strip()))
    text = "".join(pieces) + line[reached:]
    return _Line(text, spans["[@"], spans["[$"], len(markers) - len(paired))


def _has_mark(line: str, opening: str) -> bool:
    return 0 <= line.find(opening) < line.rfind("#", 0, line.rfind("*]") + 1)


def recognises(source: Source) -> bool:
    with source.text() as lines:  # the first mark may come late
        marked = (line for line in lines if "*]" in line)
        return any(_has_mark(line, "[@") or _has_mark(line, "[$") for line in marked)


def read(source: Source) -> Iterator[RawLocated]:
    last_confirmed = _last_confirmed(source)
    with source.text() as lines:
        for number, line in enumerate(lines, 1):
            if line.isspace():
                continue
            place = source.place(number)
            try:
                text, confirmed, suggested, unclosed = _parse(line.removesuffix("\n"))
            except UserError as error:
                source.refuse_or_skip(place, error.message)
                continue
            source.report.note(Kind.UNCLOSED, place, unclosed)
            suggestions = [span_to_suggestion(span, source="YEDDA") for span in suggested]
            record = RawRecord(text, confirmed, suggestions=suggestions or ())
            yield (
                place,
                record if number <= last_confirmed else source.mark_unfinished(place, record),
            )


def _last_confirmed(source: Source) -> int:
    """The last line with a confirmed mark, which shows how far the annotator got."""
    last = 0
    with source.text() as lines:
        for number, line in enumerate(lines, 1):
            # After an unclosed `[@`, the `#…*]` may close a `[$`. Only parsing tells.
            doubtful = "[$" in line and line.count("[") <= limits.NESTING
            if _has_mark(line, "[@") and (not doubtful or _parse(line).confirmed):
                last = number
    return last


def write(records: Iterable[Record], report: Report, schema: Schema | None) -> Iterator[bytes]:
    # Reading takes the lines up to the last confirmed mark as labelled, and the rest as not.
    unlabelled: list[int] = []
    empty: list[int] = []
    for number, record in enumerate(records, 1):
        place = Place.of_record(number)
        line = _render(record, place, report)
        if line is None:
            report.note(Kind.UNWRITABLE, place)
            continue
        if record.spans:
            _note_unclear(unlabelled, report)
            unlabelled, empty = [], []
        else:
            (unlabelled if record.markup is None else empty).append(number)
        yield f"{line}\n".encode()
    _note_unclear(empty, report)


def _note_unclear(numbers: list[int], report: Report) -> None:
    for number in numbers:
        report.note(Kind.READS_BACK_OTHERWISE, Place.of_record(number))


def _render(record: Record, place: Place, report: Report) -> str | None:
    """The record as a line, or None if that line would read back as something else."""
    text = record.text
    if "\n" in text or "\r" in text:
        text = text.translate(_BREAKS_TO_SPACES)
    confirmed, suggested = record.spans or [], []
    if record.suggestions:
        certain, guesses = set(confirmed), [each.span for each in record.suggestions]
        suggested = [s for s in keep_disjoint([*flatten(confirmed), *guesses]) if s not in certain]
    marks = confirmed + suggested
    line = _marked(text, outer_first(marks), set(suggested)) if marks else text
    if not line.strip() or line[0] == "\ufeff":
        return None
    if _MARK_CHARACTER.search(text + "".join([span.label for span in marks])):
        try:  # YEDDA has no escapes
            if (back := _parse(line)).text != text or (sorted(back.confirmed), back.suggested) != (
                confirmed,
                suggested,
            ):
                return None
        except UserError:
            return None
    if text is not record.text:
        report.note(Kind.CHANGED_TEXT, place)
    if len(suggested) < len(record.suggestions):
        report.note(Kind.SUGGESTIONS_LEFT_OUT, place)
    return line


def _marked(text: str, spans: list[Span], suggested: set[Span]) -> str:
    """The text with the marks of these spans, which are in opening order and do not cross."""
    pieces: list[str] = []
    open_spans: list[Span] = []
    reached = 0
    for span in (*spans, None):
        start = span.start if span else len(text)
        while open_spans and open_spans[-1].end <= start:
            closed = open_spans.pop()
            pieces.append(f"{text[reached : closed.end]}#{closed.label}*]")
            reached = closed.end
        pieces.append(text[reached:start])
        if span:
            pieces.append("[$" if suggested and span in suggested else "[@")
            open_spans.append(span)
            reached = start
    return "".join(pieces)


def recognises_config(source: Source) -> bool:
    return _PICKLE.match(source.first_bytes) is not None or bool(_label_keys(source))


def read_config(source: Source) -> Iterator[RawLocated]:
    if _PICKLE.match(source.first_bytes):
        raise source.place().error(
            "This is a Python pickle, as YEDDA saved its keys before July 2019. Pickles can run "
            'code, so it was not opened. Write the keys as JSON, such as {"a": "Symptom"}, or '
            "import the .ann files alone and their labels are created.",
            "这是 Python pickle 文件（2019 年 7 月前 YEDDA 的快捷键配置）。pickle 可以执行代码，"
            '因此没有打开。请改写成 JSON，如 {"a": "Symptom"}；或只导入 .ann，标签会自动创建。',
        )
    source.label_keys = _label_keys(source)
    return iter(())


def _label_keys(source: Source) -> dict[str, str]:
    if source.size > 8192 or b"{" not in source.first_bytes:
        return {}
    try:
        config = orjson.loads("\n".join(source.head))
    except orjson.JSONDecodeError:
        return {}
    if type(config) is not dict:
        return {}
    labels = {
        label.strip(): key.strip().lower() for key, label in config.items() if type(label) is str
    }
    if not source.name.lower().endswith(".config"):  # it could be one row of a corpus
        keys = [key.strip().lower() for key in config]
        letters = {key for key in keys if len(key) == 1 and key.isascii()}
        if len(letters) <= len(keys) / 2 or letters == {"q", "a"} or "text" in keys:
            return {}
        if not all(label is None or type(label) is str for label in config.values()):
            return {}
    return {
        label: key
        for label, key in labels.items()
        if 0 < len(label) <= limits.LABEL_CHARACTERS and label.isprintable()
    }
