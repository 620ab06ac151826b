"""The lock that orders a project's changes, and the count by which caches learn of them.

A cache remembers the `revision` that it was built at. If the clock's `bulk_revision` is higher, the
cache is built afresh. Otherwise it reads only the sentences that `changed_since` gives.
"""

from django.db.models import QuerySet

from annotator.corpus.models import Clock, Sentence
from annotator.prepared import prepared, update_row
from annotator.projects.models import Project


def lock(project: Project) -> Clock:
    """Lock the project's clock until the transaction ends.

    This matters on PostgreSQL. On SQLite, every transaction starts by taking the one write lock.
    """
    if found := _locked(project):
        return found[0]
    return Clock.objects.select_for_update().get_or_create(project=project)[0]


@prepared
def _locked(project: Project) -> QuerySet[Clock]:
    return Clock.objects.select_for_update().filter(project=project)


@prepared
def _unlocked(project: Project) -> QuerySet[Clock]:
    return Clock.objects.filter(project=project)


def tick(project: Project, *, bulk: bool = False) -> int:
    """Lock the project and return a new revision."""
    clock = lock(project)
    revision = clock.revision + 1
    update_row(clock, revision=revision, bulk_revision=revision if bulk else clock.bulk_revision)
    return revision


def read_clock(project: Project) -> Clock:
    return next(iter(_unlocked(project)), Clock(project=project))


def changed_since(project: Project, revision: int) -> QuerySet[Sentence]:
    # `sentence_revision` is a partial index, which SQLite uses only if the query repeats its
    # condition, `revision > 0`.
    return Sentence.objects.of(project).filter(revision__gt=0).filter(revision__gt=revision)
