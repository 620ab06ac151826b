"""Cleaning for crawled text: HTML, and the numbers that identify a patient."""

import re
from collections.abc import Iterable, Iterator
from hashlib import blake2b
from html import unescape
from itertools import groupby
from operator import itemgetter
from typing import Any

from nermodels.formats.report import Kind, Place, Report
from nermodels.formats.source import Located
from nermodels.records import Record

# Only real element names count, since clinical text is full of "<140" and "PSA<a".
_BLOCKS = "p|br|div|li|ul|ol|dl|dt|dd|tr|table|h[1-6]|hr|blockquote|section|article|body|html|head"
_INLINE = (
    "a|b|i|u|s|em|strong|span|font|img|sub|sup|small|big|center|td|th|tbody|thead|label|meta|link"
    "|title|script|style|iframe|input|button|code|pre|o:p"
)
_ATTRIBUTES = r"(?:\s++[\w:-]++\s*+=[^<>]*+)?\s*+/?"
_TAG = re.compile(rf"</?(?:({_BLOCKS})|{_INLINE}){_ATTRIBUTES}>|<!doctype[^<>]*>", re.I)
_HIDDEN = re.compile(
    r"<!--(?:(?!<!--).)*?-->|<(script|style)\b(?:(?!<\1\b).)*?</\1\s*>", re.I | re.S
)
_ENTITY = re.compile(r"&(?:[A-Za-z]{2,8}|#\d{1,7}|#[xX][0-9A-Fa-f]{1,6});")

_MONTH_DAY = r"(?:0[1-9]|1[0-2])[ -]?(?:0[1-9]|[12]\d|3[01])"
_PRIVATE = re.compile(
    rf"""(?<!\d)(?<!\d\.\d)(?:
        [1-9]\d{{5}} [ -]? (?:19|20)\d\d [ -]? {_MONTH_DAY} [ -]? \d{{3}}[\dXx]  # ID card
      | [1-9]\d{{7}} {_MONTH_DAY} \d{{3}}                                        # older ID card
      | (?:(?:00)?86[ -]?)? 1[3-9]\d (?:[ -]?\d{{4}}){{2}}                       # mobile
      | 0\d{{2,3}} [-)] [2-9]\d{{6,7}}                                           # landline
    )(?!\d)""",
    re.VERBOSE,
)
_MANY_DIGITS = re.compile(r"\d{4}")
_HALF_WIDTH = str.maketrans("０１２３４５６７８９Ｘｘ－　）", "0123456789Xx- )")


def strip_html(text: str) -> str:
    if "<" not in text and "&" not in text:
        return text
    plain = _TAG.sub(lambda tag: "\n" if tag[1] else "", _HIDDEN.sub("", text))
    plain = _ENTITY.sub(lambda entity: unescape(entity[0]).replace("\xa0", " "), plain)
    if plain == text:
        return text
    return "\n".join(line.strip() for line in plain.split("\n") if line.strip())


def mask_numbers(text: str) -> tuple[str, int]:
    """Star out phone and ID-card numbers, and count them. No offset moves."""
    if not _MANY_DIGITS.search(text):
        return text, 0
    pieces, reached = [], 0
    for match in _PRIVATE.finditer(text.translate(_HALF_WIDTH)):
        pieces += [text[reached : match.start()], "*" * len(match[0])]
        reached = match.end()
    return "".join([*pieces, text[reached:]]), len(pieces) // 2


def clean(record: Record, place: Place, report: Report, *, html: bool, numbers: bool) -> None:
    """Clean a record in place, unless it is labelled: people labelled that text as it stands."""
    if (markup := record.markup) is not None:
        if numbers and markup.categories and not markup.spans:  # it may be a crawl with its topics
            report.note(Kind.UNMASKED, place, mask_numbers(record.text)[1])
        return
    if html and not record.suggestions and (plain := strip_html(record.text)) != record.text:
        record.text = plain
        report.note(Kind.HTML, place)
    if numbers:
        record.text, count = mask_numbers(record.text)
        report.note(Kind.MASKED, place, count)
        record.id = record.id and _masked(record.id, place, report)
        if record.meta:
            record.meta = _masked(record.meta, place, report)


def _masked(value: Any, place: Place, report: Report) -> Any:
    if isinstance(value, dict):  # masking "document" would join neighbouring documents
        return {k: v if k == "document" else _masked(v, place, report) for k, v in value.items()}
    if isinstance(value, list):
        return [_masked(item, place, report) for item in value]
    if not isinstance(value, str | int):
        return value
    masked, count = mask_numbers(str(value))
    report.note(Kind.MASKED, place, count)
    return masked if count else value


def without_duplicates(records: Iterable[Located], report: Report) -> Iterator[Located]:
    """Drop each unlabelled document whose text, white space aside, came before."""
    seen = set()
    for place, group in groupby(records, key=itemgetter(0)):
        document = list(group)
        text = "".join("".join(record.text.split()) for _, record in document)
        digest = blake2b(text.encode(), digest_size=16).digest()
        if digest in seen and all(record.markup is None for _, record in document):
            report.note(Kind.DUPLICATE, place)
        else:
            seen.add(digest)
            yield from document
