"""A project's labels and their rules, by name, for writers and data cards."""

from collections.abc import Collection

from annotator.projects.label_set import LabelSet
from annotator.projects.models import Label
from nermodels.formats.schema import SchemaLabel
from nermodels.layers import LabelKind


def schema_label(label: Label, labels: LabelSet, span_labels: Collection[int]) -> SchemaLabel:
    """Its rules name only the span labels with these ids."""
    names = {pk: labels.names[pk] for pk in span_labels}
    takers, pairs = labels.applies_to(label), labels.pairs(label)
    return SchemaLabel(
        LabelKind(label.kind),
        label.name,
        None if takers is None else frozenset(names[pk] for pk in takers if pk in names),
        None
        if pairs is None
        else frozenset((names[a], names[b]) for a, b in pairs if a in names and b in names),
        label.is_default,
    )
