"""How the answers to a sentence differ, in every layer, as the review pages show it."""

from collections.abc import Sequence
from typing import NamedTuple

from annotator.projects.label_set import LabelSet
from annotator.projects.scopes import came_by_widening
from nermodels.facts import Fact, FactKind
from nermodels.markup import Markup
from nermodels.quality.differences import Kind, compare_readings
from nermodels.quality.disputes import Dispute, find_disputes


class Side(NamedTuple):
    """Markup to compare, with the labels that were not on offer to its author."""

    markup: Markup[int]
    unknown_labels: frozenset[int] = frozenset()
    #: Of the labels that its author saw. It tells on which spans each could be used then.
    version: int | None = None

    @classmethod
    def under(cls, version: int, markup: Markup[int], labels: LabelSet) -> Side:
        return cls(labels.resolve(markup), labels.unknown_ids(version), version)


class Difference(NamedTuple):
    """A stretch of spans, which may be agreed, or one disputed question of another layer."""

    layer: FactKind
    kind: Kind
    start: int
    end: int
    facts: list[Fact[int]]
    #: The positions of the sides that lack its spans, or were not offered its labels.
    no_say: list[int]


def disputes_between(sides: Sequence[Side], labels: LabelSet) -> list[Dispute[int]]:
    markups, unknown = [side.markup for side in sides], [side.unknown_labels for side in sides]
    disputes = find_disputes(markups, names=labels.names, unknown=unknown)
    if not any(label.earlier_scopes for label in labels.by_id.values()):
        return disputes

    def came_later(dispute: Dispute[int], version: int | None) -> bool:
        return version is not None and all(
            came_by_widening(f, labels, version) for f in dispute.facts
        )

    remaining = []
    for dispute in disputes:
        options = tuple(
            None if not option and came_later(dispute, side.version) else option
            for option, side in zip(dispute.options, sides, strict=True)
        )
        if len(set(options) - {None}) > 1:
            remaining.append(dispute._replace(options=options))
    return remaining


def differences_between(sides: Sequence[Side | None], labels: LabelSet) -> list[Difference]:
    """Every marked stretch in text order, then the other layers. A side of None has no say."""
    heard = {position: side for position, side in enumerate(sides) if side}

    def describe(dispute: Dispute[int]) -> Difference:
        options = dict(zip(heard, dispute.options, strict=True))
        no_say = [position for position in range(len(sides)) if options.get(position) is None]
        facts = sorted(dispute.facts, key=repr)
        return Difference(dispute.layer, dispute.kind, dispute.start, dispute.end, facts, no_say)

    disputes = disputes_between(list(heard.values()), labels)
    disputed = {fact for dispute in disputes for fact in dispute.facts}
    stretches = [describe(dispute) for dispute in disputes if dispute.layer == FactKind.SPAN]
    silent = [position for position in range(len(sides)) if position not in heard]
    for _, start, end, readings in compare_readings([side.markup for side in heard.values()]):
        facts = [Fact(span) for span in sorted({span for each in readings for span in each})]
        if disputed.isdisjoint(facts):
            stretches.append(Difference(FactKind.SPAN, "agreed", start, end, facts, silent))
    stretches.sort(key=lambda stretch: (stretch.start, stretch.end))
    return [*stretches, *(describe(each) for each in disputes if each.layer != FactKind.SPAN)]
