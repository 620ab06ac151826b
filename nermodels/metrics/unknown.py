"""What someone could not have marked, since its label or layer was added after their work."""

from collections.abc import Collection, Mapping
from types import MappingProxyType
from typing import Any

from nermodels.facts import Fact
from nermodels.layers import ALL_LAYERS, SWITCH_NAMES, LabelKind, Layer, qualified_name
from nermodels.markup import Markup
from nermodels.spans import keep_disjoint, overlap

#: The names of labels that are given by id. A label that is not in it is its own name.
type Names = Mapping[Any, str]
NO_NAMES: Names = MappingProxyType({})

_SWITCHED = {name: Layer(kind) for kind, name in SWITCH_NAMES.items()}


def name_of(label: str | int, names: Names) -> str:
    return names.get(label) or str(label)


def unknown_layers[L: (str, int)](unknown: Collection[L], names: Names) -> set[Layer]:
    """Nesting and codes, if their switches are among the unknown labels."""
    return {_SWITCHED[name] for label in unknown if (name := name_of(label, names)) in _SWITCHED}


def had_a_category[L: (str, int)](
    categories: Collection[L], unknown: Collection[L], names: Names
) -> bool:
    """Whether one of the categories was on offer."""
    if not (categories and unknown):
        return bool(categories)
    listed = {name_of(label, names) for label in unknown}
    return any(
        qualified_name(LabelKind.CATEGORY, name_of(label, names)) not in listed
        for label in categories
        if label not in unknown
    )


def _without_namesakes[L: (str, int)](
    markup: Markup[L], unknown: Collection[L], names: Names
) -> Markup[L]:
    """Leave out the labels that are listed with their kind, since another kind has their name."""
    listed = {name_of(label, names) for label in unknown}
    return markup.map_kinds(
        {
            kind: {
                a: a
                for a in markup.labels()
                if qualified_name(kind, name_of(a, names)) not in listed
            }
            for kind in LabelKind
        }
    )


def without_unknown[L: (str, int)](
    markup: Markup[L], unknown: Collection[L], *, beside: Markup[L], names: Names = NO_NAMES
) -> Markup[L]:
    """The markup as far as it can be compared with `beside`, given what either author lacked.

    If nesting is unknown, the spans that `beside` has too stay, and then the outer ones.
    """
    if not unknown:
        return markup
    markup, layers = markup.without(unknown), unknown_layers(unknown, names)
    if markup.layers():
        markup = _without_namesakes(markup, unknown, names)
    if Layer.CODES in layers:
        markup = markup.flat(keep=ALL_LAYERS - {Layer.CODES})
    if Layer.NESTING in layers:
        shared = beside.bare_spans()
        ranked = sorted(markup.spans, key=lambda s: (s.bare() not in shared, s.start - s.end))
        markup = markup.with_spans(keep_disjoint(ranked))
    return markup


class Viewpoint[L: (str, int) = str]:
    """One reading's facts, and which other facts it can be said to deny."""

    def __init__(
        self, markup: Markup[L], unknown: Collection[L] = (), names: Names = NO_NAMES
    ) -> None:
        self.facts: frozenset[Fact[L]] = markup.facts()
        self._markup: Markup[L] = markup
        self._unknown: Collection[L] = unknown
        self._unknown_layers = unknown_layers(unknown, names)

    def has_say(self, fact: Fact[L], *, nested: bool = False) -> bool:
        """Whether it holds the fact or could have. `nested` is for a span that someone marked
        together with one that it overlaps."""
        if fact in self.facts:
            return True
        if any(Fact(span) not in self.facts for span in fact.rests_on):
            return False
        if fact.code is not None:
            return Layer.CODES not in self._unknown_layers
        if fact.label is not None or fact.span is None:
            qualified = qualified_name(fact.kind, str(fact.label))
            return fact.label not in self._unknown and qualified not in self._unknown
        had_no_room = nested and Layer.NESTING in self._unknown_layers
        if had_no_room and any(overlap(fact.span, span) for span in self._markup.spans):
            return False
        return fact.span.label not in self._unknown
