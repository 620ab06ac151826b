"""What messages and data cards call the layers and the kinds of label."""

from nermodels.layers import LabelKind, Layer
from nermodels.messages import Message

LAYER_NAMES = {
    Layer.NESTING: Message("nested spans", "嵌套"),
    Layer.ATTRIBUTES: Message("attributes", "属性"),
    Layer.CODES: Message("codes", "编码"),
    Layer.RELATIONS: Message("relations", "关系"),
    Layer.CATEGORIES: Message("categories", "类别"),
}
KIND_NAMES = {
    LabelKind.SPAN: Message("label", "标签"),
    LabelKind.ATTRIBUTE: Message("attribute", "属性"),
    LabelKind.RELATION: Message("relation", "关系"),
    LabelKind.CATEGORY: Message("category", "类别"),
}
