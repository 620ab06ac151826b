"""The layers of the random team's project, and `reference`'s answers as markup."""

from itertools import permutations

from nermodels.facts import Fact, FactKind
from nermodels.layers import attribute_of
from nermodels.markup import facts_to_markup
from nermodels.spans import Span
from tests.site.any_order.reference import Slot

#: A term that lies inside another.
INNER = "头"
CODES = ["R51", "R50.9"]
LAYER_LABELS = [
    {"kind": kind, "name": name}
    for kind, names in {
        "nesting": ["layer:nesting"],
        "codes": ["layer:codes"],
        "attribute": ["status=present", "status=absent", "status=possible", "severe"],
        "relation": ["causes"],
        "category": ["therapy", "diagnosis"],
    }.items()
    for name in names
]


def open_slots(labels, offered):
    """For each slot that an answer's spans have, the labels that fit. `offered` gives kinds."""
    terms, slots = [slot for slot in labels if isinstance(slot, str)], {}
    for label, kind in offered.items():
        places = {
            "attribute": [Slot(kind, attribute_of(label), (term,)) for term in terms],
            "codes": [Slot(kind, code, (term,)) for term in terms for code in CODES],
            "relation": [Slot(kind, label, pair) for pair in permutations(terms, 2)],
            "category": [Slot(kind, "")],
        }
        for slot in places.get(kind, ()):
            slots.setdefault(slot, []).append(label)
    return slots


def shares_slots(label, other, kind):
    """Whether two labels of one kind fill the same slots, so that the reference can merge them."""
    return attribute_of(label) == attribute_of(other) if kind == "attribute" else kind != "relation"


def slots_to_markup(text, labels):
    def span(term):
        return Span(text.index(term), text.index(term) + len(term), labels[term])

    def fact(slot, label):
        if isinstance(slot, str):
            return Fact(span(slot))
        head, tail, *_ = [*map(span, slot.terms), None, None]
        return Fact(head, code=slot.name) if slot.kind == "codes" else Fact(head, label, tail)

    return facts_to_markup(fact(*item) for item in labels.items())


def markup_to_slots(text, markup):
    labels = {}
    for fact in sorted(markup.facts(), key=repr):
        terms = tuple(text[span.start : span.end] for span in (fact.span, fact.tail) if span)
        if fact.kind == FactKind.SPAN:
            labels[terms[0]] = fact.span.label
        elif fact.kind == FactKind.CODE:
            labels[Slot("codes", fact.code, terms)] = "layer:codes"
        else:
            name = attribute_of(fact.label) if terms else ""
            labels[Slot(fact.kind.value, name, terms)] = fact.label
    return labels
