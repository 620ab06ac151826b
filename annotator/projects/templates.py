"""Starting points for a project: the label sets of the two papers, and one with every layer."""

from collections.abc import Collection
from typing import Any, NamedTuple

from annotator.projects.attributes import attribute_labels
from nermodels.layers import LAYER_OF_KIND, SWITCH_NAMES, LabelKind, Layer
from nermodels.messages import Message


class Template(NamedTuple):
    id: str
    name: Message
    guidelines: str
    #: Those of spans.
    labels: tuple[dict[str, Any], ...]
    #: Those of other kinds. Their `applies_to` and `pairs` give span labels by name.
    layer_labels: tuple[dict[str, Any], ...] = ()

    @property
    def layers(self) -> list[Layer]:
        return list(dict.fromkeys(LAYER_OF_KIND[label["kind"]] for label in self.layer_labels))


def _label(name: str, key: str, en: str, zh: str, definition: str, examples: str) -> dict[str, Any]:
    fields = {"name": name, "key": key, "name_en": en, "name_zh": zh, "definition": definition}
    return {**fields, "examples": examples.split()}


_RULES = (
    "标注最长的完整名称，不嵌套，不含标点。被否定的实体（如“无发热”中的“发热”）同样标注。\n"
    "Mark the longest complete name, with no nesting and no punctuation. "
    "A negated entity, such as 发热 in 无发热, is marked too."
)

# fmt: off
_MEDICAL_QA = (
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
)
_TCM = (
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
)
_ASSERTIONS = (
    _label("present", "p", "Present", "存在",
           "患者现在有。\nThe patient has it now.", "咳嗽三天"),
    _label("absent", "a", "Absent", "否定",
           "被否认或排除。\nDenied, or ruled out.", "无发热 否认高血压"),
    _label("possible", "m", "Possible", "可能",
           "怀疑或尚待排除。\nSuspected, or still to be ruled out.", "考虑肺炎 不除外肺结核"),
    _label("history", "h", "History", "既往",
           "患者过去有过。\nThe patient had it in the past.", "既往有胃溃疡"),
    _label("other_person", "o", "Other person", "他人",
           "说的是亲属或其他人。\nSaid of a relative, or of someone else.", "母亲患糖尿病"),
)
_BODY_PART = _label("body_part", "b", "Body part", "身体部位",
                    "器官、组织或部位，病名和症状之中的也标。\n"
                    "An organ, tissue or region, also inside the name of a disease or symptom.",
                    "胃 右下腹 甲状腺")
_RELATIONS = {
    "treatment": _label("treats", "", "Treats", "治疗",
                           "从疗法指向它所针对的疾病或症状。\n"
                           "From a treatment to the disease or symptom that it is for.",
                           "布洛芬→头痛"),
    "examination": _label("reveals", "", "Reveals", "提示",
                             "从检查指向它所发现或排除的疾病或症状。\n"
                             "From an examination to what it finds or rules out.",
                             "胸部CT→肺炎"),
}
_SECTIONS = (
    _label("complaint", "c", "Complaint", "主诉与现病史",
           "本次的不适及其经过。\nThe present trouble, and its course.", ""),
    _label("background", "g", "Background", "既往与家族史",
           "过去的疾病，或亲属的疾病。\nEarlier illness, or that of relatives.", ""),
    _label("findings", "f", "Findings", "检查所见",
           "查体、化验或影像的结果。\nWhat an examination, test or scan showed.", ""),
    _label("diagnosis", "i", "Diagnosis", "诊断",
           "医生的判断。\nThe doctor's conclusion.", ""),
    _label("plan", "l", "Plan", "诊疗计划",
           "已给予或拟进行的治疗和检查。\nTreatment and tests, given or planned.", ""),
)
# fmt: on


def assertion(applies_to: Any, taken_keys: Collection[str] = ()) -> dict[str, Any]:
    """The ready-made attribute, as `attribute_labels` takes it."""
    values = [
        {**value, "is_default": value["name"] == "present"}
        | ({"key": ""} if value["key"] in taken_keys else {})
        for value in _ASSERTIONS
    ]
    names = {"name": "assertion", "name_en": "Assertion", "name_zh": "断言"}
    return {**names, "applies_to": applies_to, "values": values}


_FINDINGS = ["disease", "symptom"]
_CLINICAL = Template(
    "clinical",
    Message("Clinical records", "临床病历"),
    "标注最长的完整名称，不含标点。病名和症状之中的身体部位另标一层，如“胃溃疡”中的“胃”。"
    "被否定的实体同样标注，并选择断言。疾病和症状须给出编码。每句选一个类别。\n"
    "Mark the longest complete name, with no punctuation. Mark a body part inside a disease or "
    "symptom too, such as 胃 in 胃溃疡. A negated entity is marked, and given its assertion. "
    "Give each disease and symptom a code, and each sentence one category.",
    tuple(_BODY_PART if label["name"] == "body_part" else label for label in _MEDICAL_QA),
    (
        {"kind": LabelKind.NESTING, "name": SWITCH_NAMES[LabelKind.NESTING]},
        *attribute_labels(**assertion(_FINDINGS)),
        {"kind": LabelKind.CODES, "name": SWITCH_NAMES[LabelKind.CODES], "applies_to": _FINDINGS},
        *(
            {**label, "kind": LabelKind.RELATION, "pairs": [[head, tail] for tail in _FINDINGS]}
            for head, label in _RELATIONS.items()
        ),
        *({**label, "kind": LabelKind.CATEGORY} for label in _SECTIONS),
    ),
)

TEMPLATES = {
    template.id: template
    for template in [
        Template("medical-qa", Message("Medical Q&A", "医疗问答"), _RULES, _MEDICAL_QA),
        Template("tcm", Message("Traditional Chinese medicine", "中医药"), _RULES, _TCM),
        _CLINICAL,
    ]
}
