"""Substring search over a project's sentences, held in memory from the first search on.

No index serves it: trigrams miss two-character words such as 头痛. SQLite's own scan takes over
ten times as long as this one.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from annotator.curation.columns import NONE, Ids, rows_of


class _Block(NamedTuple):
    ids: Ids
    #: The sentences, each followed by a NUL, which no search can hold; and where each ends.
    units: NDArray[np.uint16]
    ends: Ids


def _encoded(text: str) -> bytes:
    return text.casefold().encode("utf-16-le")


class Texts:
    def __init__(self) -> None:
        self.blocks: list[_Block] = []
        self.missing = NONE

    def keep_only(self, ids: Ids) -> None:
        """Forget sentences that have gone, and note those that have come. `ids` are in order."""
        self.blocks = [block for block in self.blocks if _among(block.ids, ids)]
        held = np.concatenate([NONE, *(block.ids for block in self.blocks)])
        self.missing = ids[np.isin(ids, held, invert=True)]

    def containing(self, words: str) -> Ids:
        """The ids of the sentences with these words, unordered and perhaps repeated."""
        self.blocks += [_block(rows) for rows in rows_of(self.missing, "text") if rows]
        self.missing = NONE
        first, *others = np.frombuffer(_encoded(words), "<u2")
        found = [NONE]
        for ids, units, ends in self.blocks:
            places = np.flatnonzero(units == first)
            for unit in others:  # the last NUL ends every match before the block does
                places = places[units[places + 1] == unit] + 1
                if not len(places):
                    break
            found.append(ids[np.searchsorted(ends, places, "right")])
        return np.concatenate(found)


def _among(some: Ids, ids: Ids) -> bool:
    return bool((np.searchsorted(ids, some, "right") > np.searchsorted(ids, some)).all())


def _block(rows: list[tuple[int, str]]) -> _Block:
    texts = [_encoded(text + "\0") for _, text in rows]
    return _Block(
        np.array([pk for pk, _ in rows], np.int64),
        np.frombuffer(b"".join(texts), "<u2"),
        np.cumsum([len(text) for text in texts], dtype=np.int64) // 2,
    )
