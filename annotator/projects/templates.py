"""The label sets of the two papers, as starting points for a project."""

from typing import Any, NamedTuple

from nermodels.messages import Message


class Template(NamedTuple):
    id: str
    name: Message
    guidelines: str
    labels: list[dict[str, Any]]


def _label(name: str, key: str, en: str, zh: str, definition: str, examples: str) -> dict[str, Any]:
    fields = {"name": name, "key": key, "name_en": en, "name_zh": zh, "definition": definition}
    return {**fields, "examples": examples.split()}


_RULES = (
    "标注最长的完整名称，不嵌套，不含标点。被否定的实体（如“无发热”中的“发热”）同样标注。\n"
    "Mark the longest complete name, with no nesting and no punctuation. "
    "A negated entity, such as 发热 in 无发热, is marked too."
)

# fmt: off
_MEDICAL_QA = [
    _label("disease", "d", "Disease", "疾病",
           "可作为诊断的病名。\nThe name of a condition that can be diagnosed.",
           "高血压 慢性胃炎 2型糖尿病"),
    _label("symptom", "s", "Symptom", "症状",
           "患者的不适或可观察到的异常。\nWhat a patient feels, or what can be seen to be wrong.",
           "头痛 咳嗽 恶心"),
    _label("body_part", "b", "Body part", "身体部位",
           "不属于病名或症状的器官、组织或部位。\n"
           "An organ, tissue or region, outside the name of a disease or symptom.",
           "左膝 胃 甲状腺"),
    _label("treatment", "t", "Treatment", "治疗",
           "药物、手术或其他疗法。\nA drug, operation or other therapy.",
           "阿莫西林 针灸 阑尾切除术"),
    _label("examination", "e", "Examination", "检查",
           "化验、影像或体格检查。\nA laboratory test, scan or physical examination.",
           "血常规 胃镜 头颅CT"),
]
_TCM = [
    _label("manifestation", "c", "Clinical manifestation", "临床表现",
           "症状与体征，包括舌象和脉象。\nSymptoms and signs, those of tongue and pulse included.",
           "口干 舌红 脉弦细"),
    _label("syndrome", "s", "Syndrome", "证候",
           "辨证所得的证型。\nThe pattern that differentiation arrives at.",
           "肝郁脾虚 气滞血瘀 肾阳虚"),
    _label("disease", "d", "Disease", "疾病",
           "中医或西医病名。\nA disease's name in Chinese or Western medicine.",
           "消渴 胸痹 慢性胃炎"),
    _label("treatment_law", "t", "Treatment law", "治法",
           "治疗的原则或方法。\nThe principle or method of treatment.",
           "疏肝理气 活血化瘀 健脾益气"),
    _label("herb", "h", "Herb", "中药",
           "单味中药，不含方剂名。\nA single medicine, not the name of a prescription.",
           "黄芪 当归 炙甘草"),
]
# fmt: on

TEMPLATES = {
    template.id: template
    for template in [
        Template("medical-qa", Message("Medical Q&A", "医疗问答"), _RULES, _MEDICAL_QA),
        Template("tcm", Message("Traditional Chinese medicine", "中医药"), _RULES, _TCM),
    ]
}
