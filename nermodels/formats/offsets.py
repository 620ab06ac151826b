"""Checks a span's offsets against its text, and converts from other tools' ways of counting."""

import re
from bisect import bisect_left
from typing import Any

from msgspec.structs import replace

from nermodels.formats.report import Kind, Place, Report
from nermodels.messages import UserError
from nermodels.spans import Span

#: Emoji and rare Chinese characters, which JavaScript counts as two.
_TWO_UNITS = re.compile("[\U00010000-\U0010ffff]")


class Utf16Offsets:
    """Converts between a text's code points and the UTF-16 units that browser tools count."""

    def __init__(self, text: str) -> None:
        self._points = [match.start() for match in _TWO_UNITS.finditer(text)]
        self._units = [at + index for index, at in enumerate(self._points)]

    @staticmethod
    def differ_in(text: str) -> bool:
        return len(text.encode("utf-16-le", "surrogatepass")) > 2 * len(text)

    def to_units(self, point: int) -> int:
        return point + bisect_left(self._points, point)

    def to_points(self, unit: int) -> int:
        return unit - bisect_left(self._units, unit)

    def splits_a_character(self, unit: int) -> bool:
        return self.to_units(self.to_points(unit)) != unit


def match_quote(span: Span, quote: Any, text: str, place: Place, report: Report) -> Span:
    """The span that covers the quoted words: this one, or one that a known miscount explains.

    Browser tools count UTF-16 units, or a CR LF as one, and some corpora include the end.
    """
    start, end = span.start, span.end
    if type(quote) is not str or text[start:end] == quote or not 0 <= start <= end:
        return span
    quote = quote if quote in text else quote.replace("\\n", "\n")  # Label Studio's line breaks
    if text[start:end].split() == quote.split():
        return span
    for candidate in (start, Utf16Offsets(text).to_points(start), _counting_crlf(text, start)):
        units = len(quote.encode("utf-16-le")) // 2
        if text.startswith(quote, candidate) and end - start in (len(quote) - 1, len(quote), units):
            report.note(Kind.SHIFTED, place)
            return replace(span, start=candidate, end=candidate + len(quote))
    check_inside(start, end, len(text))
    raise misquoted(span)


def _counting_crlf(text: str, offset: int) -> int:
    """The true offset, for one that counted each CR LF as a single character."""
    for match in re.finditer("\r\n", text):
        if match.start() >= offset:
            break
        offset += 1
    return offset


def misquoted(span: Span) -> UserError:
    return UserError(
        f"The span {span.start}–{span.end} does not cover the words that it quotes.",
        f"标注 {span.start}–{span.end} 的位置与它引用的文字不符。",
    )


def check_inside(start: int, end: int, length: int) -> None:
    if start > end:
        raise UserError(
            f"The span {start}–{end} ends before it starts.",
            f"标注 {start}–{end} 的终点在起点之前。",
        )
    if start < 0 or end > length:
        raise UserError(
            f"The span {start}–{end} lies outside its text, which has {length} characters.",
            f"标注 {start}–{end} 超出了文本范围，文本只有 {length} 个字符。",
        )
