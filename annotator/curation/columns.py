"""Reading many sentences by their ids."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from django.db.models import QuerySet
from numpy.typing import NDArray

from annotator.corpus.models import Sentence

Ids = NDArray[np.int64]
NONE: Ids = np.empty(0, np.int64)


def ids_of(rows: QuerySet[Any], field: str = "pk") -> Ids:
    """In order. The database would first have to sort them, since no one index has that order."""
    return np.sort(np.fromiter(rows.values_list(field, flat=True).iterator(20_000), np.int64))


def rows_of(ids: Ids, *fields: Any, size: int = 5000) -> Iterator[list[tuple[Any, ...]]]:
    """Yield batches of `(id, *fields)` for ids in order, without any that were deleted since."""
    for at in range(0, len(ids), size):
        batch = ids[at : at + size].tolist()
        unbroken = batch[-1] - batch[0] < len(batch)  # Django is slow to spell out a long list
        wanted = {"pk__range": (batch[0], batch[-1])} if unbroken else {"pk__in": batch}
        yield list(Sentence.objects.filter(**wanted).order_by("pk").values_list("pk", *fields))
