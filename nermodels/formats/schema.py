"""A project's labels with their rules, as a file such as brat's `annotation.conf` gives them."""

from collections.abc import Sequence
from typing import NamedTuple

from nermodels.layers import LabelKind


class SchemaLabel(NamedTuple):
    kind: LabelKind
    #: As markup has it: `status=absent` for an attribute's value, `layer:codes` for a switch.
    name: str
    #: For an attribute's value: the span labels that may have it. None is all.
    applies_to: frozenset[str] | None = None
    #: For a relation: the span labels of its head and tail. None is all.
    pairs: frozenset[tuple[str, str]] | None = None
    is_default: bool = False


#: In the order in which they are shown.
Schema = Sequence[SchemaLabel]
