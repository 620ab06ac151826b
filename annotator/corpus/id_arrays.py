"""Holding many ids in a NumPy array, and reading the sentences that have them."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from django.db.models import Aggregate, Q, QuerySet, TextField
from numpy.typing import NDArray

from annotator.corpus.models import Sentence

Ids = NDArray[np.int64]
NO_IDS: Ids = np.empty(0, np.int64)


class _CommaJoined(Aggregate):
    function = "GROUP_CONCAT"
    output_field = TextField()

    def as_postgresql(self, compiler: Any, connection: Any) -> Any:
        return self.as_sql(compiler, connection, template="STRING_AGG(%(expressions)s::text, ',')")


def ids_of(rows: QuerySet[Any], field: str = "pk") -> Ids:
    """The rows' ids, sorted. They are fetched as one string, three times as fast as row by row."""
    joined = rows.aggregate(ids=_CommaJoined(field))["ids"]
    return np.sort(np.fromstring(joined, np.int64, sep=",")) if joined else NO_IDS


def rows_of(ids: Ids, *fields: Any, size: int = 5000) -> Iterator[list[tuple[Any, ...]]]:
    """Yield batches of `(id, *fields)` for sorted sentence ids. Deleted sentences are left out."""
    for at in range(0, len(ids), size):
        wanted = among("pk", ids[at : at + size].tolist())
        yield list(Sentence.objects.filter(wanted).order_by("pk").values_list("pk", *fields))


def among(field: str, ids: list[int]) -> Q:
    """Match sorted, distinct ids: as a range if they have no gap, since a long `IN` is slow."""
    has_no_gap = ids and ids[-1] - ids[0] < len(ids)
    return Q((f"{field}__range", (ids[0], ids[-1])) if has_no_gap else (f"{field}__in", ids))
