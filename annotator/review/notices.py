"""Telling managers of a label or a person below the project's threshold."""

from collections.abc import Iterator
from typing import Any

from django.db import transaction

from annotator.corpus.clock import lock
from annotator.labelling.models import Round
from annotator.projects.models import Project
from annotator.review.accuracy import performances
from annotator.review.comparisons import stored_comparisons
from annotator.review.models import Notice, review_state_of, update_review_state
from nermodels.quality.agreement import SpanTable

#: A figure from fewer sentences than this is too unsteady to alarm anyone with.
MIN_SENTENCES = 20
MIN_CHECKS = 5


def update_notices(project: Project) -> None:
    """A dismissed notice stays so until its subject recovers or a new round begins."""
    state = review_state_of(project)
    figures = list(_figures(project))
    with transaction.atomic():
        lock(project)
        if Round.objects.filter(project=project, number__gt=project.round).exists():
            return  # the round that was measured has ended meanwhile
        current = [
            Notice.objects.update_or_create(
                project=project,
                round=project.round,
                kind=kind,
                **_subject_field(kind, subject),
                defaults={"f1": f1, "sentences": sentences},
            )[0].pk
            for kind, subject, f1, sentences in figures
            if f1 is not None and f1 < state.threshold
        ]
        Notice.objects.filter(project=project).exclude(pk__in=current).delete()
        update_review_state(project, watched_revision=state.compared_revision)


def _subject_field(kind: str, subject: int) -> dict[str, Any]:
    return {"label_id" if kind == Notice.Kind.LABEL else "author_id": subject}


def _figures(project: Project) -> Iterator[tuple[str, int, float | None, int]]:
    """For this round: the kind of notice, the label's or author's id, F1, and its sentences."""
    table = SpanTable(stored_comparisons(project).select(round=project.round))
    for kind, groups in (
        (Notice.Kind.LABEL, table.by_label()),
        (Notice.Kind.PERSON, table.by_person()),
    ):
        for subject, agreement in groups.items():
            if agreement.sentences >= MIN_SENTENCES:
                yield kind, subject, agreement.exact.value, agreement.sentences
    for person in performances(project, round=project.round):
        if person.checks >= MIN_CHECKS:
            yield Notice.Kind.KNOWN_ANSWERS, person.author, person.known_answers.f1, person.checks
