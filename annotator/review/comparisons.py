"""Keeping the `Comparison` and `Grade` rows up to date with the annotations.

Saving does not write them. They are updated when a page asks, and by a periodic job.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import Any

import msgspec
from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet

from annotator.bulk import batched, insert_rows
from annotator.corpus.clock import changed_since, lock, read_clock
from annotator.corpus.models import Clock, Sentence, hidden_changesets
from annotator.projects.label_set import LabelSet
from annotator.projects.models import Project
from annotator.review.grading import grade_sentences
from annotator.review.independent_answers import (
    Revisions,
    RoundReader,
    independent_answers,
    independent_passes,
)
from annotator.review.models import Comparison, Grade, ReviewState, update_review_state
from nermodels.quality.comparisons import Comparisons, PackedComparisons, compare_sentence

BATCH = 500
PACKED_COLUMNS = "pairs", "spans", "characters"


def stored_comparisons(project: Project) -> Comparisons:
    """As of the last `update_comparisons`."""
    rows: Any = Comparison.objects.filter(project=project)
    return Comparisons.join(rows.values_list(*PACKED_COLUMNS))


def current_comparisons(project: Project) -> Comparisons:
    """What `update_comparisons` would store, without writing, for a read-only snapshot."""
    since = _compared_through(project, _label_history(LabelSet(project)))
    stale = _ids(_stale_sentences(project, since, read_clock(project)))
    stored: Any = Comparison.objects.filter(project=project).exclude(
        sentence__in=_hidden_sentences(project)
    )
    packed = {row[0]: row[1:] for row in stored.values_list("sentence", *PACKED_COLUMNS)}
    reader = RoundReader(project)
    for batch in batched(stale, BATCH):
        for pk in batch:
            packed.pop(pk, None)
        packed.update(
            _compare(project, _load_sentences(batch), independent_answers(project, batch), reader)
        )
    return Comparisons.join(packed.values())


def update_comparisons(
    project: Project,
    *,
    limit: int | None = None,
    on_progress: Callable[[float], object] = lambda fraction: None,
) -> bool:
    """Compare what has changed, unless that is more than `limit` sentences. Say if it was done."""
    clock, history = read_clock(project), _label_history(LabelSet(project))
    since = _compared_through(project, history)
    if since == clock.revision:
        return True
    if since < clock.bulk_revision:
        for model in (Comparison, Grade):
            model.objects.filter(sentence__in=_hidden_sentences(project)).delete()
    cut = None if limit is None else limit + 1
    ids = _ids(rows[:cut] for rows in _stale_sentences(project, since, clock))
    if limit is not None and len(ids) > limit:
        return False
    for done, batch in enumerate(batched(ids, BATCH)):
        on_progress(done * BATCH / len(ids))
        _store(project, batch)
    update_review_state(project, compared_revision=clock.revision, compared_labels=history)
    return True


def _label_history(labels: LabelSet) -> list[Any]:
    """Every merge and deletion of a label, in the lists that a JSON column gives back."""
    changed = (label for label in labels.by_id.values() if not label.is_active or label.absences)
    history = [[label.pk, labels.successors.get(label.pk), label.absences] for label in changed]
    return msgspec.json.decode(msgspec.json.encode(history), type=list)


def _compared_through(project: Project, label_history: list[Any]) -> int:
    """The revision that the stored rows reflect, or -1 if labels have changed since."""
    state = ReviewState.objects.filter(project=project).first()
    if state is None or state.compared_labels != label_history:
        return -1
    return state.compared_revision


def _stale_sentences(project: Project, since: int, clock: Clock) -> Iterator[QuerySet[Sentence]]:
    yield changed_since(project, since)
    if since < clock.bulk_revision:  # an import's sentences do not show in `changed_since`
        shared = Sentence.objects.of(project).filter(answers__gt=1)
        compared = Exists(Comparison.objects.filter(sentence=OuterRef("pk")))
        yield shared if since < 0 else shared.filter(~compared)


def _hidden_sentences(project: Project) -> QuerySet[Sentence]:
    return Sentence.objects.filter(changeset__in=hidden_changesets(project))


def _ids(groups: Iterable[QuerySet[Sentence]]) -> list[int]:
    return sorted({pk for rows in groups for pk in rows.values_list("pk", flat=True)})


def _load_sentences(ids: list[int]) -> list[Sentence]:
    rows = Sentence.objects.filter(pk__in=ids)
    return list(rows.only("revision", "text", "answers", "markup", "labels_version"))


def _compare(
    project: Project,
    sentences: Sequence[Sentence],
    answers: Mapping[int, Sequence[Revisions]],
    reader: RoundReader,
) -> Iterator[tuple[int, PackedComparisons]]:
    """A shared sentence with no independent pair gets empty tables, which mark it as compared."""
    names, categories = reader.names, reader.categories
    passes = independent_passes(project, [each.pk for each in sentences if reader.has_layers])
    for each in sentences:
        if each.answers > 1:
            pairs = chain(reader.pairs(answers[each.pk]), *map(reader.pairs, passes[each.pk]))
            yield (
                each.pk,
                compare_sentence(each.pk, each.text, pairs, names=names, categories=categories),
            )


def _store(project: Project, ids: list[int]) -> None:
    sentences = _load_sentences(ids)
    answers, reader = independent_answers(project, ids), RoundReader(project)
    comparisons = list(_compare(project, sentences, answers, reader))
    grades = list(grade_sentences(project, sentences, answers, reader.labels))
    # The lock is held only to write. A sentence that changed meanwhile is left to the next call.
    with transaction.atomic():
        lock(project)
        now = set(Sentence.objects.filter(pk__in=ids).values_list("pk", "revision"))
        unchanged = {each.pk for each in sentences if (each.pk, each.revision) in now}
        for model in (Comparison, Grade):
            model.objects.filter(sentence__in=unchanged).delete()
        insert_rows(
            Comparison,
            "sentence_id project_id pairs spans characters",
            ((pk, project.pk, *packed) for pk, packed in comparisons if pk in unchanged),
        )
        Grade.objects.bulk_create(grade for grade in grades if grade.sentence_id in unchanged)
