"""Inter-annotator agreement: pairwise F1, the kappas, and what people disagree about."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

import numpy as np

from nermodels.facts import FactKind
from nermodels.metrics.unknown import NO_NAMES, Names, name_of
from nermodels.quality.comparisons import (
    Comparisons,
    Pair,
    Reading,
    compare_sentence,
)
from nermodels.quality.differences import KINDS
from nermodels.quality.items import Item
from nermodels.quality.kappa import CharacterTable, Coefficients
from nermodels.quality.layer_agreement import LayerAgreement, measure_layers
from nermodels.quality.resampling import Estimate, Resampler
from nermodels.quality.span_table import (
    ConfusedLabels,
    SpanAgreement,
    SpanTable,
    confused_labels,
    count_distinct,
    couple_key,
)

__all__ = ["Agreement", "SpanAgreement", "SpanTable", "measure_agreement", "measure_items"]

TOP_TERMS = 20


@dataclass(frozen=True, slots=True)
class Couple[L: (str, int) = str]:
    """Two people, and their agreement on the sentences that they share."""

    first: L
    second: L
    agreement: SpanAgreement
    cohen: Estimate


@dataclass(frozen=True, slots=True)
class DisputedTerm:
    term: str
    sentences: int


@dataclass(frozen=True)
class Agreement[L: (str, int) = str]:
    """People and labels are given by name for files, and by id in the site."""

    overall: SpanAgreement
    by_character: Coefficients
    couples: list[Couple[L]]  #: those who share a sentence; for the others nothing is defined
    by_person: dict[L, SpanAgreement]  #: against everyone else
    by_label: dict[L, SpanAgreement]
    differences: dict[str, int]
    confused_labels: list[ConfusedLabels[L]]
    disputed_terms: list[DisputedTerm]
    layers: list[LayerAgreement[L]]  #: those above spans in which something was compared


def measure_agreement[L: (str, int)](
    comparisons: Comparisons,
    *,
    text_of: Callable[[int], str],
    person: Callable[[int], L],
    label: Callable[[int], L],
    names: Names = NO_NAMES,
) -> Agreement[L]:
    """The functions turn the numbers that were compared back into texts and names.

    `names` are the labels' by number, and tell which attribute each value belongs to.
    """
    layers = measure_layers(comparisons, person=person, label=label, names=names)
    comparisons = comparisons.of_layer(FactKind.SPAN)
    pairs, spans = comparisons.pairs, comparisons.spans
    table = SpanTable(comparisons)
    _, couple = np.unique(couple_key(pairs["first"], pairs["second"]), return_inverse=True)
    by_couple = table.by_couple()
    coefficients, kappas = CharacterTable(comparisons, table.resampler).measure(
        couple, [a.sentences for a in by_couple.values()]
    )
    kinds = np.bincount(spans["kind"][spans["term"] != 0], minlength=len(KINDS))
    return Agreement(
        overall=table.overall(),
        by_character=coefficients,
        couples=[
            Couple(person(first), person(second), agreement, kappa)
            for ((first, second), agreement), kappa in zip(by_couple.items(), kappas, strict=True)
        ],
        by_person={person(k): a for k, a in table.by_person().items()},
        by_label={label(k): a for k, a in table.by_label().items()},
        differences=dict(zip(KINDS, kinds.tolist(), strict=True)),
        confused_labels=confused_labels(spans, label),
        disputed_terms=_disputed_terms(comparisons, table.resampler, text_of),
        layers=layers,
    )


class ComparedItems[L: (str, int) = str](NamedTuple):
    """Comparisons, with the people and labels that their numbers stand for."""

    comparisons: Comparisons
    people: dict[int, str]
    labels: dict[int, L]


def compare_items[L: (str, int)](
    items: Sequence[Item[L]], names: Names = NO_NAMES
) -> ComparedItems[L]:
    annotators = dict.fromkeys(name for item in items for name in item.readings)
    markups = [markup for item in items for markup in item.readings.values()]
    used = {label for markup in markups for label in markup.labels()}
    used.update(*{item.unknown_to(name) for item in items for name in item.readings})
    people, labels = dict(enumerate(annotators, 1)), dict(enumerate(sorted(used), 1))
    named = {number: name_of(label, names) for number, label in labels.items()}
    label_numbers = {label: number for number, label in labels.items()}
    person_numbers = {name: number for number, name in people.items()}
    categories = {label_numbers[label] for markup in markups for label in markup.categories}
    packed = []
    for number, item in enumerate(items):
        readings = [
            Reading(
                person_numbers[name],
                item.readings[name].map_labels(label_numbers),
                unknown_labels=frozenset(label_numbers[each] for each in item.unknown_to(name)),
            )
            for name in sorted(item.readings, key=person_numbers.__getitem__)
        ]
        pairs = (Pair(first, second) for first, second in combinations(readings, 2))
        packed.append(
            compare_sentence(number, item.text, pairs, names=named, categories=categories)
        )
    return ComparedItems(Comparisons.join(packed), people, labels)


def measure_items(items: Sequence[Item]) -> Agreement:
    compared = compare_items(items)
    return measure_agreement(
        compared.comparisons,
        text_of=lambda number: items[number].text,
        person=compared.people.__getitem__,
        label=compared.labels.__getitem__,
        names=compared.labels,
    )


def _disputed_terms(
    comparisons: Comparisons, resampler: Resampler, text_of: Callable[[int], str]
) -> list[DisputedTerm]:
    disputed = (comparisons.spans["term"] != 0) & (
        comparisons.spans["kind"] != KINDS.index("agreed")
    )
    rows = comparisons.spans.compress(disputed)
    pair = comparisons.for_spans(np.arange(len(comparisons.pairs)))[disputed]
    _, example, term = np.unique(rows["term"], return_index=True, return_inverse=True)
    sentences = count_distinct(term, resampler.sentence_rank[pair], len(example))
    terms = []
    for index in np.argsort(-sentences, kind="stable")[:TOP_TERMS]:
        row = example[index]
        text = text_of(int(comparisons.pairs["sentence"][pair[row]]))
        terms.append(
            DisputedTerm(text[rows["start"][row] : rows["end"][row]], int(sentences[index]))
        )
    return terms
