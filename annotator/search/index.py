"""An in-memory index of a project's sentences, from which search and the dashboard are answered.

The database takes seconds to pass over a million rows, and any save would outdate a cached total.
So the index keeps about 60 bytes for each sentence, and before each use it fetches only the
sentences that have changed.
"""

import threading
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from functools import lru_cache
from itertools import count
from typing import Any, NamedTuple

import numpy as np
from django.db.models import Exists, OuterRef, TextField
from django.db.models.functions import Cast
from numpy.typing import NDArray

from annotator.corpus.clock import changed_since, read_clock
from annotator.corpus.codec import json_to_spans
from annotator.corpus.id_arrays import NO_IDS, Ids, ids_of, rows_of
from annotator.corpus.models import Sentence
from annotator.labelling.models import Annotation
from annotator.projects.models import Project
from annotator.search.text_index import TextIndex

#: Answers are counted by the quarter of an hour, since every time zone starts its day on one.
SLOT_SECONDS = 900
_PARTIAL = Sentence.State.PARTIAL.value


class SentenceGroup(NamedTuple):
    """All that filters and counts ask about a sentence. A project has few distinct groups."""

    source: str
    state: str
    split: str
    labels_version: int
    #: How many more answers a partly labelled sentence needs. 0 in any other state.
    missing_answers: int


class EntityGroup(NamedTuple):
    """All that filters and counts ask about an accepted span."""

    source: str
    #: The id stored in the span. Read it through `LabelSet`, as that label may be retired by now.
    label: int
    length: int


class _Batch(NamedTuple):
    sentence_ids: Ids
    codes: NDArray[np.int32]

    @classmethod
    def of(cls, sentence_ids: list[int], codes: list[int]) -> _Batch:
        return cls(np.array(sentence_ids, np.int64), np.array(codes, np.int32))


class GroupedRows[Group: (SentenceGroup, EntityGroup)]:
    """A row for each sentence, or each span: the id of its sentence and the code of its group."""

    def __init__(self, group_type: type[Group]) -> None:
        self._group_type: type[Group] = group_type
        #: Gives the next code to a new group. Keys are plain tuples, which are quicker to make.
        self.code_of: dict[tuple[Any, ...], int] = defaultdict(count().__next__)
        self._sentence_ids, self._codes = NO_IDS, np.empty(0, np.int32)

    def replace(self, outdated: Ids, new: list[_Batch]) -> None:
        """Drop the rows of the `outdated` sentences, and add new rows."""
        kept = np.isin(self._sentence_ids, outdated, invert=True)
        batches = [_Batch(self._sentence_ids[kept], self._codes[kept]), *new]
        self._sentence_ids = np.concatenate([batch.sentence_ids for batch in batches])
        self._codes = np.concatenate([batch.codes for batch in batches])

    def counts(self) -> dict[Group, int]:
        totals = np.bincount(self._codes, minlength=len(self.code_of)).tolist()
        return {group: total for group, total in zip(self._groups(), totals, strict=True) if total}

    def where(self, is_wanted: Callable[[Group], bool]) -> Ids:
        """The sentence id of each row in a wanted group, in no particular order."""
        chosen = np.array([is_wanted(group) for group in self._groups()], bool)[self._codes]
        return self._sentence_ids[np.flatnonzero(chosen)]

    def _groups(self) -> Iterator[Group]:
        return map(self._group_type._make, self.code_of)


