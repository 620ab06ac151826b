"""Tag files: a token and its BIO, BMES or BIOES tag on each line, a blank line after a sentence."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import accumulate, groupby, islice, pairwise

from nermodels.formats.lookalikes import is_tag_row
from nermodels.formats.report import Kind, Place, Report
from nermodels.formats.source import Located, Source
from nermodels.formats.tag_lines import (
    ESCAPES,
    Layout,
    lay_out,
    names_a_label,
    normal_tag,
    split_line,
    starts_with_ids,
)
from nermodels.messages import Message, UserError
from nermodels.records import Record
from nermodels.spans import Span
from nermodels.tags import OUTSIDE, Scheme, spans_to_tags, tags_to_spans

_SEPARATORS = "\t,;| \u3000，"
_NOT_A_TAG = "?"
_NEW_DOCUMENT = ("-DOCSTART-", "# newdoc", "###MEDLINE:")
#: What parts sentences: an empty line, an empty row of a table, or one of BERT's own tokens.
_BLANK = re.compile(r"[\s,;|]*|\[(?:CLS|SEP|PAD)\].*\n?")
_WORD_PIECE = re.compile(r"##\w")
#: Cheaply rules out most prose: the part of a line from which a tag could be read.
_MAYBE_A_TAG = re.compile(
    rf"""[{_SEPARATORS}]"?(?:[Oo0BIMELSUbimes](?![^\W_])|\S{{1,100}}[-_][BIMES]\b)"""
)

_ESCAPED = re.compile(f"[{''.join(ESCAPES)}]")
_WORD = re.compile(r"[0-9A-Za-z\u00c0-\u024f]+|\S")


class _Lines(dict[str, tuple[str, ...] | None]):
    """Maps a line to its token and tag. Most lines recur, so each is parsed once.

    A blank line gives None, and the start of a document an empty tuple.
    """

    def __init__(self, source: Source, layout: Layout) -> None:
        self.source, self.layout = source, layout

    def __missing__(self, line: str) -> tuple[str, ...] | None:
        if len(self) > 100_000:
            self.clear()
        self[line] = parsed = None if _BLANK.fullmatch(line) else self._parse(line)
        return parsed

    def _parse(self, line: str) -> tuple[str, ...]:
        if line.startswith(_NEW_DOCUMENT):
            return ()
        layout = self.layout
        row = layout.aligned(layout.split(line))
        if not row or not (tag := normal_tag(row.cells[layout.column])):
            return line, _NOT_A_TAG
        for rival in layout.rivals:
            cell = row.cells[rival]
            is_label = names_a_label(cell) or (cell.isalpha() and not normal_tag(cell))
            if is_label and normal_tag(cell) != tag:
                raise self._two_columns()
        return layout.bare(row.token), tag

    def _two_columns(self) -> UserError:
        self.source.columns = _tag_columns(self.layout)
        listed = ", ".join(self.source.columns)
        return self.source.place().error(
            f"Columns {listed} hold different tags, as when a file has both true and predicted "
            "ones. Choose the column of tags to read (--tag-column).",
            f"第 {listed} 列的标记各不相同，例如同时含有正确答案和预测结果。"
            "请选择要读取的标记列（--tag-column）。",
        )


def _tag_columns(layout: Layout) -> list[str]:
    return [str(at + 2 + layout.numbered) for at in sorted((layout.column, *layout.rivals))]


def _sample(source: Source) -> tuple[str, ...]:
    lines = (line for line in source.head[:600] if not _BLANK.fullmatch(line))
    return tuple(line for line in lines if not line.startswith(_NEW_DOCUMENT))


