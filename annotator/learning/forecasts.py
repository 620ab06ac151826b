"""Pre-annotation: the head of the queue first and often, and then the whole pool in blocks."""

from collections.abc import Sequence
from itertools import chain, islice

from django.db import transaction
from django.db.models import Count, F, Q

from annotator.bulk import batched
from annotator.corpus.clock import lock, read_clock
from annotator.corpus.hashes import lot_of
from annotator.corpus.models import Sentence, Split
from annotator.jobs.running import Running
from annotator.labelling.models import Claim
from annotator.labelling.queue import open_in_order
from annotator.learning.data import latest, pool_from, teaching
from annotator.learning.models import Forecast, Upkeep, Version
from annotator.learning.versions import served
from annotator.prepared import update_row
from annotator.projects.label_set import LabelSet
from annotator.projects.models import Project
from nermodels.spans import Suggestion
from nermodels.suggestions.retraining import Tier, within
from nermodels.taggers.base import rename_labels

#: The head is refilled to `AHEAD` sentences when fewer than `LOW` of them are ready.
AHEAD, LOW = 200, 60
#: Consecutive ids that one job of a pass over the pool takes.
BLOCK = 2000


def _stamp(serving: dict[str, Version]) -> dict[str, int]:
    return {tier: serving[tier].number if tier in serving else 0 for tier in Tier}


def _stale_head(project: Project, serving: dict[str, Version], size: int) -> list[int]:
    """The sentences that people hold or will soon be dealt, and that lack today's forecast."""
    held = Claim.objects.filter(author__project=project).exclude(kind=Claim.Kind.SKIPPED)
    sentences = Sentence.objects.of(project)
    begun = sentences.filter(state=Sentence.State.PARTIAL).order_by("id")
    coming = (part.values_list("pk", flat=True)[:size] for part in open_in_order(project))
    ids = [
        *held.order_by("id").values_list("sentence", flat=True)[: 2 * size],
        *islice(chain.from_iterable(coming), size),
        *begun.values_list("pk", flat=True)[:size],
    ]
    # By id alone: given the project as well, SQLite would walk all of its sentences.
    rows = Sentence.objects.filter(pk__in=ids).exclude(split=Split.TEST)
    ready = Forecast.objects.filter(pk__in=ids, **_stamp(serving)).values_list("pk", flat=True)
    stale = set(rows.values_list("pk", flat=True)) - set(ready)
    return [pk for pk in dict.fromkeys(ids) if pk in stale]


def _chooser(serving: dict[str, Version]) -> Version:
    return serving.get(Tier.QUICK) or serving[Tier.MAIN]


def _needs_order(project: Project, serving: dict[str, Version], upkeep: Upkeep) -> bool:
    if project.order != Project.Order.ACTIVE:
        return False
    clock = read_clock(project)
    if upkeep.ordered_by != _chooser(serving).number:
        return True
    if clock.revision == upkeep.ordered_revision:
        return False
    left = next(open_in_order(project))[:LOW].count()
    return left < LOW or clock.bulk_revision > upkeep.ordered_revision


def head_is_behind(project: Project, serving: dict[str, Version], upkeep: Upkeep) -> bool:
    return _needs_order(project, serving, upkeep) or bool(_stale_head(project, serving, LOW))


def refresh_head(running: Running, project: Project) -> None:
    if not (serving := served(project)):
        return
    _forecast(running, project, serving, _stale_head(project, serving, LOW))
    upkeep = Upkeep.objects.get_or_create(project=project)[0]
    if _needs_order(project, serving, upkeep):
        _order_head(running, project, serving)
    _forecast(running, project, serving, _stale_head(project, serving, AHEAD))


def forecast_block(
    running: Running, project: Project, *, lane: int, lanes: int, after: int
) -> int | None:
    """Do the next of a lane's blocks. Return where to go on from, or None at the end."""
    serving = served(project)
    waiting = Sentence.objects.of(project).filter(state=Sentence.State.OPEN).order_by("pk")
    mine = waiting.alias(lane=F("pk") / BLOCK % lanes).filter(lane=lane, pk__gt=after)
    first = mine.values_list("pk", flat=True).first()
    if first is None or not serving:
        return None
    last = (first // BLOCK + 1) * BLOCK - 1
    block = waiting.filter(pk__range=(first, last)).exclude(split=Split.TEST)
    stale = Q(forecast=None) | ~Q(forecast__main=_stamp(serving)[Tier.MAIN])
    _forecast(running, project, serving, list(block.filter(stale).values_list("pk", flat=True)))
    return last


def pool_progress(project: Project) -> dict[str, int]:
    waiting = Sentence.objects.of(project).filter(state=Sentence.State.OPEN)
    return waiting.exclude(split=Split.TEST).aggregate(
        pool=Count("pk"), preannotated=Count("forecast")
    )


def _order_head(running: Running, project: Project, serving: dict[str, Version]) -> None:
    from annotator.learning.warm import predict
    from nermodels import selection

    revision, labels, chooser = read_clock(project).revision, LabelSet(project), _chooser(serving)
    pool = ((row, row[1]) for row in pool_from(project, lot_of(str(revision))))
    window = within(pool, selection.WINDOW_CHARACTERS)
    texts = [text for _, text in window]
    predictions = list(predict(chooser, texts, labels, running.report))
    order = selection.choose(texts, predictions, latest(project, teaching(project)))
    ids = [window[position][0] for position in order]
    _forecast(running, project, serving, ids[:LOW])  # none reaches the head without suggestions
    with transaction.atomic():
        lock(project)
        Sentence.objects.filter(project=project, priority__isnull=False).update(priority=None)
        for rank, pk in enumerate(ids):
            update_row(Sentence(pk=pk), priority=len(ids) - rank)
        Upkeep.objects.filter(project=project).update(
            ordered_by=chooser.number, ordered_revision=revision
        )


def _forecast(
    running: Running, project: Project, serving: dict[str, Version], ids: Sequence[int]
) -> None:
    from annotator.learning.warm import predict
    from nermodels.suggestions.combine import average

    def read(version: Version, texts: list[str]) -> list[list[Suggestion]]:
        """Labels are pooled by id, since the versions may know one under two names."""
        ids = {name: str(pk) for name, pk in version.labels.items()}
        found = predict(version, texts, None, running.report)
        return [rename_labels(prediction.candidates, ids) for prediction in found]

    stamp = _stamp(serving)
    for batch in batched(ids, 250):
        texts = dict(Sentence.objects.filter(pk__in=batch).values_list("pk", "text"))
        readings = [read(version, list(texts.values())) for version in serving.values()]
        pooled = {
            pk: [[a, b, int(label), *rest] for a, b, label, *rest in average(each)]
            for pk, *each in zip(texts, *readings, strict=True)
        }
        with transaction.atomic():
            lock(project)
            now, used = served(project), [version.pk for version in serving.values()]
            if (
                not now
                or now.get(Tier.MAIN) != serving.get(Tier.MAIN)
                or Version.objects.filter(pk__in=used, verdict=Version.UNDONE, is_served=False)
            ):
                return  # these are out of date already, and a new pass is on its way
            remaining = Sentence.objects.filter(pk__in=batch).values_list("pk", flat=True)
            Forecast.objects.bulk_create(
                [Forecast(sentence_id=pk, candidates=pooled[pk], **stamp) for pk in remaining],
                update_conflicts=True,
                unique_fields=["sentence"],
                update_fields=["candidates", *stamp],
            )
