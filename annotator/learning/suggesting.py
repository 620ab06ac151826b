"""Suggestions for sentences as they are shown. This runs in the web process, with no model."""

import threading
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime
from functools import lru_cache
from typing import Any

from django.db.models import QuerySet

from annotator.bulk import batched
from annotator.corpus.clock import changed_since, read_clock
from annotator.corpus.models import Changeset, Sentence, Split
from annotator.labelling.models import Annotation, Author
from annotator.labelling.presenting import Suggested, imported_suggestions
from annotator.learning.data import LATEST, latest, teaching
from annotator.learning.models import Forecast
from annotator.learning.terms import labelled_terms
from annotator.prepared import prepared
from annotator.projects.label_set import LabelSet
from annotator.projects.models import Project
from nermodels.records import Record
from nermodels.spans import Suggestion, keep_disjoint, trimmed
from nermodels.suggestions.lexicon import LiveLexicon
from nermodels.taggers.base import rename_labels

#: How many of a person's latest answers are read for their own terms, when the site starts.
OWN_ANSWERS = 1000


def suggestions_for(
    project: Project, labels: LabelSet, sentences: Sequence[Sentence], author: Author
) -> dict[int, Suggested]:
    """Imported suggestions come first, and the project's own fill the gaps."""
    # Only the web process needs NumPy.
    from nermodels.suggestions.combine import add_own_terms, suggest

    def named(rows: Suggested) -> list[Suggestion]:
        return rename_labels((Suggestion(*row) for row in rows), labels.names)

    forecasts = {each.pk: each.candidates for each in _forecasts(list(sentences))}
    imported = imported_suggestions(project, labels, sentences)
    memory, found = _memory(project.pk, project.created_at), {}
    with memory.lock:
        lexicon = memory.up_to_date(project, labels)
        own = memory.own_terms(project, labels, author)
        for sentence in sentences:
            candidates = named(forecasts[sentence.pk]) if sentence.pk in forecasts else None
            suggested = suggest(sentence.text, candidates, lexicon)
            suggested = add_own_terms(sentence.text, suggested, own, lexicon)
            found[sentence.pk] = keep_disjoint(
                _without_white_space(sentence.text, [*named(imported[sentence.pk]), *suggested])
            )
    return {
        pk: [[a, b, labels.ids[name], *rest] for a, b, name, *rest in each]
        for pk, each in found.items()
    }


def _without_white_space(text: str, suggested: list[Suggestion]) -> Iterator[Suggestion]:
    """Enter saves a suggestion as it is, so its ends must be ones that a person could draw."""
    for each in suggested:
        start, end = trimmed(text, each.start, each.end)
        if start < end:
            yield Suggestion(start, end, *each[2:])


class _Memory:
    """A project's live lexicons, and how far they have followed the corpus.

    One knows the accepted sentences. Each person has another for their answers that still wait for
    a colleague or a reviewer, which nobody else may be shown.
    """

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self._lexicon = LiveLexicon()
        self._own: dict[int, LiveLexicon] = {}
        self._basis: Any = None
        self._revision = 0

    def up_to_date(self, project: Project, labels: LabelSet) -> LiveLexicon:
        clock = read_clock(project)
        basis = clock.bulk_revision, labels.names
        if basis != self._basis:
            self._lexicon, self._own = LiveLexicon(labelled_terms(project, labels)), {}
            self._lexicon.accept((r.id, r) for r in latest(project, teaching(project)))
        elif clock.revision != self._revision:
            self._learn(_changes(project, self._revision)[::-1], labels)
        self._basis, self._revision = basis, clock.revision
        return self._lexicon

    def own_terms(self, project: Project, labels: LabelSet, author: Author) -> LiveLexicon:
        if author.pk not in self._own:
            answers = Annotation.objects.current(project).filter(author=author).order_by("-pk")
            waiting = _waiting(labels, pk__in=answers[:OWN_ANSWERS].values("pk"))
            self._own[author.pk] = LiveLexicon()
            self._own[author.pk].accept(waiting[author.pk].items())
        return self._own[author.pk]

    def _learn(self, changed: Sequence[Sentence], labels: LabelSet) -> None:
        unknown_at = lru_cache(labels.unknown_at)

        def record(row: Sentence) -> Record | None:
            if row.spans is None or row.split == Split.TEST:
                return None
            unknown = unknown_at(row.labels_version)
            return Record(row.text, labels.named(row.spans), unknown_labels=unknown)

        self._lexicon.accept((row.pk, record(row)) for row in changed)
        for rows in batched(changed):
            unaccepted = [row.pk for row in rows if row.answers and row.spans is None]
            waiting = _waiting(labels, sentence__in=unaccepted) if unaccepted else {}
            for author_id, own in self._own.items():
                answers = waiting.get(author_id, {})
                own.accept((row.pk, answers.get(row.pk)) for row in rows)


def _waiting(labels: LabelSet, **which: Any) -> defaultdict[int, dict[int, Record]]:
    """Answers to sentences that may teach once they are accepted, by author and sentence."""
    answers = Annotation.objects.filter(
        **which,
        is_current=True,
        is_check=False,
        sentence__changeset__state=Changeset.State.APPLIED,
    )
    answers = answers.exclude(sentence__state=Sentence.State.ACCEPTED)
    fields = "author", "sentence", "sentence__text", "spans", "labels_version"
    rows = answers.exclude(sentence__split=Split.TEST).order_by("pk").values_list(*fields)
    found: defaultdict[int, dict[int, Record]] = defaultdict(dict)
    unknown_at = lru_cache(labels.unknown_at)
    for author_id, pk, text, spans, version in rows:
        found[author_id][pk] = Record(text, labels.named(spans), unknown_labels=unknown_at(version))
    return found


@prepared
def _changes(project: Project, revision: int) -> QuerySet[Sentence]:
    return changed_since(project, revision).order_by("-revision")[:LATEST]


@prepared
def _forecasts(sentences: list[Sentence]) -> QuerySet[Forecast]:
    return Forecast.objects.filter(pk__in=sentences)


@lru_cache(maxsize=8)
def _memory(project_id: int, created_at: datetime) -> _Memory:
    return _Memory()
