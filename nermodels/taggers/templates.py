"""Features written as conjunctions of columns, such as `char-1 char` for a bigram."""

import re
from collections.abc import Sequence

import numpy as np

from nermodels.taggers.arrays import Ints
from nermodels.taggers.features import Columns, hash_columns, hash_name
from nermodels.taggers.text_batch import TextBatch


def feature_keys(templates: Sequence[str], batch: TextBatch, columns: Columns) -> Ints:
    """[template, character]: a hash of the template and its values there."""
    columns = dict(columns)
    keys = np.empty((len(templates), len(batch)), np.int64)
    for row, template in enumerate(templates):
        parts = template.split()
        for part in parts:
            if part not in columns:
                name, offset = re.split(r"(?=[+-])", part)
                columns[part] = batch.shift(columns[name], int(offset))
        keys[row] = hash_columns(np.int64(hash_name(template)), *(columns[part] for part in parts))
    return keys
