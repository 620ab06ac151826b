"""Settings that suit a long run of inserts, and not the rest of a worker's life."""

import gc
from contextlib import AbstractContextManager

from django.utils import timezone

from annotator.bulk import BATCH
from annotator.labelling.models import Claim
from annotator.sqlite.pragmas import UNSYNCED, pragmas

_PRAGMAS = {
    # Indexes by hash and by entity text are written all over, so their pages have to stay at hand,
    "cache_size": -65_536,
    # and are best copied out of the log once for many batches.
    "wal_autocheckpoint": 16_384,
    "temp_store": 2,
    # The batches need not reach the disk one by one. The commit that publishes them syncs the log.
    "synchronous": UNSYNCED,
}


def collect_garbage_seldom() -> None:
    """A batch holds some 10,000 objects, which the collector would walk again at every 700."""
    gc.set_threshold(50_000)


def batch_size() -> int:
    """Long transactions rewrite fewer index pages. Short ones keep no annotator waiting."""
    anyone_labelling = Claim.objects.filter(expires_at__gt=timezone.now()).exists()
    return BATCH // 5 if anyone_labelling else 8 * BATCH


def bulk_writing() -> AbstractContextManager[None]:
    return pragmas(**_PRAGMAS)
