"""The rows of a JSON array or of JSON Lines, whichever tool wrote them."""

from collections.abc import Iterator
from typing import Any

import orjson

from nermodels.formats import limits
from nermodels.formats.report import Place
from nermodels.formats.source import Source
from nermodels.messages import Message


def rows_of(source: Source) -> Iterator[tuple[Place, Any]]:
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
                source.refuse_or_skip(place, _malformed(error))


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
