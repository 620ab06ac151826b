"""Reading a term list: a term on each line, and after a tab or comma its label or frequency."""

import csv
import re
from collections.abc import Mapping

from nermodels.formats.source import Source
from nermodels.messages import UserError

MAX_TERMS = 300_000
MAX_LENGTH = 100
#: A frequency and a part of speech after a Chinese word, as jieba's dictionaries have them.
_JIEBA_TAIL = re.compile(r"(?<=[^\x00-\x7f]) +\d+( +[a-z]+)?$")
_HEADERS = {"term", "terms", "word", "entity", "术语", "词", "词语", "词条", "实体"}


def read_term_list(
    source: Source, labels: Mapping[str, int] | None = None
) -> dict[str, int | None]:
    """Map each term to its label, if it has one. `labels` is by each of their case-folded names.

    Without `labels`, the second column is ignored.
    """
    terms: dict[str, int | None] = {}
    separator = next((mark for mark in "\t,;" if any(mark in line for line in source.head)), ",")
    with source.text() as lines:
        for number, line in enumerate(lines, 1):
            place = source.place(number)
            if len(line) > 10 * MAX_LENGTH or "\0" in line:
                raise place.error("This is not a line of a term list.", "这一行不是术语表的内容。")
            cells = [cell.strip() for cell in next(csv.reader([line], delimiter=separator))]
            term, kind, *_ = *cells, "", ""
            term = _JIEBA_TAIL.sub("", term)
            if not term or (not terms and term.casefold() in _HEADERS):
                continue
            if len(term) > MAX_LENGTH:
                raise place.error(
                    f"A term has at most {MAX_LENGTH} characters.",
                    f"每个术语最多 {MAX_LENGTH} 个字符。",
                )
            label = (labels or {}).get(kind.casefold())
            if (
                labels is not None
                and label is None
                and kind
                and not kind.replace(".", "").isdigit()
            ):
                raise place.error(
                    f"{kind[:50]!r} is not one of the project's labels. Quote a term with a comma.",
                    f"“{kind[:50]}”不是本项目的标签。含逗号的术语请加引号。",
                )
            terms[term] = label or terms.get(term)
            if len(terms) > MAX_TERMS:
                raise place.error(
                    f"A list has at most {MAX_TERMS:,} terms.", f"每个术语表最多 {MAX_TERMS:,} 条。"
                )
    if not terms:
        raise UserError(f"{source.name} has no terms.", f"{source.name} 中没有术语。")
    return terms