class SentenceIndex:
    def __init__(self) -> None:
        self.lock = threading.Lock()
        #: The revision of the project's clock that the index has caught up with.
        self.revision = -1
        #: The ids of the visible sentences, in the order of import.
        self.ids = NO_IDS
        self.sentences, self.entities = GroupedRows(SentenceGroup), GroupedRows(EntityGroup)
        self.texts = TextIndex()
        #: How many first answers people gave in each slot of `SLOT_SECONDS`, counted from 1970.
        self.answers: Counter[int] = Counter()
        self._last_counted_annotation = 0

    def catch_up(self, project: Project) -> None:
        # The clock is read first, so that a change made meanwhile is fetched again next time.
        clock = read_clock(project)
        if clock.revision == self.revision:
            return
        visible, changed = self.ids, NO_IDS
        if self.revision >= 0:
            changed = ids_of(changed_since(project, self.revision))
        # An import, an undo or a purge adds or hides sentences without raising their revisions.
        if clock.bulk_revision > self.revision or not np.isin(changed, visible).all():
            visible = ids_of(Sentence.objects.of(project))
            changed = np.concatenate([changed, np.setxor1d(visible, self.ids, assume_unique=True)])
            self.texts.set_sentences(visible)
            self.answers, self._last_counted_annotation = Counter(), 0
        self._reload(changed, visible[np.isin(visible, changed)])
        self._count_answers(project)
        self.ids, self.revision = visible, clock.revision

    def _reload(self, outdated: Ids, ids: Ids) -> None:
        """Forget the `outdated` sentences, and fetch those with these `ids`."""
        sentence_code, entity_code = self.sentences.code_of, self.entities.code_of
        new_sentences, new_entities = [], []
        fields = "document__source", "state", "split", "labels_version", "needed", "answers"
        # Having the ORM build a `Markup` for each row would slow the first request by a third.
        for rows in rows_of(ids, *fields, Cast("markup", TextField())):
            sentence_ids, sentence_codes, entity_sentence_ids, entity_codes = [], [], [], []
            for pk, source, state, split, version, needed, answers, stored in rows:
                missing = needed - answers if state == _PARTIAL else 0
                sentence_ids.append(pk)
                sentence_codes.append(sentence_code[source, state, split, version, missing])
                for span in json_to_spans(stored) if stored else ():
                    entity_sentence_ids.append(pk)
                    entity_codes.append(entity_code[source, span.label, span.end - span.start])
            new_sentences.append(_Batch.of(sentence_ids, sentence_codes))
            new_entities.append(_Batch.of(entity_sentence_ids, entity_codes))
        self.sentences.replace(outdated, new_sentences)
        self.entities.replace(outdated, new_entities)

    def _count_answers(self, project: Project) -> None:
        earlier = Annotation.objects.filter(
            sentence=OuterRef("sentence"), author=OuterRef("author"), pk__lt=OuterRef("pk")
        )
        # Filtering by project, and not by its authors, would make SQLite walk
        # through all of its imported annotations.
        saves = Annotation.objects.filter(
            ~Exists(earlier),
            author__in=project.author_set.all(),
            changeset=None,
            is_check=False,
            pk__gt=self._last_counted_annotation,
        )
        found = list(saves.values_list("pk", "created_at"))
        self.answers.update(int(moment.timestamp()) // SLOT_SECONDS for _, moment in found)
        if found:
            self._last_counted_annotation = max(pk for pk, _ in found)


@lru_cache(maxsize=8)
def _cached_index(project_id: int, created_at: datetime) -> SentenceIndex:
    """`created_at` is in the key so that a project which reuses an id gets a new index."""
    return SentenceIndex()


@contextmanager
def index_of(project: Project) -> Iterator[SentenceIndex]:
    """Lock a project's index, and bring it up to date."""
    index = _cached_index(project.pk, project.created_at)
    with index.lock:
        index.catch_up(project)
        yield index


class Counts(NamedTuple):
    """A copy of an index's totals, which can be read without holding its lock."""

    sentences: dict[SentenceGroup, int]
    entities: dict[EntityGroup, int]
    #: As `SentenceIndex.answers`.
    answers: dict[int, int]

    def sentences_by_source(self) -> Counter[str]:
        sizes: Counter[str] = Counter()
        for group, total in self.sentences.items():
            sizes[group.source] += total
        return sizes


def counts_of(project: Project) -> Counts:
    with index_of(project) as index:
        return Counts(index.sentences.counts(), index.entities.counts(), dict(index.answers))
