"""Training records cut into chunks short enough to batch well."""

from collections.abc import Sequence

import numpy as np

from nermodels.records import Record
from nermodels.taggers.arrays import Ints
from nermodels.taggers.windows import split_at_breaks


def chunk_extents(records: Sequence[Record], size: int) -> tuple[Ints, Ints]:
    """The start and length of each chunk, in the records' texts laid end to end."""
    lengths = np.array(
        [
            end - start
            for r in records
            for start, end in split_at_breaks(r.text, size, r.spans or ())
        ],
        np.int64,
    )
    return np.cumsum(lengths) - lengths, lengths
