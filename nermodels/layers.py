"""What may be marked besides flat spans, and the kinds of label that this takes."""

from enum import StrEnum


class Layer(StrEnum):
    #: Spans that nest or overlap, or share an extent.
    NESTING = "nesting"
    ATTRIBUTES = "attributes"
    CODES = "codes"
    RELATIONS = "relations"
    CATEGORIES = "categories"


ALL_LAYERS = frozenset(Layer)


class LabelKind(StrEnum):
    """Each kind has names of its own, so a category may be called what a span's label is."""

    SPAN = "span"
    #: One value of a choice, such as `status=absent`, or a flag, such as `severe`.
    ATTRIBUTE = "attribute"
    RELATION = "relation"
    CATEGORY = "category"
    #: These two layers need no labels, so one label stands for each: see `SWITCH_NAMES`.
    NESTING = "nesting"
    CODES = "codes"


#: The layer that a label of each kind turns on.
LAYER_OF_KIND = {
    LabelKind.NESTING: Layer.NESTING,
    LabelKind.ATTRIBUTE: Layer.ATTRIBUTES,
    LabelKind.CODES: Layer.CODES,
    LabelKind.RELATION: Layer.RELATIONS,
    LabelKind.CATEGORY: Layer.CATEGORIES,
}
#: A switch is a label that only turns its layer on. No markup holds it, but a record that was
#: labelled before the layer came has its name among `unknown_labels`.
SWITCH_NAMES = {LabelKind.NESTING: "layer:nesting", LabelKind.CODES: "layer:codes"}


def attribute_of(value: str) -> str:
    """The attribute that a value belongs to: `status` for `status=absent`. A flag is its own."""
    return value.partition("=")[0]


def qualified_name(kind: str, name: str) -> str:
    """How `unknown_labels` names a value, relation or category that has another kind's name."""
    return f"{kind}:{name}"
