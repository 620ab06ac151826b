"""Features written as conjunctions of columns, such as `char-1 char` for a bigram."""

import re
from collections.abc import Sequence

import numpy as np

from nermodels.taggers.characters import Characters, Ints
from nermodels.taggers.features import Columns, mix, name_code


def feature_keys(templates: Sequence[str], batch: Characters, columns: Columns) -> Ints:
    """[template, character]: a hash of the template and its values there."""
    columns = dict(columns)
    keys = np.empty((len(templates), len(batch)), np.int64)
    for row, template in enumerate(templates):
        parts = template.split()
        for part in parts:
            if part not in columns:
                name, offset = re.split(r"(?=[+-])", part)
                columns[part] = batch.shift(columns[name], int(offset))
        keys[row] = mix(np.int64(name_code(template)), *(columns[part] for part in parts))
    return keys
