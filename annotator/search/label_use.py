"""The preview of a change to a label of any kind: where the accepted markup uses it."""

from typing import Any

import numpy as np

from annotator.corpus.id_arrays import Ids
from annotator.projects.label_set import LabelSet
from annotator.projects.models import Project
from annotator.search.index import SentenceIndex, index_of
from annotator.search.sentences import found_sentences, with_category
from annotator.search.span_filter import SpanFilters, span_test, spans_where
from nermodels.layers import LabelKind, Layer


def label_use(project: Project, label_id: int, *, samples: int = 5) -> dict[str, Any]:
    labels = LabelSet(project)
    with index_of(project) as index:
        uses, resting = _uses(index, label_id, labels), _resting_on(index, label_id, labels)
    sentences = np.unique(uses)
    return {
        "entities": len(uses),
        "sentences": len(sentences),
        "samples": found_sentences(sentences[:samples], labels),
        "resting": resting,
    }


def _uses(index: SentenceIndex, label_id: int, labels: LabelSet) -> Ids:
    """The sentence id of each span, relation or category that has the label."""
    kind, now = LabelKind(labels.by_id[label_id].kind), labels.successors
    if kind == LabelKind.CATEGORY:
        return with_category(index, label_id, labels)
    if kind == LabelKind.RELATION:
        return index.relations.where(
            lambda group: now.get(group.label) == label_id and all(pk in now for pk in group)
        )
    filters = {
        LabelKind.SPAN: SpanFilters(label=label_id),
        LabelKind.ATTRIBUTE: SpanFilters(attribute=label_id),
        LabelKind.CODES: SpanFilters(coded=True),
        LabelKind.NESTING: SpanFilters(nested=True),
    }
    return spans_where(index, span_test(filters[kind], labels))


def _resting_on(index: SentenceIndex, label_id: int, labels: LabelSet) -> dict[str, int]:
    """What is said of a label's spans, and so goes with them."""
    now = labels.successors
    resting = {"attributes": 0, "codes": 0, "relations": 0}
    for span, count in index.layered_spans.counts().items():
        if now.get(span.label) == label_id:
            resting["attributes"] += count * len({now[pk] for pk in span.attributes if pk in now})
            resting["codes"] += count * len(span.codes) * (Layer.CODES in labels.layers)
    for group, count in index.relations.counts().items():
        if all(pk in now for pk in group):
            resting["relations"] += count * (
                label_id in (now[group.head_label], now[group.tail_label])
            )
    return resting
