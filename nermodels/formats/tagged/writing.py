"""Writes records as a tag file, with a character or a word on each line."""

import re
from collections.abc import Iterable, Iterator, Sequence

from nermodels.formats.report import Kind, Place, Report
from nermodels.formats.schema import Schema
from nermodels.formats.tagged.lines import ESCAPES
from nermodels.records import Record
from nermodels.spans import Span
from nermodels.tags import OUTSIDE, Scheme, spans_to_tags

_ESCAPED = re.compile(f"[{''.join(ESCAPES)}]")
_WORD = re.compile(r"[0-9A-Za-z\u00c0-\u024f]+|\S")


def write_characters(
    records: Iterable[Record], report: Report, schema: Schema | None, *, scheme: Scheme
) -> Iterator[bytes]:
    for _, text, spans in _labelled(records, report):
        tokens = [ESCAPES.get(c, c) for c in text] if _ESCAPED.search(text) else text
        yield _sentence_lines(tokens, spans_to_tags(spans, len(text), scheme=scheme))


def write_words(
    records: Iterable[Record], report: Report, schema: Schema | None
) -> Iterator[bytes]:
    """BIO for readers that split lines at white space: Latin words whole, and no space tokens."""
    for number, text, spans in _labelled(records, report):
        place = Place.of_record(number)
        tokens: list[str] = []
        tags: list[str] = []
        reached = 0
        # The empty span at the end brings out the words after the last real one.
        for span in (*spans, Span(len(text), len(text), "")):
            start, end, label = span.start, span.end, span.label
            before, inside = _WORD.findall(text, reached, start), _WORD.findall(text, start, end)
            tag = "_".join(label.split())
            report.note(Kind.CHANGED_LABEL, place, tag != label)
            tokens += before + inside
            tags += [OUTSIDE] * len(before)
            tags += [f"{'I' if index else 'B'}-{tag}" for index in range(len(inside))]
            reached = end
        report.note(Kind.CHANGED_TEXT, place, text not in ("".join(tokens), " ".join(tokens)))
        if tokens:
            yield _sentence_lines([ESCAPES.get(token, token) for token in tokens], tags)


def _labelled(
    records: Iterable[Record], report: Report
) -> Iterator[tuple[int, str, Sequence[Span]]]:
    """The number, text and spans of each record that a tag file can hold."""
    for number, record in enumerate(records, 1):
        if record.markup is None:
            report.note(Kind.UNLABELLED_LEFT_OUT, Place.of_record(number))
        elif not record.text:
            report.note(Kind.NO_TEXT, Place.of_record(number))
        else:
            yield number, record.text, record.markup.spans


def _sentence_lines(tokens: Iterable[str], tags: list[str]) -> bytes:
    pieces = ["", "\t", "", "\n"] * len(tags)  # filling slices is quicker than joining each line
    pieces[0::4], pieces[2::4] = tokens, tags
    return ("".join(pieces) + "\n").encode()
