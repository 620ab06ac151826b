"""What previews and data cards count as one mark of a layer."""

from nermodels.layers import SWITCH_NAMES, LabelKind, Layer
from nermodels.markup import Markup
from nermodels.spans import flatten


def layer_marks(markup: Markup) -> dict[LabelKind, list[str]]:
    """The label of each mark. A switch is that of a code, or of a span that flattening drops."""
    spans = markup.spans
    nested = len(spans) - len(flatten(spans)) if Layer.NESTING in markup.layers() else 0
    return {
        LabelKind.NESTING: [SWITCH_NAMES[LabelKind.NESTING]] * nested,
        LabelKind.CODES: [SWITCH_NAMES[LabelKind.CODES] for span in spans for _ in span.codes],
        LabelKind.ATTRIBUTE: [value for span in spans for value in sorted(span.attributes)],
        LabelKind.RELATION: [relation.label for relation in markup.relations],
        LabelKind.CATEGORY: sorted(markup.categories),
    }
