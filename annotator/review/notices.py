"""Telling managers of a layer, label or person below the project's threshold."""

from collections.abc import Iterator
from typing import Any

from django.db import transaction

from annotator.corpus.clock import lock
from annotator.labelling.models import Round
from annotator.projects.models import Project
from annotator.review.accuracy import performances
from annotator.review.comparisons import stored_comparisons
from annotator.review.models import Notice, review_state_of, update_review_state
from nermodels.facts import FactKind
from nermodels.quality.span_table import SpanTable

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
                layer=layer,
                **subject,
                defaults={"f1": f1, "sentences": sentences},
            )[0].pk
            for kind, layer, subject, f1, sentences in figures
            if f1 is not None and f1 < state.threshold
        ]
        Notice.objects.filter(project=project).exclude(pk__in=current).delete()
        update_review_state(project, watched_revision=state.compared_revision)


def _figures(project: Project) -> Iterator[tuple[str, FactKind, dict[str, Any], float | None, int]]:
    """For this round: the notice's kind and layer, its label or author, F1, and its sentences."""
    comparisons = stored_comparisons(project).select(round=project.round)
    for layer in FactKind:
        if not len((rows := comparisons.of_layer(layer)).pairs):
            continue
        table = SpanTable(rows)
        groups = [
            *((Notice.Kind.LABEL, {"label_id": pk}, each) for pk, each in table.by_label().items()),
            *((Notice.Kind.PERSON, {"author_id": pk}, a) for pk, a in table.by_person().items()),
        ]
        if layer != FactKind.SPAN:
            groups.append((Notice.Kind.LAYER, {}, table.overall()))
        for kind, subject, agreement in groups:
            if agreement.sentences >= MIN_SENTENCES:
                yield kind, layer, subject, agreement.exact.value, agreement.sentences
    for person in performances(project, round=project.round):
        if person.checks >= MIN_CHECKS:
            subject, f1 = {"author_id": person.author}, person.known_answers.f1
            yield Notice.Kind.KNOWN_ANSWERS, FactKind.SPAN, subject, f1, person.checks
