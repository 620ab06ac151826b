"""Reading many sentences by their ids."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from django.db.models import Aggregate, Q, QuerySet, TextField
from numpy.typing import NDArray

from annotator.corpus.models import Sentence

Ids = NDArray[np.int64]
NONE: Ids = np.empty(0, np.int64)


class _Joined(Aggregate):
    function = "GROUP_CONCAT"
    output_field = TextField()

    def as_postgresql(self, compiler: Any, connection: Any) -> Any:
        return self.as_sql(compiler, connection, template="STRING_AGG(%(expressions)s::text, ',')")


def ids_of(rows: QuerySet[Any], field: str = "pk") -> Ids:
    """Fetch ids as one string, in a third of the time of a row for each, and sort them."""
    joined = rows.aggregate(ids=_Joined(field))["ids"]
    return np.sort(np.fromstring(joined, np.int64, sep=",")) if joined else NONE


def rows_of(ids: Ids, *fields: Any, size: int = 5000) -> Iterator[list[tuple[Any, ...]]]:
    """Yield batches of `(id, *fields)` for ids in order, without any that were deleted since."""
    for at in range(0, len(ids), size):
        wanted = among("pk", ids[at : at + size].tolist())
        yield list(Sentence.objects.filter(wanted).order_by("pk").values_list("pk", *fields))


def among(field: str, ids: list[int]) -> Q:
    """Match distinct ids that are in order. Django is slow to spell out a long list."""
    unbroken = ids and ids[-1] - ids[0] < len(ids)
    return Q((f"{field}__range", (ids[0], ids[-1])) if unbroken else (f"{field}__in", ids))
