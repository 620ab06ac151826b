"""The filters that one and the same span must pass."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np

from annotator.corpus.id_arrays import Ids
from annotator.projects.label_set import LabelSet
from annotator.search.groups import LayeredSpan
from annotator.search.index import SentenceIndex
from nermodels.layers import LabelKind, Layer

SpanTest = Callable[[LayeredSpan], bool]


@dataclass(frozen=True, kw_only=True)
class SpanFilters:
    """`SearchQuery` says what each means."""

    label: int | None = None
    attribute: int | None = None
    attribute_unset: int | None = None
    code: str = ""
    code_prefix: str = ""
    coded: bool | None = None
    relation: int | None = None
    nested: bool | None = None

    def ask_about_layers(self) -> bool:
        return self != SpanFilters(label=self.label)


def span_test(filters: SpanFilters, labels: LabelSet) -> SpanTest:
    """Whether a span passes every filter, as it reads after merges and deletions of labels."""
    now = labels.successors
    tests: list[SpanTest] = [lambda span: span.label in now]
    if filters.label is not None:
        tests.append(lambda span: now[span.label] == filters.label)
    if filters.attribute is not None:
        tests.append(lambda span: filters.attribute in map(now.get, span.attributes))
    if filters.attribute_unset is not None:
        tests.append(lacks_attribute(filters.attribute_unset, labels))
    if filters.code or filters.code_prefix or filters.coded is not None:
        tests.append(_code_test(filters, labels))
    if filters.relation is not None:
        tests.append(
            lambda span: any(
                now.get(label) == filters.relation and other in now
                for label, other in span.relations
            )
        )
    if filters.nested is not None:
        tests.append(lambda span: span.is_nested == filters.nested)
    return lambda span: all(test(span) for test in tests)


def lacks_attribute(value_id: int, labels: LabelSet) -> SpanTest:
    """Whether a span could have a value of the same attribute as this one, and has none."""
    values = [a for a in labels.of_kind[LabelKind.ATTRIBUTE] if a.pk == value_id]
    if values:
        rivals = labels.rivals(value_id)
        values += [a for a in labels.of_kind[LabelKind.ATTRIBUTE] if a.pk in rivals]
    now, ids = labels.successors, {value.pk for value in values}
    takers = {pk for value in values for pk in takers_of(value.pk, labels)}
    return lambda span: (
        now.get(span.label) in takers and ids.isdisjoint(map(now.get, span.attributes))
    )


def takers_of(label_id: int, labels: LabelSet) -> set[int]:
    """The span labels to which an attribute's value, or the switch of codes, applies."""
    takers = labels.applies_to(labels.by_id[label_id])
    return set(labels.ids.values() if takers is None else takers)


def _code_test(filters: SpanFilters, labels: LabelSet) -> SpanTest:
    if Layer.CODES not in labels.layers:
        return lambda span: False
    takers = takers_of(labels.of_kind[LabelKind.CODES][0].pk, labels)
    exact, prefix = filters.code.casefold(), filters.code_prefix.casefold()

    def passes(span: LayeredSpan) -> bool:
        if filters.coded is False:
            return not (span.codes or exact or prefix) and labels.successors[span.label] in takers
        codes = map(str.casefold, span.codes)
        return any(exact in ("", code) and code.startswith(prefix) for code in codes)

    return passes


def spans_where(index: SentenceIndex, passes: SpanTest) -> Ids:
    """The sentence id of each accepted span that passes."""
    plain_passes = cache(lambda label: passes(LayeredSpan(label)))
    return np.concatenate(
        [
            index.entities.where(lambda group: not group.is_layered and plain_passes(group.label)),
            index.layered_spans.where(passes),
        ]
    )
