"""The suggesters that the web process keeps in memory, and brings up to date as it needs them."""

import threading
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from functools import lru_cache
from typing import Any, NamedTuple

from django.db.models import QuerySet

from annotator.bulk import batched
from annotator.corpus.clock import changed_since, read_clock
from annotator.corpus.models import Changeset, Sentence, Split
from annotator.labelling.models import Annotation, Author
from annotator.learning.datasets import LATEST, latest_records, training_sentences
from annotator.learning.terms import labelled_terms
from annotator.prepared import prepared
from annotator.projects.label_set import LabelSet
from annotator.projects.models import Project
from nermodels.records import Record
from nermodels.suggestions.lexicon import LiveLexicon
from nermodels.suggestions.suggesters import OwnTermsSuggester, TermListSuggester

#: How many of a person's latest answers are read for their own terms, when the site starts.
OWN_ANSWERS = 1000


class LiveSuggesters(NamedTuple):
    #: It knows the accepted sentences.
    lexicon: LiveLexicon
    term_lists: TermListSuggester
    #: One person's answers that still wait for a colleague or a reviewer. Nobody else may see them.
    own_terms: OwnTermsSuggester


@contextmanager
def live_suggesters(project: Project, labels: LabelSet, author: Author) -> Iterator[LiveSuggesters]:
    """Threads share them, so they may be used only within the block."""
    cache = _cache_of(project.pk, project.created_at)
    with cache.lock:
        cache.update(project, labels)
        own = OwnTermsSuggester(cache.own_lexicon(project, labels, author))
        yield LiveSuggesters(cache.lexicon, cache.term_lists, own)


class _LexiconCache:
    """A project's lexicons, and the revision of the corpus that they have reached."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.lexicon, self.term_lists = LiveLexicon(), TermListSuggester({})
        self._own: dict[int, LiveLexicon] = {}
        #: The last bulk change and the labels' names. If either changes, all is built afresh.
        self._basis: tuple[int, dict[int, str]] | None = None
        self._revision = 0

    def update(self, project: Project, labels: LabelSet) -> None:
        clock = read_clock(project)
        basis = clock.bulk_revision, labels.names
        if basis != self._basis:
            self.term_lists = TermListSuggester(labelled_terms(project, labels))
            self.lexicon, self._own = LiveLexicon(), {}
            records = latest_records(project, training_sentences(project))
            self.lexicon.accept((record.id, record) for record in records)
        elif clock.revision != self._revision:
            self._learn(_changes(project, self._revision)[::-1], labels)
        self._basis, self._revision = basis, clock.revision

    def own_lexicon(self, project: Project, labels: LabelSet, author: Author) -> LiveLexicon:
        if author.pk not in self._own:
            answers = Annotation.objects.current(project).filter(author=author).order_by("-pk")
            waiting = _unaccepted_answers(labels, pk__in=answers[:OWN_ANSWERS].values("pk"))
            self._own[author.pk] = LiveLexicon()
            self._own[author.pk].accept(waiting[author.pk].items())
        return self._own[author.pk]

    def _learn(self, changed: Sequence[Sentence], labels: LabelSet) -> None:
        def record(row: Sentence) -> Record | None:
            if row.markup is None or row.split == Split.TEST:
                return None
            return labels.record(row.text, row.markup, row.labels_version)

        self.lexicon.accept((row.pk, record(row)) for row in changed)
        for rows in batched(changed):
            unaccepted = [row.pk for row in rows if row.answers and row.markup is None]
            waiting = _unaccepted_answers(labels, sentence__in=unaccepted) if unaccepted else {}
            for author_id, own in self._own.items():
                answers = waiting.get(author_id, {})
                own.accept((row.pk, answers.get(row.pk)) for row in rows)


def _unaccepted_answers(labels: LabelSet, **which: Any) -> defaultdict[int, dict[int, Record]]:
    """Answers to sentences that may teach once they are accepted, by author and sentence."""
    answers = Annotation.objects.filter(
        **which,
        is_current=True,
        is_check=False,
        sentence__changeset__state=Changeset.State.APPLIED,
    )
    answers = answers.exclude(sentence__state=Sentence.State.ACCEPTED)
    fields = "author", "sentence", "sentence__text", "markup", "labels_version"
    rows = answers.exclude(sentence__split=Split.TEST).order_by("pk").values_list(*fields)
    found: defaultdict[int, dict[int, Record]] = defaultdict(dict)
    for author_id, pk, text, markup, version in rows:
        found[author_id][pk] = labels.record(text, markup, version)
    return found


@prepared
def _changes(project: Project, revision: int) -> QuerySet[Sentence]:
    return changed_since(project, revision).order_by("-revision")[:LATEST]


@lru_cache(maxsize=8)
def _cache_of(project_id: int, created_at: datetime) -> _LexiconCache:
    """`created_at` tells apart projects that had one id, before and after a restore."""
    return _LexiconCache()
