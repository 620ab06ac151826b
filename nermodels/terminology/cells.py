"""The code and the names in one row of a terminology."""

import re
import unicodedata
from collections.abc import Sequence

from nermodels.terminology.columns import (
    Columns,
)

_INVISIBLE = re.compile("[\0-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b-\u200f\u2060\ufeff]")
#: The ways in which people keep Excel from taking a code for a number.
_KEPT_AS_TEXT = re.compile(r"""="(.*)"|'([^']+)""")
#: Synonyms are split at the first of these that their cell has, since a name may hold the others.
SYNONYM_SEPARATORS = tuple(map(re.compile, (r"\|", r"[;；\n]", r"[、，]|(?<![ -~]),|,(?![ \d])")))
_NO_VALUE = frozenset({"", "-", "--", "—", "/", "无", "n/a", "na", "null", "none", "nan", "#n/a"})


def _clean(cell: str) -> str:
    return " ".join((cell if cell.isprintable() else _INVISIBLE.sub("", cell)).split())


def clean_code(cell: str) -> str:
    code = _clean(cell)
    kept = _KEPT_AS_TEXT.fullmatch(code)
    return (kept[1] or kept[2] or "") if kept else code


def code_of(cells: Sequence[str], columns: Columns) -> str:
    main, extra = _code_in(cells, columns.code), _code_in(cells, columns.additional_code)
    return main + extra if not main or main.endswith(("+", "†")) else main


def _code_in(cells: Sequence[str], column: int | None) -> str:
    if column is None or column >= len(cells):
        return ""
    code = unicodedata.normalize("NFKC", clean_code(cells[column]))
    return code if code.strip("-—/") and code not in ("NULL", "#N/A", "无") else ""


def names_of(cells: Sequence[str], columns: Columns) -> list[str]:
    names = [_clean(cells[columns.name])] if columns.name < len(cells) else []
    lists = [cells[n] for n in columns.synonyms if n < len(cells)]
    if columns.more_synonyms_from is not None:
        lists += cells[columns.more_synonyms_from :]
    for cell in filter(None, lists):
        separator = next((each for each in SYNONYM_SEPARATORS if each.search(cell)), None)
        synonyms = map(_clean, separator.split(cell) if separator else [cell])
        names += (name for name in synonyms if name == "Na" or name.lower() not in _NO_VALUE)
    return [name for name in names if name]
