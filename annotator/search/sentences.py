"""Finding the sentences that pass a set of filters."""

from collections.abc import Iterator
from dataclasses import dataclass, field, fields
from typing import Any

import numpy as np

from annotator.corpus.id_arrays import Ids, ids_of, rows_of
from annotator.corpus.models import Entity, Sentence
from annotator.labelling.models import Annotation
from annotator.projects.label_set import LabelSet
from annotator.projects.models import Project
from annotator.search.groups import layered_spans
from annotator.search.index import SentenceIndex, index_of
from annotator.search.span_filter import SpanFilters, SpanTest, span_test, spans_where
from annotator.search.terms import ids_counted_as
from nermodels.markup import Markup


@dataclass(frozen=True, kw_only=True)
class Filters:
    """`SearchQuery` says what each means."""

    text: str = ""
    entity: str = ""
    span: SpanFilters = field(default_factory=SpanFilters)
    category: int | None = None
    categorised: bool | None = None
    author: int | None = None
    state: str = ""
    split: str = ""
    source: str = ""
    document: int | None = None

    @classmethod
    def from_query(cls, query: dict[str, Any]) -> Filters:
        of_span = {each.name for each in fields(SpanFilters)}
        span = SpanFilters(**{name: value for name, value in query.items() if name in of_span})
        return cls(span=span, **{name: query[name] for name in query.keys() - of_span})


def search(project: Project, filters: Filters, *, offset: int, limit: int) -> dict[str, Any]:
    labels = LabelSet(project)
    matches = list(_matches_in_database(project, labels, filters))
    with index_of(project) as index:
        matches += _matches_in_index(index, labels, filters)
        ids = index.ids
    for matching in matches:
        ids = ids[np.isin(ids, matching)]
    if filters.entity and filters.span.ask_about_layers():
        ids = _with_entity_that_passes(ids, filters.entity, span_test(filters.span, labels))
    return {"count": len(ids), "sentences": found_sentences(ids[offset : offset + limit], labels)}


def found_sentences(ids: Ids, labels: LabelSet) -> list[dict[str, Any]]:
    return [
        {
            "id": pk,
            "text": text,
            "state": state,
            "markup": labels.resolve(markup or Markup()),
            "source": source,
        }
        for rows in rows_of(ids, "text", "state", "markup", "document__source")
        for pk, text, state, markup, source in rows
    ]


def with_category(index: SentenceIndex, category: int | None, labels: LabelSet) -> Ids:
    """The sentences that have a category or, for None, any."""
    wanted = set(ids_counted_as(category, labels))
    return index.categories.where(lambda group: not wanted.isdisjoint(group.categories))


def _matches_in_database(project: Project, labels: LabelSet, filters: Filters) -> Iterator[Ids]:
    if filters.entity:
        entities = Entity.objects.filter(
            project=project,
            text=filters.entity[: Entity.MAX_TEXT],
            label_id__in=ids_counted_as(filters.span.label, labels),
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
    if filters.span.ask_about_layers() or (filters.span.label is not None and not filters.entity):
        yield spans_where(index, span_test(filters.span, labels))
    if filters.category is not None or filters.categorised:
        yield with_category(index, filters.category, labels)
    if filters.categorised is False:
        accepted = index.sentences.where(lambda group: group.state == Sentence.State.ACCEPTED)
        yield np.setdiff1d(accepted, with_category(index, None, labels), assume_unique=True)
    if filters.state or filters.split or filters.source:
        yield index.sentences.where(
            lambda group: (
                filters.state in ("", group.state)
                and filters.split in ("", group.split)
                and filters.source in ("", group.source)
            )
        )


def _with_entity_that_passes(ids: Ids, entity: str, passes: SpanTest) -> Ids:
    """These sentences have the entity, and a span that passes. Keep those where the two are one."""
    longest = Entity.MAX_TEXT
    kept = [
        pk
        for rows in rows_of(ids, "text", "markup")
        for pk, text, markup in rows
        if markup
        and any(
            text[span.start : span.end][:longest] == entity[:longest] and passes(group)
            for span, group in zip(markup.spans, layered_spans(markup), strict=True)
        )
    ]
    return np.array(kept, np.int64)
