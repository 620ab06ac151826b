"""Suggestions for sentences as they are shown. This runs in the web process, with no model."""

import threading
from collections.abc import Sequence
from datetime import datetime
from functools import lru_cache
from typing import Any

from django.db.models import QuerySet

from annotator.corpus.clock import changed_since, read_clock
from annotator.corpus.models import Sentence, Split
from annotator.labelling.presenting import Suggested, imported_suggestions
from annotator.learning.data import LATEST, latest, teaching
from annotator.learning.models import Forecast
from annotator.learning.terms import labelled_terms
from annotator.prepared import prepared
from annotator.projects.labels import LabelSet
from annotator.projects.models import Project
from nermodels.records import Record
from nermodels.spans import Suggestion, keep_disjoint
from nermodels.suggestions.lexicon import LiveLexicon


def suggestions_for(
    project: Project, labels: LabelSet, sentences: Sequence[Sentence]
) -> dict[int, Suggested]:
    """Imported suggestions stand as they came, and the project's own fill the gaps."""
    from nermodels.suggestions.combine import suggest  # only the web process needs NumPy

    def named(rows: Suggested) -> list[Suggestion]:
        names = labels.names
        return [Suggestion(a, b, names[pk], *rest) for a, b, pk, *rest in rows if pk in names]

    forecasts = {each.pk: each.candidates for each in _forecasts(list(sentences))}
    imported = imported_suggestions(project, labels, sentences)
    memory, found = _memory(project.pk, project.created_at), {}
    with memory.lock:
        lexicon = memory.up_to_date(project, labels)
        for sentence in sentences:
            candidates = named(forecasts[sentence.pk]) if sentence.pk in forecasts else None
            own = suggest(sentence.text, candidates, lexicon)
            found[sentence.pk] = keep_disjoint([*named(imported[sentence.pk]), *own])
    return {
        pk: [[a, b, labels.ids[name], *rest] for a, b, name, *rest in each]
        for pk, each in found.items()
    }


class _Memory:
    """A project's live lexicon, and how far it has followed the corpus."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self._lexicon = LiveLexicon()
        self._basis: Any = None
        self._revision = 0

    def up_to_date(self, project: Project, labels: LabelSet) -> LiveLexicon:
        clock = read_clock(project)
        basis = clock.bulk_revision, labels.names
        if basis != self._basis:
            self._lexicon = LiveLexicon(labelled_terms(project, labels))
            self._lexicon.accept((r.id, r) for r in latest(project, teaching(project)))
        elif clock.revision != self._revision:
            self._learn(_changes(project, self._revision), labels)
        self._basis, self._revision = basis, clock.revision
        return self._lexicon

    def _learn(self, latest_first: Sequence[Sentence], labels: LabelSet) -> None:
        unknown_at = lru_cache(labels.unknown_at)

        def record(row: Sentence) -> Record | None:
            if row.spans is None or row.split == Split.TEST:
                return None
            unknown = unknown_at(row.labels_version)
            return Record(row.text, labels.named(row.spans), unknown_labels=unknown)

        self._lexicon.accept((row.pk, record(row)) for row in reversed(latest_first))


@prepared
def _changes(project: Project, revision: int) -> QuerySet[Sentence]:
    return changed_since(project, revision).order_by("-revision")[:LATEST]


@prepared
def _forecasts(sentences: list[Sentence]) -> QuerySet[Forecast]:
    return Forecast.objects.filter(pk__in=sentences)


@lru_cache(maxsize=8)
def _memory(project_id: int, created_at: datetime) -> _Memory:
    return _Memory()
