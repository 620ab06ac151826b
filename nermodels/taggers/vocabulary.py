"""Numbering hashed features, a whole array at a time."""

from typing import Self

import numpy as np

from nermodels.taggers.arrays import Ints

UNKNOWN = 0


class Vocabulary:
    """A hash table from well-mixed keys to rows 1, 2, … Row 0 stands for every other key."""

    def __init__(self, keys: Ints) -> None:
        self.keys = keys
        self._by_row = np.append(0, keys)
        self._bits = len(keys).bit_length() + 2
        # The few keys that lose their slot to another are found by binary search.
        rows = np.arange(1, len(keys) + 1, dtype=np.int32)
        self._table = np.zeros(1 << self._bits, np.int32)
        self._table[self._slots(keys)] = rows
        displaced = rows[self._table[self._slots(keys)] != rows]
        self._overflow = displaced[np.argsort(self._by_row[displaced])]
        self._crowded = np.zeros(1 << self._bits, bool)
        self._crowded[self._slots(self._by_row[displaced])] = True
        self._overflow_keys = self._by_row[self._overflow]

    @classmethod
    def of(cls, keys: Ints, *, at_least: int = 1) -> Self:
        distinct, counts = np.unique(keys, return_counts=True)
        return cls(distinct[counts >= at_least])

    def __len__(self) -> int:
        return len(self._by_row)

    def rows(self, keys: Ints) -> Ints:
        flat = keys.ravel()
        slots = self._slots(flat)
        rows = self._table[slots]
        wrong = np.flatnonzero(self._by_row[rows] != flat)
        again = wrong[self._crowded[slots[wrong]]]
        rows[wrong] = UNKNOWN
        place = np.searchsorted(self._overflow_keys[:-1], flat[again])
        rows[again] = self._overflow[place] * (self._overflow_keys[place] == flat[again])
        return rows.reshape(keys.shape).astype(np.int64)

    def _slots(self, keys: Ints) -> Ints:
        return (keys >> (64 - self._bits)) & ((1 << self._bits) - 1)
