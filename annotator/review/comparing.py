"""Keeping comparisons and grades up to date with the annotations."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import Exists, OuterRef

from annotator.bulk import batched, insert_rows
from annotator.corpus.clock import changed_since, lock, read_clock
from annotator.corpus.models import Sentence, hidden_changesets
from annotator.labelling.models import Annotation, Decision
from annotator.projects.labels import LabelSet
from annotator.projects.models import Project
from annotator.review.models import Comparison, Grade, standing_of, update_standing
from nermodels.metrics.counts import compare
from nermodels.quality.comparisons import Reading, compare_sentence
from nermodels.spans import Span

BATCH = 500


class Work(NamedTuple):
    """One current annotation."""

    reading: Reading
    id: int
    is_check: bool


def catch_up(
    project: Project,
    *,
    limit: int | None = None,
    on_progress: Callable[[float], object] = lambda fraction: None,
) -> bool:
    """Compare what has changed, unless that is more than `limit` sentences. Say if it was done."""
    standing, clock, labels = standing_of(project), read_clock(project), LabelSet(project)
    retired = [[pk, labels.successors.get(pk)] for pk, a in labels.by_id.items() if a.retired]
    since = standing.compared_revision if retired == standing.compared_labels else -1
    if since == clock.revision:
        return True
    stale = [changed_since(project, since)]
    if since < clock.bulk_revision:  # an import stamps none of the sentences that it brings
        shared = Sentence.objects.of(project).filter(answers__gt=1)
        compared = Exists(Comparison.objects.filter(sentence=OuterRef("pk")))
        stale.append(shared if since < 0 else shared.filter(~compared))
        hidden = Sentence.objects.filter(changeset__in=hidden_changesets(project))
        for model in (Comparison, Grade):
            model.objects.filter(sentence__in=hidden).delete()
    cut = None if limit is None else limit + 1
    ids = sorted({pk for rows in stale for pk in rows.values_list("pk", flat=True)[:cut]})
    if limit is not None and len(ids) > limit:
        return False
    for done, batch in enumerate(batched(ids, BATCH)):
        on_progress(done * BATCH / len(ids))
        _compare(project, batch)
    update_standing(project, compared_revision=clock.revision, compared_labels=retired)
    return True


def _compare(project: Project, ids: list[int]) -> None:
    sentences = Sentence.objects.filter(pk__in=ids)
    fields = list(sentences.values_list("pk", "revision", "text", "spans", "labels_version"))
    labels = LabelSet(project)
    work = current_work(ids, labels)
    decisions = Decision.objects.of(project).filter(sentence__in=ids, undone_at=None)
    decided = {
        pk: (through, at)
        for pk, through, at in decisions.order_by("id").values_list(
            "sentence", "through", "created_at"
        )
    }
    comparisons: list[tuple[Any, ...]] = []
    grades: list[Grade] = []
    for pk, _, text, spans, version in fields:
        readings = [each.reading for each in work[pk] if not each.is_check]
        if len(readings) > 1:
            packed = compare_sentence(pk, text, readings, labels.ids.__getitem__)
            comparisons.append((pk, project.pk, *packed))
        if spans is not None:
            accepted = Reading(0, labels.named(spans), unknown_labels=labels.unknown_at(version))
            for grade in _grades(work[pk], accepted, decided.get(pk), len(readings) > 1):
                grades.append(Grade(project=project, sentence_id=pk, **grade))
    # The lock is held only to write. A sentence that changed meanwhile is left to the next call.
    with transaction.atomic():
        lock(project)
        now = set(sentences.values_list("pk", "revision"))
        unchanged = {row[0] for row in fields if row[:2] in now}
        for model in (Comparison, Grade):
            model.objects.filter(sentence__in=unchanged).delete()
        columns = "sentence_id project_id pairs spans characters"
        insert_rows(Comparison, columns, (row for row in comparisons if row[0] in unchanged))
        Grade.objects.bulk_create(grade for grade in grades if grade.sentence_id in unchanged)


def current_work(ids: Sequence[int], labels: LabelSet) -> defaultdict[int, list[Work]]:
    rows = Annotation.objects.filter(sentence__in=ids, is_current=True).order_by("author")
    unknown: dict[int, frozenset[str]] = {}
    work = defaultdict(list)
    for pk, sentence, author, spans, suggested, round_, version, is_check in rows.values_list(
        "pk", "sentence", "author", "spans", "suggested", "round", "labels_version", "is_check"
    ):
        if version not in unknown:
            unknown[version] = labels.unknown_at(version)
        shown = None if suggested is None else labels.named(each[:3] for each in suggested)
        reading = Reading(author, labels.named(spans), shown, round_, unknown[version])
        work[sentence].append(Work(reading, pk, is_check))
    return work


def _grades(
    work: Sequence[Work], accepted: Reading, decision: tuple[int, datetime] | None, shared: bool
) -> Iterator[dict[str, Any]]:
    through, decided_at = decision or (0, None)
    for reading, pk, is_check in work:
        if not (is_check or shared or decision):
            continue  # it would be graded against itself
        unknown = reading.unknown_labels | accepted.unknown_labels

        def known(spans: Sequence[Span], unknown: frozenset[str] = unknown) -> set[Span]:
            return {span for span in spans if span.label not in unknown}

        right, given = known(accepted.spans), known(reading.spans)
        wrong = known(reading.suggested or ()) - right
        overruled = not is_check and pk <= through and right != given
        if is_check or wrong or overruled:
            counts = compare(right, given)
            yield {
                "author_id": reading.person,
                "is_check": is_check,
                "overruled_at": decided_at if overruled else None,
                "correct": counts.correct,
                "spurious": counts.spurious,
                "missed": counts.missed,
                "wrong_shown": len(wrong),
                "wrong_kept": len(wrong & given),
            }
