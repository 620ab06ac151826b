"""Keeping a job that writes in batches from holding up the people who are labelling."""

import time
from collections.abc import Iterable, Iterator

from django.db.models import Count, Max, QuerySet
from django.utils import timezone

from annotator.labelling.models import Claim

#: The length of a rest, as a multiple of the time that the batch before it took.
REST = 3
LONGEST_REST_SECONDS = 1.0
#: SQLite's writers poll for the lock, so it must stay free for a tick of Windows's 16 ms timer.
SHORTEST_REST_SECONDS = 0.02


def rest_between[T](batches: Iterable[T]) -> Iterator[T]:
    """Yield each batch, and sleep once the caller has written it, to leave the write lock free.

    The rest is long only after a batch during which someone saved or was dealt a sentence. So the
    more people are labelling, the more of the lock and of the disk they get.
    """
    for batch in batches:
        started, before = time.monotonic(), _queue_activity()
        yield batch
        limit = SHORTEST_REST_SECONDS if _queue_activity() == before else LONGEST_REST_SECONDS
        time.sleep(min(REST * (time.monotonic() - started), limit))


def anyone_labelling() -> bool:
    return _reservations().exists()


def _reservations() -> QuerySet[Claim]:
    return Claim.objects.filter(expires_at__gt=timezone.now())


def _queue_activity() -> object:
    """A value that each deal and each save changes, and that a job's own writes leave alone."""
    return _reservations().aggregate(Count("pk"), Max("pk"))
