"""What search and the dashboard need of each sentence, kept in memory and caught up on reading.

A pass over a million rows takes the database seconds, and any save would outdate a cached total. So
the catalogue holds about 60 bytes for each sentence, and fetches again only those that changed.
"""

import threading
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from functools import lru_cache
from typing import NamedTuple, TypeVar

import numpy as np
import orjson
from django.db.models import Exists, OuterRef, TextField
from django.db.models.functions import Cast

from annotator.corpus.clock import changed_since, read_clock
from annotator.corpus.models import Sentence
from annotator.curation.columns import NONE, Ids, ids_of, rows_of
from annotator.curation.texts import Texts
from annotator.labelling.models import Annotation
from annotator.projects.models import Project

K = TypeVar("K", bound=tuple)  # type: ignore[type-arg]

#: Answers are counted by the quarter of an hour, at which every time zone starts its day.
SLOT_SECONDS = 900


class SentenceKind(NamedTuple):
    source: str
    state: str
    split: str
    labels_version: int
    #: How many more answers it needs, if it has some.
    missing: int


class EntityKind(NamedTuple):
    source: str
    #: It may have been retired since.
    label: int
    length: int


class Kinds(dict[K, int]):
    """Numbers each kind as it is first met, and holds a row for each thing of a kind."""

    def __init__(self, kind: Callable[..., K]) -> None:
        self.kind = kind
        self.sentences, self.codes = NONE, np.empty(0, np.int32)

    def __missing__(self, key: K) -> int:
        code = self[self.kind(*key)] = len(self)
        return code

    def replace(self, outdated: Ids, sentences: list[Ids], codes: list[Ids]) -> None:
        kept = np.isin(self.sentences, outdated, invert=True)
        self.sentences = np.concatenate([self.sentences[kept], *sentences])
        self.codes = np.concatenate([self.codes[kept], *codes], dtype=np.int32)

    def counts(self) -> dict[K, int]:
        totals = np.bincount(self.codes, minlength=len(self)).tolist()
        return {kind: total for kind, total in zip(self, totals, strict=True) if total}

    def where(self, wanted: Callable[[K], bool]) -> Ids:
        """The ids of the sentences with such a thing, unordered and perhaps repeated."""
        chosen = np.array([wanted(kind) for kind in self], bool)[self.codes]
        return self.sentences[np.flatnonzero(chosen)]


class Catalogue:
    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.revision = -1
        #: Of the visible sentences, in the order of import.
        self.ids = NONE
        self.sentences, self.entities = Kinds(SentenceKind), Kinds(EntityKind)
        self.texts = Texts()
        #: People's first answers to a sentence, by slot since 1970.
        self.answers: Counter[int] = Counter()
        self.last_answer = 0

    def catch_up(self, project: Project) -> None:
        # The clock comes first, so that a change made meanwhile is fetched again next time.
        clock = read_clock(project)
        if clock.revision == self.revision:
            return
        visible, changed = self.ids, NONE
        if self.revision >= 0:
            changed = ids_of(changed_since(project, self.revision))
        # Sentences come and go wholesale, but one that is altered is always stamped.
        if clock.bulk_revision > self.revision or not np.isin(changed, visible).all():
            visible = ids_of(Sentence.objects.of(project))
            changed = np.concatenate([changed, np.setxor1d(visible, self.ids, assume_unique=True)])
            self.texts.keep_only(visible)
            self.answers, self.last_answer = Counter(), 0
        self._fetch(changed, visible[np.isin(visible, changed)])
        self._count_answers(project)
        self.ids, self.revision = visible, clock.revision

    def _fetch(self, outdated: Ids, ids: Ids) -> None:
        sentence_code, entity_code = self.sentences, self.entities
        columns: tuple[list[Ids], ...] = [], [], [], []
        as_text = Cast("spans", TextField())  # orjson reads it several times as fast as Django
        fields = "document__source", "state", "split", "labels_version", "needed", "answers"
        for rows in rows_of(ids, *fields, as_text):
            sentences, kinds, owners, entities = batch = [], [], [], []  # type: ignore[var-annotated]
            for pk, source, state, split, version, needed, answers, spans in rows:
                missing = needed - answers if state == "partial" else 0
                sentences.append(pk)
                kinds.append(sentence_code[source, state, split, version, missing])  # type: ignore[index]
                for start, end, label in orjson.loads(spans) if spans else ():
                    owners.append(pk)
                    entities.append(entity_code[source, label, end - start])  # type: ignore[index]
            for column, values in zip(columns, batch, strict=True):
                column.append(np.array(values, np.int64))
        self.sentences.replace(outdated, *columns[:2])
        self.entities.replace(outdated, *columns[2:])

    def _count_answers(self, project: Project) -> None:
        earlier = Annotation.objects.filter(
            sentence=OuterRef("sentence"), author=OuterRef("author"), pk__lt=OuterRef("pk")
        )
        # Naming the project itself would make SQLite walk through all of its imported annotations.
        saves = Annotation.objects.filter(
            ~Exists(earlier),
            author__in=project.author_set.all(),
            changeset=None,
            is_check=False,
            pk__gt=self.last_answer,
        )
        found = list(saves.values_list("pk", "created_at"))
        self.answers.update(int(moment.timestamp()) // SLOT_SECONDS for _, moment in found)
        self.last_answer = max((pk for pk, _ in found), default=self.last_answer)


@lru_cache(maxsize=8)
def _catalogue(project_id: int, created_at: datetime) -> Catalogue:
    return Catalogue()


@contextmanager
def catalogue_of(project: Project) -> Iterator[Catalogue]:
    """Hold a project's catalogue, brought up to date."""
    catalogue = _catalogue(project.pk, project.created_at)
    with catalogue.lock:
        catalogue.catch_up(project)
        yield catalogue
