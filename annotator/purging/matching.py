"""Recognising the same words, however a file or a person wrote them."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any
from urllib.parse import unquote

from nermodels.cleaning import strip_html
from nermodels.messages import UserError

#: As in 张××. Unlike a star, it may stand in a file's name.
MASK = "×"
_CONTEXT = 30

_JSON_ESCAPES = re.compile(r'(?:\\u[0-9a-fA-F]{4}|\\["\\/nrt])+')
_BETWEEN_CHARACTERS = re.compile(r'"(?<="\w"),\s*"(?=\w")')
_SPACE = r"[\s\u200b-\u200d\ufeff]"
_FULL_WIDTH = {chr(code): chr(code + 0xFEE0) for code in range(0x21, 0x7F)}
_HALF_WIDTH = str.maketrans({full: half for half, full in _FULL_WIDTH.items()})


def _from_json(escapes: re.Match[str]) -> str:
    text: str = json.loads(f'"{escapes[0]}"')
    return text.encode(errors="replace").decode()  # half a surrogate pair could not be stored


def _unescaped(text: str) -> str:
    """Resolve the escapes of JSON and of web addresses, and join a list of single characters."""
    if "\\" in text:
        text = _JSON_ESCAPES.sub(_from_json, text)
    return unquote(_BETWEEN_CHARACTERS.sub("", text) if '",' in text else text)


def decoded(text: str) -> str:
    return strip_html(_unescaped(text))


def readings(text: str) -> Iterable[str]:
    """The text as written, without escapes, and without HTML too. Any may hold the words."""
    return dict.fromkeys([text, unescaped := _unescaped(text), strip_html(unescaped)])


def strings_in(value: Any) -> Iterator[str]:
    """Every key and value of some metadata. A telephone number may have been stored as a number."""
    if isinstance(value, dict):
        value = [*value, *value.values()]
    if isinstance(value, list):
        for item in value:
            yield from strings_in(item)
    elif value is not None and not isinstance(value, bool):
        yield str(value)


@dataclass(frozen=True)
class Excerpt:
    before: str
    match: str
    after: str


class Phrase:
    """A string to find, in either case and width, and with any white space inside it."""

    def __init__(self, text: str) -> None:
        plain = re.sub(_SPACE, " ", text).translate(_HALF_WIDTH)
        words = re.sub(r"(?<=\d)[ -]+(?=\d)", "", plain).split()
        if sum(map(str.isalnum, "".join(words))) < 2:
            raise UserError(
                "Give at least two characters, letters or digits.",
                "请至少输入两个汉字、字母或数字。",
            )
        self.text = text
        self._pattern = re.compile(f"{_SPACE}*".join(map(_word_pattern, words)), re.IGNORECASE)

    def find(self, text: str) -> Excerpt | None:
        for reading in readings(text):
            if match := self._pattern.search(reading):
                start, end = match.span()
                before, after = reading[max(start - _CONTEXT, 0) : start], reading[end:][:_CONTEXT]
                return Excerpt(before, " ".join(match[0].split()), after)
        return None

    def first_in(self, texts: Iterable[str]) -> Excerpt | None:
        return next(filter(None, map(self.find, texts)), None)

    def masked(self, text: str) -> str:
        """Mask each match. The length stays, unless escapes or HTML must be resolved first."""
        for resolve in (str, _unescaped, strip_html):
            if self.find(text):
                text = self._pattern.sub(_mask, resolve(text))
        return text


def _mask(match: re.Match[str]) -> str:
    return re.sub(r"\S", MASK, match[0])


def _word_pattern(word: str) -> str:
    """张三 is found in 张 三 and 1234 in 12-34, but "Lina" not in "insulin and"."""
    pattern = _either_width(word[0])
    for last, character in pairwise(word):
        pair = last + character
        if pair.isdigit():
            pattern += f"(?:{_SPACE}|[-－])*"
        elif not (pair.isascii() and pair.isalpha()):
            pattern += f"{_SPACE}*"
        pattern += _either_width(character)
    return pattern


def _either_width(character: str) -> str:
    if character in _FULL_WIDTH:
        return f"[{re.escape(character)}{_FULL_WIDTH[character]}]"
    return re.escape(character)
