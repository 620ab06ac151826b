"""Training records cut into pieces short enough to batch well."""

from collections.abc import Sequence

import numpy as np

from nermodels.records import Record
from nermodels.taggers.characters import Ints
from nermodels.taggers.windows import cut


def piece_extents(records: Sequence[Record], size: int) -> tuple[Ints, Ints]:
    """The start and length of each piece, in the records' texts laid end to end."""
    lengths = np.array(
        [end - start for r in records for start, end in cut(r.text, size, r.spans or ())], np.int64
    )
    return np.cumsum(lengths) - lengths, lengths
