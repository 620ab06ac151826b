"""Reads a tag file's sentences as records."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, groupby, islice, pairwise
from operator import truth
from typing import cast

from nermodels.formats.raw import RawLocated, RawRecord
from nermodels.formats.report import Kind
from nermodels.formats.source import Source
from nermodels.formats.tagged.layouts import starts_with_ids
from nermodels.formats.tagged.lines import (
    DOCUMENT_STARTS,
    SENTENCE_BREAK,
    Layout,
    names_a_label,
    normal_tag,
)
from nermodels.formats.tagged.recognising import best_guess, sample_lines
from nermodels.messages import Message, UserError
from nermodels.spans import Span
from nermodels.tags import tags_to_spans

#: Stands for the tag of a line that has none. That line's token is the whole line.
_NOT_A_TAG = "?"
_WORD_PIECE = re.compile(r"##\w")
_NO_TAG = Message(
    "Expected a token and then a tag such as O or B-disease. If this is no file of tags, choose "
    "its format (--from).",
    "每行应是一个字或词，后跟 O、B-disease 这样的标记。如果这不是标记文件，请选择格式（--from）。",
)

#: A line's token and its tag.
_Row = tuple[str, str]
#: It is false, as None is, so that it ends a sentence too.
_DOCUMENT_START = ()


class _ParsedLines(dict[str, _Row | tuple[()] | None]):
    """Maps a line to its `_Row`. Most lines recur, so each is parsed once.

    A break between sentences gives None, and the start of a document `_DOCUMENT_START`.
    """

    def __init__(self, source: Source, layout: Layout) -> None:
        self.source, self.layout = source, layout
        #: Until a line has lacked a tag, no sentence need be searched for one.
        self.any_untagged = False

    def __missing__(self, line: str) -> _Row | tuple[()] | None:
        if len(self) > 100_000:
            self.clear()
        self[line] = parsed = None if SENTENCE_BREAK.fullmatch(line) else self._parse(line)
        return parsed

    def _parse(self, line: str) -> _Row | tuple[()]:
        if line.startswith(DOCUMENT_STARTS):
            return _DOCUMENT_START
        layout = self.layout
        row = layout.aligned(layout.split(line))
        if not row or not (tag := normal_tag(row.cells[layout.column])):
            self.any_untagged = True
            return line, _NOT_A_TAG
        for rival in layout.rivals:
            cell = row.cells[rival]
            is_label = names_a_label(cell) or (cell.isalpha() and not normal_tag(cell))
            if is_label and normal_tag(cell) != tag:
                raise self._ask_for_a_column()
        return layout.token_text(row.token), tag

    def _ask_for_a_column(self) -> UserError:
        self.source.columns = _tag_columns(self.layout)
        listed = ", ".join(self.source.columns)
        return self.source.place().error(
            f"Columns {listed} hold different tags, as when a file has both true and predicted "
            "ones. Choose the column of tags to read (--tag-column).",
            f"第 {listed} 列的标记各不相同，例如同时含有正确答案和预测结果。"
            "请选择要读取的标记列（--tag-column）。",
        )


def _tag_columns(layout: Layout) -> list[str]:
    """The columns that the user may choose among, counted from 1 at the line's first."""
    return [str(at + 2 + layout.numbered) for at in sorted((layout.column, *layout.rivals))]


def _chosen_layout(source: Source) -> Layout:
    """The guessed layout, with the column of tags that the user chose, if any."""
    sample = sample_lines(source)
    layout = best_guess(sample).layout
    if not layout.numbered and starts_with_ids([layout.split(line) for line in sample[1:]]):
        raise source.place().error(
            "The first column holds numbers or names of sentences, where the tokens should be. "
            "Delete it, and leave an empty line after each sentence.",
            "第一列是句子的编号或名称，而这里应是字或词。请删除这一列，并在每句之后空一行。",
        )
    if (chosen := source.options.tag_column) is not None and layout.width > 1:
        column = chosen - 2 - layout.numbered
        source.columns = _tag_columns(layout)
        if not 0 <= column < layout.width:
            raise source.place().error(
                f"Column {chosen} holds no tags.", f"第 {chosen} 列不是标记。"
            )
        layout = replace(layout, column=column, rivals=(), has_other_tags=True)
    source.report.note(Kind.OTHER_TAGS, source.place(), layout.has_other_tags)
    source.report.note(Kind.POSITION_DIGITS, source.place(), layout.positioned)
    return layout