@lru_cache(maxsize=1)  # recognising a file asks, and then reading it
def _layout(head: tuple[str, ...]) -> tuple[Layout, list[tuple[str, str]]]:
    """The layout that explains most of the first lines, and their tokens and tags as written."""
    sample = [line for line in head if _MAYBE_A_TAG.search(line)]
    readings = []
    for separator in _SEPARATORS:
        lines = _in_columns(sample, separator)
        layout = lay_out(lines, separator)
        rows = filter(None, (layout.aligned(layout.split(line)) for line in lines))
        pairs = ((row.token, row.cells[layout.column]) for row in rows)
        readings.append((layout, [(token, tag) for token, tag in pairs if normal_tag(tag)]))
        if len(readings[-1][1]) == len(sample):
            break
    return max(readings, key=lambda reading: len(reading[1]))


def _in_columns(sample: list[str], separator: str) -> list[str]:
    """Prose has longer words than a tag file has, or more of them, in a number that varies."""
    split = [(line, split_line(line, separator)) for line in sample if separator in line]
    widths = Counter(len(row.cells) for _, row in split)
    usual, count = widths.most_common(1)[0] if widths else (0, 0)
    most = usual + 3 if count >= max(2, len(sample) / 2) else 4
    return [line for line, row in split if len(row.cells) <= max(most, 4) and len(row.token) <= 40]


def recognises(source: Source) -> bool:
    sample = _sample(source)
    layout, rows = _layout(sample)
    if not rows or sum(map(is_tag_row, sample[:40])) > len(sample[:40]) / 5:
        return False
    if len(sample) == 1 and layout.separator != "\t" and len(sample[0].split()) > 2:
        return False  # "B-cell, T-cell and S-100" is no more than a sentence
    if any("*]" in line for line in source.head):  # YEDDA's marks, unless they leaked into tags
        return len(rows) > len(sample) * 0.9
    if any(names_a_label(tag) for _, tag in rows):
        # A damaged file is refused, not taken for prose. But one line of prose may end in B-ALL.
        by_chance = len(rows) == 1 < len(sample) and len(rows[0][0]) > 1
        return len(rows) >= len(sample) / 4 and not by_chance
    # Prose can end in a capital letter or a zero, as in "vitamin B" and "体温 0", and so can the
    # rows of a table.
    outside = {tag for _, tag in rows if normal_tag(tag) == OUTSIDE}
    lengths = [len(token.encode()) for token, _ in rows]
    if outside == {"0"}:
        characters = (len(token) == 1 and not token.isdigit() for token, _ in rows[:5])
        are_tokens = layout.width == 1 and all(characters)
    else:
        are_tokens = bool(outside) and sum(lengths) <= 14 * len(lengths)
    return are_tokens and len(rows) >= len(sample) * 2 / 3


def _chosen_layout(source: Source) -> Layout:
    sample = _sample(source)
    layout, _ = _layout(sample)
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
        marks = (number for number, line in enumerate(lines) if line.startswith(_NEW_DOCUMENT))
        return sum(1 for _ in islice(marks, 2)) > 1


def read(source: Source) -> Iterator[Located]:
    layout = _chosen_layout(source)
    number, document = 1, ""
    with source.text() as stream:
        for filled, group in groupby(map(_Lines(source, layout).__getitem__, stream), key=bool):
            rows = list(group)
            if filled and (located := _sentence(source, rows, number, layout.by_word)):  # type: ignore[arg-type]
                if document:
                    located[1].meta["document"] = document
                yield located
            elif not filled and () in rows:
                place = source.place(number + rows.index(()))
                if source.survey(_has_documents):
                    document = place.document
                else:
                    source.report.note(Kind.NOT_DATA, place)
            number += len(rows)


def _sentence(
    source: Source, rows: list[tuple[str, str]], first_line: int, by_word: bool
) -> Located | None:
    tokens, tags = zip(*rows, strict=True)
    numbers: Sequence[int] = range(first_line, first_line + len(rows))
    if _NOT_A_TAG in tags:
        for number, (line, tag) in zip(numbers, rows, strict=True):
            if tag != _NOT_A_TAG:
                continue
            if not (line.startswith(("# ", "#\t", "```")) or (number == 1 and _is_header(line))):
                source.fault(source.place(number), _NO_TAG)
                return None
            source.report.note(Kind.NOT_DATA, source.place(number))
        kept = [(n, *row) for n, row in zip(numbers, rows, strict=True) if row[1] != _NOT_A_TAG]
        if not kept:
            return None
        numbers, tokens, tags = zip(*kept, strict=True)
    spans = tags_to_spans(tags)
    for span in spans:
        if tags[span.start][0] in "IE":
            source.report.note(Kind.STRAY_TAG, source.place(numbers[span.start]))
    return source.place(numbers[0]), tokens_to_record(tokens, spans, by_word=by_word)


