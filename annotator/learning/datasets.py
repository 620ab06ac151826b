"""A project's sentences as models need them: to train on, to score on, and unlabelled."""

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
from nermodels.suggestions.gate import scorable
from nermodels.suggestions.retraining import Tier, training_records

#: More sentences than the quick model or the live lexicon has room for, unless they are very short.
LATEST = 10_000


def training_sentences(project: Project) -> QuerySet[Sentence]:
    """All that models and the lexicon may learn from, the dev split included."""
    return accepted(project).exclude(split=Split.TEST)


def training_imports(project: Project) -> list[int]:
    """The imports that labelled `training_sentences`. An undone one counts until it is settled."""
    labelled = Annotation.objects.filter(
        Q(repeats="") | Q(is_current=True),
        changeset=OuterRef("pk"),
        sentence__state=Sentence.State.ACCEPTED,
    ).exclude(sentence__split=Split.TEST)
    in_force = Q(state=Changeset.State.APPLIED) | Q(unsettled=True)
    found = Changeset.objects.filter(in_force, Exists(labelled), project=project)
    return list(found.values_list("pk", flat=True))


def pool_from(project: Project, shuffle_key: float) -> Iterator[tuple[int, str]]:
    """Yield unlabelled training sentences' ids and texts in random order, from a point in it."""
    pool = Sentence.objects.of(project).filter(state=Sentence.State.OPEN, split=Split.TRAIN)
    for part in (
        pool.filter(shuffle_key__gte=shuffle_key),
        pool.filter(shuffle_key__lt=shuffle_key),
    ):
        last = -1.0
        while rows := list(
            part.filter(shuffle_key__gt=last)
            .order_by("shuffle_key")
            .values_list("pk", "text", "shuffle_key")[:2000]
        ):
            yield from ((pk, text) for pk, text, _ in rows)
            *_, last = rows[-1]


@dataclass(frozen=True)
class Datasets:
    records: Sequence[Record]
    dev: list[Record]
    held_out: list[Record]


@snapshot()
def read_datasets(project: Project, tier: Tier = Tier.MAIN) -> Datasets:
    train, dev, tests = (
        accepted(project).filter(split=split) for split in (Split.TRAIN, Split.DEV, Split.TEST)
    )
    records = as_records(project, train) if tier == Tier.MAIN else latest_records(project, train)
    to_score = list(as_records(project, tests))
    wanted = {record.text for record in to_score}
    repeated = (text for _, text in scan(training_sentences(project), "text") if text in wanted)
    return Datasets(
        training_records(tier, list(records)),
        list(as_records(project, dev)),
        scorable(to_score, repeated if wanted else ()),
    )


def latest_records(
    project: Project, sentences: QuerySet[Sentence], most: int = LATEST
) -> list[Record]:
    """The newest of some sentences, oldest first. Any work in the site is newer than an import."""
    ids = list(sentences.order_by("-revision", "-pk").values_list("pk", flat=True)[:most])
    found = {
        record.id: record
        for batch in batched(ids)
        for record in as_records(project, Sentence.objects.filter(pk__in=batch))
    }
    return [found[pk] for pk in reversed(ids) if pk in found and found[pk].markup is not None]
