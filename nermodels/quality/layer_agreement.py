"""Agreement on attributes, codes, relations and categories.

The first three are compared only on spans that both people have, so that a disagreement about a
span is counted once, among the spans.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from nermodels.facts import FactKind
from nermodels.layers import attribute_of
from nermodels.metrics.unknown import NO_NAMES, Names, name_of
from nermodels.quality.comparisons import CATEGORY_SETS, Comparisons
from nermodels.quality.kappa import CharacterTable
from nermodels.quality.questions import LAYERS
from nermodels.quality.resampling import Estimate, Resampler
from nermodels.quality.span_table import (
    ConfusedLabels,
    SpanAgreement,
    SpanTable,
    confused_labels,
    couple_key,
)


@dataclass(frozen=True, slots=True)
class FactAgreement:
    """Micro F1 over every pair of readings."""

    sentences: int  #: those with a fact to compare
    facts: int  #: both people's in each pair, added up
    f1: Estimate


@dataclass(frozen=True, slots=True)
class AttributeAgreement:
    name: str
    agreement: FactAgreement
    #: Cohen's, over the matching spans that either gave a value; giving none is then an answer too.
    #: A flag has None, since the spans that could have had it are not known.
    kappa: Estimate | None


@dataclass(frozen=True, slots=True)
class CoupleAgreement[L: (str, int) = str]:
    first: L
    second: L
    agreement: FactAgreement


@dataclass(frozen=True)
class LayerAgreement[L: (str, int) = str]:
    layer: FactKind
    overall: FactAgreement
    #: Only for categories: Cohen's over sentences, each set of categories being one answer.
    kappa: Estimate | None
    by_label: dict[L, FactAgreement]  #: codes count under their span's label
    by_attribute: list[AttributeAgreement]
    by_person: dict[L, FactAgreement]  #: against everyone else
    couples: list[CoupleAgreement[L]]
    confused_labels: list[ConfusedLabels[L]]


def measure_layers[L: (str, int)](
    comparisons: Comparisons,
    *,
    person: Callable[[int], L],
    label: Callable[[int], L],
    names: Names = NO_NAMES,
) -> list[LayerAgreement[L]]:
    """One entry for each layer above spans in which something was compared."""
    if not comparisons.has_layers:
        return []
    layers = []
    for layer in LAYERS[1:]:
        rows = comparisons.of_layer(layer)
        if not len(rows.spans):
            continue
        table = SpanTable(rows)
        by_label = table.by_label()
        is_attribute, is_category = layer == FactKind.ATTRIBUTE, layer == FactKind.CATEGORY
        layers.append(
            LayerAgreement(
                layer=layer,
                overall=_of_facts(table.overall()),
                kappa=_kappa(comparisons.of_layer(CATEGORY_SETS)) if is_category else None,
                by_label={label(k): _of_facts(a) for k, a in by_label.items()},
                by_attribute=list(_by_attribute(rows, by_label, names)) if is_attribute else [],
                by_person={person(k): _of_facts(a) for k, a in table.by_person().items()},
                couples=[
                    CoupleAgreement(person(first), person(second), _of_facts(agreement))
                    for (first, second), agreement in table.by_couple().items()
                ],
                confused_labels=confused_labels(rows.spans, label),
            )
        )
    return layers


def _of_facts(agreement: SpanAgreement) -> FactAgreement:
    return FactAgreement(agreement.sentences, agreement.spans, agreement.exact)


def _by_attribute(
    rows: Comparisons, values: Iterable[int], names: Names
) -> Iterator[AttributeAgreement]:
    attributes = defaultdict(list)
    for value in values:
        attributes[attribute_of(name_of(value, names))].append(value)
    either = np.maximum(rows.spans["first"], rows.spans["second"])
    for name, own in attributes.items():
        chosen = rows.with_rows(np.isin(either, own))
        is_flag = all(name_of(value, names) == name for value in own)
        kappa = None if is_flag else _kappa(chosen)
        yield AttributeAgreement(name, _of_facts(SpanTable(chosen).overall()), kappa)


def _kappa(rows: Comparisons) -> Estimate:
    pairs = rows.pairs
    _, couple, sentences = np.unique(
        couple_key(pairs["first"], pairs["second"]), return_inverse=True, return_counts=True
    )
    table = CharacterTable(rows, Resampler(pairs["sentence"]), of_rows=True)
    return table.cohen(couple, sentences.tolist())
