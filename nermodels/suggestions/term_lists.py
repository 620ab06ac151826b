"""Reading a term list: a term on each line, and after a tab or comma its label or frequency."""

import csv
import re
from collections.abc import Iterator, Mapping
from itertools import chain, islice

from nermodels.formats.source import Source
from nermodels.messages import UserError

MAX_TERMS = 300_000
MAX_LENGTH = 100
#: A frequency and a part of speech after a Chinese word, as jieba's dictionaries have them.
_JIEBA_TAIL = re.compile(r"(?<=[^\x00-\x7f]) +\d+( +[a-z]+)?$")
_TERM = {"term", "terms", "word", "entity", "术语", "词", "词语", "词条", "实体", "名称"}
_LABEL = {"label", "type", "category", "标签", "类别", "类型"}


def read_term_list(
    source: Source, labels: Mapping[str, int] | None = None
) -> dict[str, int | None]:
    """Map each term to its label, if it has one. `labels` is by each of their case-folded names.

    Without `labels`, the second column is ignored.
    """
    terms: dict[str, int | None] = {}
    for line, term, kind in _entries(source):
        if len(term) > MAX_LENGTH or "\n" in term:
            raise source.place(line).error(
                f"A term is at most {MAX_LENGTH} characters on one line.",
                f"每个术语须在一行之内，且不超过 {MAX_LENGTH} 个字符。",
            )
        label = (labels or {}).get(kind.casefold())
        if labels is not None and label is None and kind and not kind.replace(".", "").isdigit():
            raise source.place(line).error(
                f"{kind[:50]!r} is not one of the project's labels. Quote a term with a comma.",
                f"“{kind[:50]}”不是本项目的标签。含逗号的术语请加引号。",
            )
        terms[term] = label or terms.get(term)
        if len(terms) > MAX_TERMS:
            raise source.place(line).error(
                f"A list has at most {MAX_TERMS:,} terms.", f"每个术语表最多 {MAX_TERMS:,} 条。"
            )
    if not terms:
        raise UserError(f"{source.name} has no terms.", f"{source.name} 中没有术语。")
    return terms


def _entries(source: Source) -> Iterator[tuple[int, str, str]]:
    """Yield each line's number, term and label. A header, and any title above it, are skipped."""
    rows = _rows(source)
    first, columns = list(islice(rows, 10)), (0, 1)
    for index, (_, cells) in enumerate(first):
        names = [cell.casefold() for cell in cells]
        term, label = ([at for at, name in enumerate(names) if name in s] for s in (_TERM, _LABEL))
        if term and (label or index == 0):
            first, columns = first[index + 1 :], (term[0], label[0] if label else len(names))
            break
    for line, cells in chain(first, rows):
        text, kind = (cells[at] if at < len(cells) else "" for at in columns)
        if text:
            yield line, _JIEBA_TAIL.sub("", text), kind


def _rows(source: Source) -> Iterator[tuple[int, list[str]]]:
    separator = max("\t,;", key=lambda mark: sum(mark in line for line in source.head))
    with source.text() as lines:
        reader = csv.reader(lines, delimiter=separator)
        try:
            for cells in reader:
                if any("\0" in cell for cell in cells):
                    raise csv.Error
                if any(cells):
                    yield reader.line_num, [cell.strip() for cell in cells]
        except csv.Error:
            raise source.place(reader.line_num).error(
                "This is not a line of a term list.", "这一行不是术语表的内容。"
            ) from None
