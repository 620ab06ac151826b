"""Settings that suit a long run of inserts, and not the rest of a worker's life."""

import gc
import time
from collections.abc import Iterator
from contextlib import contextmanager

from django.db.models import Sum
from django.utils import timezone

from annotator.bulk import BATCH, refresh_statistics
from annotator.corpus.models import Clock, Document, Entity, Sentence
from annotator.labelling.models import Annotation, Claim
from annotator.sqlite.pragmas import UNSYNCED, pragmas

_PRAGMAS = {
    # Indexes by hash and by entity text are written all over, so their pages have to stay at hand.
    "cache_size": -65_536,
    "temp_store": 2,
    # The batches need not reach the disk one by one. The commit that publishes them syncs the log.
    "synchronous": UNSYNCED,
}


def collect_garbage_seldom() -> None:
    """A batch holds some 10,000 objects, which the collector would walk again at every 700."""
    gc.set_threshold(50_000)


def batch_sizes() -> Iterator[int]:
    """Long transactions rewrite fewer index pages. Short ones keep no annotator waiting.

    After a batch during which someone saved, rest for three times as long as it took. So the more
    people are labelling, the more of the write lock and of the disk they get.
    """
    while True:
        started, saves = time.monotonic(), _changes()
        anyone_labelling = _anyone_labelling()
        yield BATCH // 5 if anyone_labelling else 8 * BATCH
        if anyone_labelling and _changes() != saves:
            time.sleep(min(3 * (time.monotonic() - started), 1))


def _anyone_labelling() -> bool:
    return Claim.objects.filter(expires_at__gt=timezone.now()).exists()


def _changes() -> object:
    return Clock.objects.aggregate(all=Sum("revision"))["all"]


@contextmanager
def bulk_writing() -> Iterator[None]:
    # The log is best copied out once for many batches, but a save waits for the disk meanwhile.
    with pragmas(**_PRAGMAS, wal_autocheckpoint=1000 if _anyone_labelling() else 16_384):
        yield
    refresh_statistics(Document, Sentence, Annotation, Entity)
