"""Names for the kinds of NumPy array that models pass around."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Floats = NDArray[np.floating[Any]]
Mask = NDArray[np.bool_]
#: A network's inputs or weights, by name.
Arrays = dict[str, NDArray[Any]]


def ranges(starts: Ints, lengths: Ints) -> Ints:
    """Concatenate range(start, start + length) for each pair."""
    steps: Ints = np.arange(lengths.sum())
    steps += np.repeat(starts - (np.cumsum(lengths) - lengths), lengths)
    return steps
