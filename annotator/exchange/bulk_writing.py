"""Database settings that suit a long run of inserts, and not the rest of a worker's life."""

from collections.abc import Iterator
from contextlib import contextmanager

from annotator.bulk import refresh_statistics
from annotator.corpus.models import Document, Entity, Sentence
from annotator.labelling.models import Annotation, Decision
from annotator.labelling.pacing import anyone_labelling
from annotator.sqlite.pragmas import UNSYNCED, pragmas
from annotator.suggestions.models import StoredProposal

_PRAGMAS = {
    # Inserts land all over the indexes by hash and by entity text, so 64 MB of pages stay cached.
    "cache_size": -65_536,
    "temp_store": 2,
    # The batches need not reach the disk one by one. The commit that publishes them syncs the log.
    "synchronous": UNSYNCED,
}


@contextmanager
def bulk_writing() -> Iterator[None]:
    # One checkpoint for many batches is quickest, but a long one keeps a save waiting for the disk.
    with pragmas(**_PRAGMAS, wal_autocheckpoint=1000 if anyone_labelling() else 16_384):
        yield
    refresh_statistics(Document, Sentence, Annotation, Decision, Entity, StoredProposal)
