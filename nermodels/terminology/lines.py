"""Many short strings in one array, which NumPy searches without a Python object for each."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Units = NDArray[np.uint16]
Integers = NDArray[np.integer[Any]]
#: Says which of some characters may stand at one place of a pattern. None may be a line break.
Test = Callable[[Units], NDArray[np.bool_]]
#: How many different units there are.
UNITS = 1 << 16


def to_units(text: str) -> Units:
    """The text's UTF-16 units, which take half the memory of its code points."""
    return np.frombuffer(text.encode("utf-16-le", "replace"), np.uint16)


def join_lines(lines: Iterable[str]) -> Units:
    return to_units("".join(f"{line}\n" for line in lines))


class Lines:
    def __init__(self, units: Units) -> None:
        self.units = units
        self.ends = np.flatnonzero(units == ord("\n")).astype(np.int32)
        self.lengths = np.diff(self.ends, prepend=np.int32(-1)) - 1

    def __len__(self) -> int:
        return len(self.ends)

    def __getitem__(self, line: int) -> str:
        end = self.ends[line]
        return self.units[end - self.lengths[line] : end].tobytes().decode("utf-16-le")

    def find(self, pattern: Sequence[Test], among: Integers | None = None) -> Integers:
        """The places, in order, at which the pattern starts: of all, or of those `among`."""
        places = np.flatnonzero(pattern[0](self.units)) if among is None else among
        for step, test in enumerate(pattern):
            places = places[test(self.units[places + step])]
        return places

    def line_of(self, places: Integers) -> Integers:
        return np.searchsorted(self.ends, places.astype(np.int32))
