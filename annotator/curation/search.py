"""Finding sentences."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from annotator.corpus.models import Entity, Sentence
from annotator.curation.catalogue import Catalogue, catalogue_of
from annotator.curation.columns import Ids, ids_of, rows_of
from annotator.curation.terms import standing_for
from annotator.labelling.models import Annotation
from annotator.projects.label_set import LabelSet
from annotator.projects.models import Project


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
    matches = list(_from_indexes(project, labels, filters))
    with catalogue_of(project) as catalogue:
        matches += _from_catalogue(catalogue, labels, filters)
        ids = catalogue.ids
    for matching in matches:
        ids = ids[np.isin(ids, matching)]
    page = rows_of(ids[offset : offset + limit], "text", "state", "spans", "document__source")
    sentences = [
        {
            "id": pk,
            "text": text,
            "state": state,
            "spans": labels.resolve(spans or ()),
            "source": source,
        }
        for rows in page
        for pk, text, state, spans, source in rows
    ]
    return {"count": len(ids), "sentences": sentences}


def _from_indexes(project: Project, labels: LabelSet, filters: Filters) -> Iterator[Ids]:
    if filters.entity:
        entities = Entity.objects.filter(
            project=project,
            text=filters.entity[: Entity.MAX_TEXT],
            label_id__in=standing_for(filters.label, labels),
        )
        yield ids_of(entities, "sentence")
    if filters.author is not None:
        answers = Annotation.objects.current(project).filter(author=filters.author)
        yield ids_of(answers, "sentence")
    if filters.document is not None:
        yield ids_of(Sentence.objects.filter(document=filters.document))


def _from_catalogue(catalogue: Catalogue, labels: LabelSet, filters: Filters) -> Iterator[Ids]:
    if filters.text:
        yield catalogue.texts.containing(filters.text)
    if filters.label is not None and not filters.entity:
        wanted = standing_for(filters.label, labels)
        yield catalogue.entities.where(lambda kind: kind.label in wanted)
    if filters.state or filters.split or filters.source:
        yield catalogue.sentences.where(
            lambda kind: (
                filters.state in ("", kind.state)
                and filters.split in ("", kind.split)
                and filters.source in ("", kind.source)
            )
        )


def label_use(project: Project, label_id: int, *, samples: int = 5) -> dict[str, Any]:
    """What a change of this label would touch."""
    wanted = standing_for(label_id, LabelSet(project))
    with catalogue_of(project) as catalogue:
        entities = len(catalogue.entities.where(lambda kind: kind.label in wanted))
    found = search(project, Filters(label=label_id), offset=0, limit=samples)
    return {"entities": entities, "sentences": found["count"], "samples": found["sentences"]}
