"""Substring search over a project's sentences, loaded in memory from the first search on.

A database index would not help, since trigrams miss two-character words such as 头痛, and SQLite's
own scan takes over ten times as long as this one.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from annotator.corpus.id_arrays import NO_IDS, Ids, rows_of


class _Block(NamedTuple):
    ids: Ids
    #: The sentences in UTF-16. A NUL follows each, so no match can run into the next sentence.
    units: NDArray[np.uint16]
    #: Where each sentence ends in `units`.
    ends: Ids


def _encoded(text: str) -> bytes:
    return text.casefold().encode("utf-16-le")


class TextIndex:
    def __init__(self) -> None:
        self._blocks: list[_Block] = []
        self._unloaded = NO_IDS

    def set_sentences(self, ids: Ids) -> None:
        """Cover the sentences with these sorted ids. The next search loads those that are new."""
        self._blocks = [block for block in self._blocks if _is_subset(block.ids, ids)]
        loaded = np.concatenate([NO_IDS, *(block.ids for block in self._blocks)])
        self._unloaded = ids[np.isin(ids, loaded, invert=True)]

    def containing(self, words: str) -> Ids:
        """The ids of the sentences with these words, unordered and perhaps repeated."""
        self._blocks += [_block(rows) for rows in rows_of(self._unloaded, "text") if rows]
        self._unloaded = NO_IDS
        first, *others = np.frombuffer(_encoded(words), "<u2")
        found = [NO_IDS]
        for ids, units, ends in self._blocks:
            positions = np.flatnonzero(units == first)
            for unit in others:  # the last NUL ends every match before the block does
                positions = positions[units[positions + 1] == unit] + 1
                if not len(positions):
                    break
            found.append(ids[np.searchsorted(ends, positions, "right")])
        return np.concatenate(found)


def _is_subset(some: Ids, ids: Ids) -> bool:
    return bool((np.searchsorted(ids, some, "right") > np.searchsorted(ids, some)).all())


def _block(rows: list[tuple[int, str]]) -> _Block:
    texts = [_encoded(text + "\0") for _, text in rows]
    return _Block(
        np.array([pk for pk, _ in rows], np.int64),
        np.frombuffer(b"".join(texts), "<u2"),
        np.cumsum([len(text) for text in texts], dtype=np.int64) // 2,
    )