def _has_documents(source: Source) -> bool:
    """Label Studio starts every export with one -DOCSTART-, however many documents follow."""
    with source.text() as lines:
        marks = (number for number, line in enumerate(lines) if line.startswith(DOCUMENT_STARTS))
        return sum(1 for _ in islice(marks, 2)) > 1


def read(source: Source) -> Iterator[RawLocated]:
    parsed = _ParsedLines(source, _chosen_layout(source))
    number, document = 1, ""
    with source.text() as stream:
        for is_sentence, group in groupby(map(parsed.__getitem__, stream), key=truth):
            rows = list(group)
            if is_sentence:
                if located := _sentence(parsed, cast("list[_Row]", rows), number):
                    if document:
                        located[1].meta["document"] = document
                    yield located
            elif _DOCUMENT_START in rows:
                place = source.place(number + rows.index(_DOCUMENT_START))
                if source.scan_once(_has_documents):
                    document = place.document
                else:
                    source.report.note(Kind.NOT_DATA, place)
            number += len(rows)


def _sentence(parsed: _ParsedLines, rows: list[_Row], first_line: int) -> RawLocated | None:
    """The record of some neighbouring lines. None if they are only comments, or one is faulty."""
    source, by_word = parsed.source, parsed.layout.by_word
    tokens, tags = zip(*rows, strict=False)
    numbers: Sequence[int] = range(first_line, first_line + len(rows))
    if parsed.any_untagged and _NOT_A_TAG in tags:
        if not (kept := _without_comments(source, rows, first_line)):
            return None
        numbers, tokens, tags = zip(*kept, strict=True)
    spans = tags_to_spans(tags)
    for span in spans:
        if tags[span.start][0] in "IE":
            source.report.note(Kind.STRAY_TAG, source.place(numbers[span.start]))
    return source.place(numbers[0]), _tokens_to_record(tokens, spans, by_word=by_word)


def _without_comments(
    source: Source, rows: list[_Row], first_line: int
) -> list[tuple[int, str, str]]:
    """The number, token and tag of each line that has a tag. Nothing, if another line is faulty."""
    kept = []
    for number, (token, tag) in enumerate(rows, first_line):
        if tag != _NOT_A_TAG:
            kept.append((number, token, tag))
        elif token.startswith(("# ", "#\t", "```")) or (number == 1 and _is_header(token)):
            source.report.note(Kind.NOT_DATA, source.place(number))
        else:
            source.refuse_or_skip(source.place(number), _NO_TAG)
            return []
    return kept


def _is_header(line: str) -> bool:
    return re.search(r"(?i)\b(tags?|labels?|ner|bio)\b|标签|标注|标记", line) is not None


def _tokens_to_record(tokens: Sequence[str], spans: list[Span], *, by_word: bool) -> RawRecord:
    """Join tokens into a text, and turn spans that count tokens into spans of that text."""
    text = "".join(tokens)
    if len(text) == len(tokens) and not by_word:
        return RawRecord(text, spans)
    continuations: set[int] = set()  # BERT writes "aspirin" as "asp" and "##irin"
    if "##" in text:
        continuations = {at for at, token in enumerate(tokens) if at and _WORD_PIECE.match(token)}
        tokens = [token[2:] if at in continuations else token for at, token in enumerate(tokens)]
    pieces = list(tokens)
    if by_word:
        pieces = [
            a + " " * (_takes_spaces(a[-1]) and _takes_spaces(b[0]) and at not in continuations)
            for at, (a, b) in enumerate(pairwise(tokens), 1)
        ]
        pieces.append(tokens[-1])
    starts = [0, *accumulate(map(len, pieces))]
    return RawRecord(
        "".join(pieces),
        [Span(starts[s.start], starts[s.end - 1] + len(tokens[s.end - 1]), s.label) for s in spans],
    )


def _takes_spaces(character: str) -> bool:
    """Chinese is written without spaces, however it was segmented."""
    return not character.isspace() and unicodedata.east_asian_width(character) not in "WF"
