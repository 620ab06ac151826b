"""Which of a project's sentences teach, which test, and which wait."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from django.db.models import Exists, OuterRef, Q, QuerySet

from annotator.bulk import batched
from annotator.corpus.models import Changeset, Sentence, Split
from annotator.corpus.reading import accepted, as_records, scan
from annotator.labelling.models import Annotation
from annotator.projects.models import Project
from annotator.snapshots import snapshot
from nermodels.records import Record
from nermodels.suggestions.retraining import Tier, scorable, training_records

#: More sentences than the quick model or the live lexicon has room for, unless they are very short.
LATEST = 10_000


def teaching(project: Project) -> QuerySet[Sentence]:
    return accepted(project).exclude(split=Split.TEST)


def teaching_imports(project: Project) -> list[int]:
    """The imports with a say in `teaching`, which an undone one has until it is settled."""
    taught = Annotation.objects.filter(
        Q(repeats="") | Q(is_current=True),
        changeset=OuterRef("pk"),
        sentence__state=Sentence.State.ACCEPTED,
    ).exclude(sentence__split=Split.TEST)
    in_force = Q(state=Changeset.State.APPLIED) | Q(unsettled=True)
    found = Changeset.objects.filter(in_force, Exists(taught), project=project)
    return list(found.values_list("pk", flat=True))


def pool_from(project: Project, lot: float) -> Iterator[tuple[int, str]]:
    """Yield unlabelled training sentences' ids and texts in random order, from a point in it."""
    pool = Sentence.objects.of(project).filter(state=Sentence.State.OPEN, split=Split.TRAIN)
    for part in (pool.filter(lot__gte=lot), pool.filter(lot__lt=lot)):
        last = -1.0
        while rows := list(
            part.filter(lot__gt=last).order_by("lot").values_list("pk", "text", "lot")[:2000]
        ):
            yield from (row[:2] for row in rows)
            last = rows[-1][2]


@dataclass(frozen=True)
class Snapshot:
    records: Sequence[Record]
    dev: list[Record]
    held_out: list[Record]


@snapshot()
def take_snapshot(project: Project, tier: Tier = Tier.MAIN) -> Snapshot:
    train, dev, tests = (
        accepted(project).filter(split=split) for split in (Split.TRAIN, Split.DEV, Split.TEST)
    )
    records = as_records(project, train) if tier == Tier.MAIN else latest(project, train)
    to_score = list(as_records(project, tests))
    wanted = {record.text for record in to_score}
    repeated = (text for _, text in scan(teaching(project), "text") if text in wanted)
    return Snapshot(
        training_records(tier, list(records)),
        list(as_records(project, dev)),
        scorable(to_score, repeated if wanted else ()),
    )


def latest(project: Project, sentences: QuerySet[Sentence], most: int = LATEST) -> list[Record]:
    """The newest of some sentences, oldest first. Any work in the site is newer than an import."""
    ids = list(sentences.order_by("-revision", "-pk").values_list("pk", flat=True)[:most])
    found = {
        record.id: record
        for batch in batched(ids)
        for record in as_records(project, Sentence.objects.filter(pk__in=batch))
    }
    return [found[pk] for pk in reversed(ids) if pk in found and found[pk].spans is not None]
