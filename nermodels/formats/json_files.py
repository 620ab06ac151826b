"""JSON arrays and JSON Lines. Each row's fields tell which tool wrote it."""

import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import orjson

from nermodels.formats import doccano, jsonl, label_studio, limits, shared_tasks, threads
from nermodels.formats.fields import Row
from nermodels.formats.report import Place
from nermodels.formats.source import Located, Source
from nermodels.messages import Message, UserError
from nermodels.records import Record


class Dialect(NamedTuple):
    name: str
    recognises: Callable[[Row], bool]
    read: Callable[[Row, Place, Source], list[Record]]


_OURS = Dialect("jsonl", lambda row: "spans" in row or "text" in row, jsonl.read_row)
_CMEEE = Dialect("cmeee", shared_tasks.is_cmeee, shared_tasks.read_cmeee_row)
_THREADS = Dialect("json", lambda row: True, threads.read_json_row)
#: The first that recognises a row reads it.
DIALECTS = [
    Dialect("prodigy", jsonl.is_prodigy, jsonl.read_prodigy_row),
    _OURS._replace(recognises=lambda row: "spans" in row),
    Dialect("label-studio", label_studio.recognises, label_studio.read_row),
    Dialect("label-studio-min", label_studio.recognises_flat, label_studio.read_flat_row),
    Dialect("ccks", shared_tasks.is_ccks, shared_tasks.read_ccks_row),
    _CMEEE,
    Dialect("doccano", doccano.recognises, doccano.read_row),
    _OURS,
    _THREADS,
]
_ROW = re.compile(r'^[ \[]*\{\s*"[^"\n]*"\s*:', re.MULTILINE)
_OPENING = re.compile(r"""\s*(\{\s*(["'}]|\w+\s*:|$)|\[\s*(\{|\[\s*"|"|\]\s*$|$))""")


def recognises(source: Source) -> bool:
    start = "\n".join([line for line in source.head[:50] if line.strip()][:5])
    # Rows under a title or a damaged line are refused, and not taken for prose.
    return bool(_OPENING.match(start) or _ROW.search(start))


def read(source: Source) -> Iterator[Located]:
    # An empty "entities" is a finished row in CMeEE, and an unfinished one in doccano.
    cmeee = any('"start_idx"' in line for line in source.head)
    chosen = source.options.question_columns or source.options.answer_columns
    for place, row in _unwrapped(source):
        try:
            if type(row) is not dict:
                raise UserError("Expected a JSON object.", "这里应是一个 JSON 对象。")
            for dialect in DIALECTS:
                if dialect.recognises(row):
                    break
            if cmeee and dialect.name == "doccano":
                dialect = _CMEEE
            elif dialect is _OURS and (chosen or threads.has_answers(row)):
                dialect = _THREADS
            if source.format in ("json", "jsonl"):
                source.format = dialect.name
            for record in dialect.read(row, place, source):
                yield place, record
        except UserError as error:
            source.fault(place, error.message)


def _unwrapped(source: Source) -> Iterator[tuple[Place, Any]]:
    """The rows, out of the list or the `{"data": […]}` that holds them."""
    for place, content in _values(source):
        if type(content) is dict and "text" not in content:
            rows = (content.get(key) for key in ("data", "records", "rows", "items"))
            content = next((each for each in rows if type(each) is list), content)
        if type(content) is list:
            for number, row in enumerate(content, 1):
                yield source.place(number, "record"), {"text": row} if type(row) is str else row
        else:
            yield place, content


def _values(source: Source) -> Iterator[tuple[Place, Any]]:
    first, *others = [line.strip() for line in source.head if line.strip()][:2] or [""]
    if first[:1] == "[" or (
        first.endswith(("{", "[", ",")) and not "".join(others).startswith('{"')
    ):
        return _whole(source)
    return _lines(source)


def _lines(source: Source) -> Iterator[tuple[Place, Any]]:
    with source.text() as lines:
        for number, line in enumerate(lines, 1):
            if line.isspace():
                continue
            place = source.place(number)
            try:  # files that were joined end to end keep their byte-order marks
                yield place, orjson.loads(line.removeprefix("\ufeff"))
            except orjson.JSONDecodeError as error:
                source.fault(place, _malformed(error))


def _whole(source: Source) -> Iterator[tuple[Place, Any]]:
    limits.check_size(source.name, source.size, limits.WHOLE_FILE_BYTES)
    with source.text() as stream:
        try:
            content = orjson.loads(stream.read())
        except orjson.JSONDecodeError as error:
            raise source.place(error.lineno).error(*_malformed(error)) from None
    yield source.place(1, "record"), content


def _malformed(error: orjson.JSONDecodeError) -> Message:
    return Message(
        f"This is not valid JSON: {error.msg}, at character {error.colno}.",
        f"这不是有效的 JSON（第 {error.colno} 个字符：{error.msg}）。",
    )
