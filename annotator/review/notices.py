"""Telling managers of a label or a person below the project's threshold."""

from collections.abc import Iterator
from typing import Any

from django.db import transaction

from annotator.corpus.clock import lock
from annotator.labelling.models import Round
from annotator.projects.models import Project
from annotator.review.comparing import stored_comparisons
from annotator.review.models import Notice, standing_of, update_standing
from annotator.review.people import performances
from nermodels.quality.agreement import SpanTable

#: A figure from fewer sentences than this is too unsteady to alarm anyone with.
FEWEST_SENTENCES = 20
FEWEST_CHECKS = 5


def update_notices(project: Project) -> None:
    """A dismissed notice stays so until its subject recovers or a new round begins."""
    standing = standing_of(project)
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
                **_about(kind, subject),
                defaults={"f1": f1, "sentences": sentences},
            )[0].pk
            for kind, subject, f1, sentences in figures
            if f1 is not None and f1 < standing.threshold
        ]
        Notice.objects.filter(project=project).exclude(pk__in=current).delete()
        update_standing(project, watched_revision=standing.compared_revision)


def _about(kind: str, subject: int) -> dict[str, Any]:
    return {"label_id" if kind == Notice.Kind.LABEL else "author_id": subject}


def _figures(project: Project) -> Iterator[tuple[str, int, float | None, int]]:
    comparisons = stored_comparisons(project).select(round=project.round)
    table = SpanTable(comparisons)
    by_person = table.by(comparisons.pairs["first"], comparisons.pairs["second"])
    for kind, groups in ((Notice.Kind.LABEL, table.by_label()), (Notice.Kind.PERSON, by_person)):
        for subject, agreement in groups.items():
            if agreement.sentences >= FEWEST_SENTENCES:
                yield kind, subject, agreement.exact.value, agreement.sentences
    for person in performances(project, round=project.round):
        if person.checks >= FEWEST_CHECKS:
            yield Notice.Kind.KNOWN_ANSWERS, person.author, person.known_answers.f1, person.checks
