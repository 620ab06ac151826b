"""An in-memory index of a project's sentences, from which search and the dashboard are answered.

The database takes seconds to pass over a million rows, and any save would outdate a cached total.
So the index keeps about 60 bytes for each sentence, and before each use it fetches only the
sentences that have changed. Only a sentence with layers takes more.
"""

import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from django.db.models import Exists, OuterRef, Q, TextField
from django.db.models.functions import Cast

from annotator.corpus.clock import changed_since, read_clock
from annotator.corpus.codec import json_to_stored, stored_to_markup
from annotator.corpus.id_arrays import NO_IDS, Ids, ids_of, rows_of
from annotator.corpus.models import Sentence
from annotator.labelling.models import Annotation
from annotator.projects.models import Project
from annotator.search.groups import (
    Batch,
    CategoryGroup,
    EntityGroup,
    GroupedRows,
    LayeredSpan,
    RelationGroup,
    SentenceGroup,
    layered_spans,
)
from annotator.search.text_index import TextIndex
from nermodels.markup import Markup

#: Answers are counted by the quarter of an hour, since every time zone starts its day on one.
SLOT_SECONDS = 900
_PARTIAL = Sentence.State.PARTIAL.value


class SentenceIndex:
    def __init__(self) -> None:
        self.lock = threading.Lock()
        #: The revision of the project's clock that the index has caught up with.
        self.revision = -1
        #: The ids of the visible sentences, in the order of import.
        self.ids = NO_IDS
        self.sentences, self.entities = GroupedRows(SentenceGroup), GroupedRows(EntityGroup)
        self.layered_spans = GroupedRows(LayeredSpan)
        self.relations, self.categories = GroupedRows(RelationGroup), GroupedRows(CategoryGroup)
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
        tables: list[GroupedRows[Any]] = [
            self.sentences,
            self.entities,
            self.layered_spans,
            self.relations,
            self.categories,
        ]
        fields = "document__source", "state", "split", "labels_version", "needed", "answers"
        # Having the ORM build a `Markup` for each row would slow the first request by a third.
        new = [self._batches(rows) for rows in rows_of(ids, *fields, Cast("markup", TextField()))]
        for at, table in enumerate(tables):
            table.replace(outdated, [batches[at] for batches in new])

    def _batches(self, rows: list[tuple[Any, ...]]) -> list[Batch]:
        """The new rows of each of the index's tables."""
        sentence_number, entity_number = self.sentences.number_of, self.entities.number_of
        sentence_ids, sentence_numbers, entity_sentence_ids, entity_numbers = [], [], [], []
        layered: list[tuple[int, Markup[int]]] = []
        for pk, source, state, split, version, needed, answers, column in rows:
            missing = needed - answers if state == _PARTIAL else 0
            sentence_ids.append(pk)
            sentence_numbers.append(sentence_number[source, state, split, version, missing])
            if not column:
                continue
            stored = json_to_stored(column)
            is_layered, reached = not isinstance(stored, list), 0
            for span in stored if isinstance(stored, list) else stored.spans:
                start, end = span.start, span.end
                if start < reached:  # nested spans with nothing else are stored as a list too
                    is_layered = True
                reached = end
                entity_sentence_ids.append(pk)
                entity_numbers.append(entity_number[source, span.label, end - start, False])
            if is_layered:
                layered.append((pk, markup := stored_to_markup(stored)))
                entity_numbers[len(entity_numbers) - len(markup.spans) :] = [
                    entity_number[source, s.label, s.end - s.start, True] for s in markup.spans
                ]
        return [
            Batch.of(sentence_ids, sentence_numbers),
            Batch.of(entity_sentence_ids, entity_numbers),
            self.layered_spans.batch_of([(pk, s) for pk, m in layered for s in layered_spans(m)]),
            self.relations.batch_of(
                [
                    (pk, (r.label, m.spans[r.head].label, m.spans[r.tail].label))
                    for pk, m in layered
                    for r in m.relations
                ]
            ),
            self.categories.batch_of([(pk, (m.categories,)) for pk, m in layered if m.categories]),
        ]

    def _count_answers(self, project: Project) -> None:
        earlier = Annotation.objects.filter(
            sentence=OuterRef("sentence"), author=OuterRef("author"), pk__lt=OuterRef("pk")
        )
        # A later pass follows a change of labels, so its saves have another version.
        earlier_in_pass = earlier.filter(
            in_pass__isnull=False, labels_version=OuterRef("labels_version")
        )
        # Filtering by project, and not by its authors, would make SQLite walk
        # through all of its imported annotations.
        saves = Annotation.objects.filter(
            ~Exists(earlier) | (Q(in_pass__isnull=False) & ~Exists(earlier_in_pass)),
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
    layered_spans: dict[LayeredSpan, int]
    relations: dict[RelationGroup, int]
    categories: dict[CategoryGroup, int]
    #: As `SentenceIndex.answers`.
    answers: dict[int, int]

    def sentences_by_source(self) -> Counter[str]:
        sizes: Counter[str] = Counter()
        for group, total in self.sentences.items():
            sizes[group.source] += total
        return sizes


def counts_of(project: Project) -> Counts:
    with index_of(project) as index:
        return Counts(
            index.sentences.counts(),
            index.entities.counts(),
            index.layered_spans.counts(),
            index.relations.counts(),
            index.categories.counts(),
            dict(index.answers),
        )
