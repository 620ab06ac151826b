"""Pre-annotation: the head of the queue first and often, and then the whole pool in blocks."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, islice
from typing import Any

from django.db import transaction
from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet

from annotator.bulk import batched
from annotator.corpus.clock import lock, read_clock
from annotator.corpus.hashes import shuffle_key_of
from annotator.corpus.models import Sentence, Split
from annotator.jobs.running import RunningJob
from annotator.labelling.models import Claim
from annotator.labelling.queue import open_in_order
from annotator.learning.datasets import latest_records, pool_from, training_sentences
from annotator.learning.models import LearningState, Version
from annotator.learning.versions import served
from annotator.projects.label_set import LabelSet
from annotator.projects.models import Project
from annotator.suggestions.models import StoredProposal
from annotator.suggestions.store import store_proposals
from nermodels.suggestions.proposals import SuggesterKind
from nermodels.suggestions.retraining import HEAD_LOW_WATER, Tier, is_ranking_due, take_characters

#: How many of the sentences that will be dealt next get proposals, once the head runs low.
AHEAD = 200
#: Consecutive ids that one job of a pass over the pool takes.
BLOCK = 2000


def _model_proposals(**conditions: Any) -> QuerySet[StoredProposal]:
    return StoredProposal.objects.filter(suggester__kind=SuggesterKind.MODEL, **conditions)


def _stale_head(project: Project, serving: dict[str, Version], size: int) -> list[int]:
    """The sentences that people hold or will soon get, and that lack today's models' proposals."""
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
    stored = defaultdict(set)
    for pk, number in _model_proposals(sentence__in=ids).values_list(
        "sentence", "suggester__version"
    ):
        stored[pk].add(number)
    wanted = {version.number for version in serving.values()}
    stale = {pk for pk in rows.values_list("pk", flat=True) if stored[pk] != wanted}
    return [pk for pk in dict.fromkeys(ids) if pk in stale]


def _ranking_model(serving: dict[str, Version]) -> Version:
    return serving.get(Tier.QUICK) or serving[Tier.MAIN]


def _needs_order(project: Project, serving: dict[str, Version], state: LearningState) -> bool:
    if project.order != Project.Order.ACTIVE:
        return False
    clock = read_clock(project)
    is_new_model = state.ordered_by != _ranking_model(serving).number
    if clock.revision == state.ordered_revision and not is_new_model:
        return False
    ranked = next(open_in_order(project))[:HEAD_LOW_WATER]
    has_new_pool = clock.bulk_revision > state.ordered_revision
    return has_new_pool or is_ranking_due(is_new_model=is_new_model, ranked_left=ranked.count)


def head_is_behind(project: Project, serving: dict[str, Version], state: LearningState) -> bool:
    return _needs_order(project, serving, state) or bool(
        _stale_head(project, serving, HEAD_LOW_WATER)
    )


def refresh_head(running: RunningJob, project: Project) -> None:
    if not (serving := served(project)):
        return
    _preannotate(running, project, serving, _stale_head(project, serving, HEAD_LOW_WATER))
    state = LearningState.objects.get_or_create(project=project)[0]
    if _needs_order(project, serving, state):
        _order_head(running, project, serving)
    _preannotate(running, project, serving, _stale_head(project, serving, AHEAD))


def preannotate_block(
    running: RunningJob, project: Project, *, lane: int, lanes: int, after: int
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
    slowest = serving.get(Tier.MAIN) or serving[Tier.QUICK]
    stale = ~Exists(_model_proposals(sentence=OuterRef("pk"), suggester__version=slowest.number))
    _preannotate(running, project, serving, list(block.filter(stale).values_list("pk", flat=True)))
    return last


def pool_progress(project: Project) -> dict[str, int]:
    waiting = Sentence.objects.of(project).filter(state=Sentence.State.OPEN)
    is_preannotated = Q(Exists(_model_proposals(sentence=OuterRef("pk"))))
    return waiting.exclude(split=Split.TEST).aggregate(
        pool=Count("pk"), preannotated=Count("pk", filter=is_preannotated)
    )


def _order_head(running: RunningJob, project: Project, serving: dict[str, Version]) -> None:
    from annotator.learning.model_cache import predict
    from nermodels import selection

    revision, labels, ranker = (
        read_clock(project).revision,
        LabelSet(project),
        _ranking_model(serving),
    )
    pool = pool_from(project, shuffle_key_of(str(revision)))
    window = take_characters((((pk, text), text) for pk, text in pool), selection.WINDOW_CHARACTERS)
    window_ids, texts = [pk for pk, _ in window], [text for _, text in window]
    predictions = list(predict(ranker, texts, labels, running.report))
    order = selection.choose(
        texts, predictions, latest_records(project, training_sentences(project))
    )
    ids = [window_ids[position] for position in order]
    # Proposals come first, so that no sentence reaches the head of the queue without them.
    _preannotate(running, project, serving, ids[:HEAD_LOW_WATER])
    ranked = [Sentence(pk=pk, priority=len(ids) - rank) for rank, pk in enumerate(ids)]
    with transaction.atomic():
        lock(project)
        Sentence.objects.filter(project=project, priority__isnull=False).update(priority=None)
        Sentence.objects.bulk_update(ranked, ["priority"])
        LearningState.objects.filter(project=project).update(
            ordered_by=ranker.number, ordered_revision=revision
        )


def _preannotate(
    running: RunningJob, project: Project, serving: dict[str, Version], ids: Sequence[int]
) -> None:
    """Store the served models' proposals for sentences, in place of any earlier models'."""
    from annotator.learning.model_cache import VersionSuggester

    for batch in batched(ids, 250):
        sentences = Sentence.objects.filter(pk__in=batch)
        texts = dict(sentences.values_list("pk", "text"))
        proposed = {}
        for version in serving.values():
            found = VersionSuggester(version, running.report).propose(list(texts.values()))
            proposed[version.suggester_id] = dict(zip(texts, found, strict=True))
        with transaction.atomic():
            lock(project)
            if _is_outdated(project, serving):
                return  # a new pass is on its way
            remaining = list(sentences.values_list("pk", flat=True))  # a purge may have taken some
            _model_proposals(sentence__in=batch).delete()
            for suggester_id, proposals in proposed.items():
                candidates = ((pk, proposals[pk].candidates) for pk in remaining)
                store_proposals(project, suggester_id, candidates)


def _is_outdated(project: Project, serving: dict[str, Version]) -> bool:
    """A newer quick version does not count, or a busy project's pass would never get anywhere."""
    now, used = served(project), [version.pk for version in serving.values()]
    return (
        not now
        or now.get(Tier.MAIN) != serving.get(Tier.MAIN)
        or Version.objects.filter(pk__in=used, verdict=Version.UNDONE, is_served=False).exists()
    )