_NO_TAG = Message(
    "Expected a token and then a tag such as O or B-disease. If this is no file of tags, choose "
    "its format (--from).",
    "每行应是一个字或词，后跟 O、B-disease 这样的标记。如果这不是标记文件，请选择格式（--from）。",
)


def _is_header(line: str) -> bool:
    return re.search(r"(?i)\b(tags?|labels?|ner|bio)\b|标签|标注|标记", line) is not None


def tokens_to_record(tokens: Sequence[str], spans: list[Span], *, by_word: bool) -> Record:
    """Join tokens into a text, and turn spans that count tokens into spans of that text."""
    text = "".join(tokens)
    if len(text) == len(tokens) and not by_word:
        return Record(text, spans)
    inner: set[int] = set()  # BERT writes "aspirin" as "asp" and "##irin"
    if "##" in text:
        inner = {at for at, token in enumerate(tokens) if at and _WORD_PIECE.match(token)}
        tokens = [token[2:] if at in inner else token for at, token in enumerate(tokens)]
    pieces = list(tokens)
    if by_word:
        pieces = [
            a + " " * (_spaced(a[-1]) and _spaced(b[0]) and at not in inner)
            for at, (a, b) in enumerate(pairwise(tokens), 1)
        ]
        pieces.append(tokens[-1])
    starts = [0, *accumulate(map(len, pieces))]
    return Record(
        "".join(pieces),
        [Span(starts[a], starts[b - 1] + len(tokens[b - 1]), label) for a, b, label in spans],
    )


def _spaced(character: str) -> bool:
    """Chinese is written without spaces, however it was segmented."""
    return not character.isspace() and unicodedata.east_asian_width(character) not in "WF"


def write(records: Iterable[Record], report: Report, *, scheme: Scheme) -> Iterator[bytes]:
    for _, text, spans in _labelled(records, report):
        tokens = [ESCAPES.get(c, c) for c in text] if _ESCAPED.search(text) else text
        yield _block(tokens, spans_to_tags(spans, len(text), scheme=scheme))


def write_words(records: Iterable[Record], report: Report) -> Iterator[bytes]:
    """BIO for readers that split lines at white space: Latin words whole, and no space tokens."""
    for place, text, spans in _labelled(records, report):
        tokens: list[str] = []
        tags: list[str] = []
        reached = 0
        for start, end, label in (*spans, Span(len(text), len(text), "")):
            before, inside = _WORD.findall(text, reached, start), _WORD.findall(text, start, end)
            tag = "_".join(label.split())
            report.note(Kind.CHANGED_LABEL, place, tag != label)
            tokens += before + inside
            tags += [OUTSIDE] * len(before)
            tags += [f"{'I' if index else 'B'}-{tag}" for index in range(len(inside))]
            reached = end
        report.note(Kind.CHANGED_TEXT, place, text not in ("".join(tokens), " ".join(tokens)))
        if tokens:
            yield _block([ESCAPES.get(token, token) for token in tokens], tags)


def _labelled(
    records: Iterable[Record], report: Report
) -> Iterator[tuple[Place, str, Sequence[Span]]]:
    for number, record in enumerate(records, 1):
        place = Place("", number, "record")
        if record.spans is None:
            report.note(Kind.UNLABELLED_LEFT_OUT, place)
        elif not record.text:
            report.note(Kind.NO_TEXT, place)
        else:
            yield place, record.text, record.spans


def _block(tokens: Iterable[str], tags: list[str]) -> bytes:
    return ("\n".join(map("\t".join, zip(tokens, tags, strict=True))) + "\n\n").encode()
