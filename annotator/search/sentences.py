"""Finding the sentences that pass a set of filters."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from annotator.corpus.id_arrays import Ids, ids_of, rows_of
from annotator.corpus.models import Entity, Sentence
from annotator.labelling.models import Annotation
from annotator.projects.label_set import LabelSet
from annotator.projects.models import Project
from annotator.search.index import SentenceIndex, index_of
from annotator.search.terms import ids_counted_as
from nermodels.markup import Markup


@dataclass(frozen=True, kw_only=True)
class Filters:
    text: str = ""
    entity: str = ""
    label: int | None = None
    author: int | None = None
    state: str = ""
    split: str = ""
    source: str = ""
    document: int | None = None


def search(project: Project, filters: Filters, *, offset: int, limit: int) -> dict[str, Any]:
    labels = LabelSet(project)
    matches = list(_matches_in_database(project, labels, filters))
    with index_of(project) as index:
        matches += _matches_in_index(index, labels, filters)
        ids = index.ids
    for matching in matches:
        ids = ids[np.isin(ids, matching)]
    page = rows_of(ids[offset : offset + limit], "text", "state", "markup", "document__source")
    sentences = [
        {
            "id": pk,
            "text": text,
            "state": state,
            "markup": labels.resolve(markup or Markup()),
            "source": source,
        }
        for rows in page
        for pk, text, state, markup, source in rows
    ]
    return {"count": len(ids), "sentences": sentences}


def _matches_in_database(project: Project, labels: LabelSet, filters: Filters) -> Iterator[Ids]:
    if filters.entity:
        entities = Entity.objects.filter(
            project=project,
            text=filters.entity[: Entity.MAX_TEXT],
            label_id__in=ids_counted_as(filters.label, labels),
        )
        yield ids_of(entities, "sentence")
    if filters.author is not None:
        answers = Annotation.objects.current(project).filter(author=filters.author)
        yield ids_of(answers, "sentence")
    if filters.document is not None:
        yield ids_of(Sentence.objects.filter(document=filters.document))


def _matches_in_index(index: SentenceIndex, labels: LabelSet, filters: Filters) -> Iterator[Ids]:
    if filters.text:
        yield index.texts.containing(filters.text)
    if filters.label is not None and not filters.entity:
        wanted = ids_counted_as(filters.label, labels)
        yield index.entities.where(lambda group: group.label in wanted)
    if filters.state or filters.split or filters.source:
        yield index.sentences.where(
            lambda group: (
                filters.state in ("", group.state)
                and filters.split in ("", group.split)
                and filters.source in ("", group.source)
            )
        )


def label_use(project: Project, label_id: int, *, samples: int = 5) -> dict[str, Any]:
    """The preview of a label change: how many accepted spans have the label, with examples."""
    wanted = ids_counted_as(label_id, LabelSet(project))
    with index_of(project) as index:
        entities = len(index.entities.where(lambda group: group.label in wanted))
    found = search(project, Filters(label=label_id), offset=0, limit=samples)
    return {"entities": entities, "sentences": found["count"], "samples": found["sentences"]}
