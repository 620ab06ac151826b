"""What a terminology is made of, and how large it may be."""

from collections.abc import Sequence
from typing import NamedTuple

from nermodels.messages import UserError
from nermodels.spans import CODE_CHARACTERS

MOST_ROWS = 500_000
#: Of all codes and names together. It bounds the memory that the search index takes.
MOST_CHARACTERS = 50_000_000
NAME_CHARACTERS = 1000


class Concept(NamedTuple):
    """One code of a terminology, with its standard name and its other names."""

    code: str
    name: str
    synonyms: tuple[str, ...] = ()


def check_concepts(concepts: Sequence[Concept]) -> None:
    """Refuse concepts that no terminology's file could have given."""
    seen, characters = set(), 0
    for code, name, synonyms in concepts:
        texts = code, name, *synonyms
        characters += len(joined := "".join(texts))
        is_long = len(code) > CODE_CHARACTERS or max(map(len, texts)) > NAME_CHARACTERS
        if not code or code in seen or is_long or "\0" in joined:
            raise UserError(
                f"The terminology's code {code[:30]!r} is empty, repeated, too long or damaged.",
                f"术语集中的编码 {code[:30]!r} 为空、重复、过长或已损坏。",
            )
        seen.add(code)
    if len(concepts) > MOST_ROWS or characters > MOST_CHARACTERS:
        raise UserError(
            f"A terminology may have {MOST_ROWS:,} codes and {MOST_CHARACTERS:,} characters.",
            f"术语集最多 {MOST_ROWS:,} 个编码、{MOST_CHARACTERS:,} 个字符。",
        )
