"""Scores of predicted attributes, codes, relations and categories."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from nermodels.facts import Fact, FactKind, facts_by_kind, facts_on
from nermodels.layers import attribute_of
from nermodels.metrics.counts import Counts, Predicted, comparable_markup, compare
from nermodels.metrics.intervals import Score, score_sentences
from nermodels.records import Record

#: The gold facts of one layer of a record, and the predicted ones.
type _Sides = tuple[Collection[Fact], Collection[Fact]]


@dataclass(frozen=True, slots=True)
class LayerScore:
    layer: FactKind
    overall: Score  #: on the spans that both sides have
    end_to_end: Score  #: on all spans, so that what is said of a wrong span is wrong too
    by_label: dict[str, Score]  #: codes count under their span's label
    by_attribute: dict[str, Score]


def evaluate_layers(gold: Sequence[Record], predicted: Sequence[Predicted]) -> list[LayerScore]:
    """One entry for each layer above spans that either side uses."""
    pairs = [
        (record.markup, comparable_markup(record, prediction))
        for record, prediction in zip(gold, predicted, strict=True)
        if record.markup is not None
    ]
    if not any(markup.layers() for pair in pairs for markup in pair):
        return []
    everywhere: defaultdict[FactKind, list[_Sides]] = defaultdict(list)
    on_matched: defaultdict[FactKind, list[_Sides]] = defaultdict(list)
    for wanted, found in pairs:
        matched = wanted.bare_spans() & found.bare_spans()
        ours, theirs = facts_by_kind(wanted.facts()), facts_by_kind(found.facts())
        for kind in FactKind:
            everywhere[kind].append((ours[kind], theirs[kind]))
            on_matched[kind].append(
                (facts_on(ours[kind], matched), facts_on(theirs[kind], matched))
            )
    return [
        _layer_score(kind, on_matched[kind], everywhere[kind])
        for kind in FactKind
        if kind != FactKind.SPAN and any(map(any, everywhere[kind]))
    ]


def counted_under[L: (str, int)](fact: Fact[L]) -> L:
    """The label in whose figures a fact counts. A code has none, and takes its span's."""
    return min(fact.labels()) if fact.label is None else fact.label


def _layer_score(
    layer: FactKind, on_matched: Sequence[_Sides], everywhere: Sequence[_Sides]
) -> LayerScore:
    labels = sorted({counted_under(f) for sides in on_matched for side in sides for f in side})
    attributes = defaultdict(set)
    for label in labels if layer == FactKind.ATTRIBUTE else ():
        attributes[attribute_of(label)].add(label)
    return LayerScore(
        layer=layer,
        overall=_score(on_matched),
        end_to_end=_score(everywhere),
        by_label={label: _score(on_matched, {label}) for label in labels},
        by_attribute={name: _score(on_matched, values) for name, values in attributes.items()},
    )


def _score(records: Sequence[_Sides], labels: Collection[str] | None = None) -> Score:
    def chosen(facts: Collection[Fact]) -> Iterator[Fact]:
        return (fact for fact in facts if labels is None or counted_under(fact) in labels)

    outcomes = Counter[Counts](compare(*map(chosen, sides)) for sides in records)
    if outcomes.total() - outcomes[Counts()] < 2:  # resampling one record would claim certainty
        del outcomes[Counts()]
    return score_sentences(outcomes)
