"""A schema and a sentence that use every layer."""

from annotator.coding.storing import store_terminology
from annotator.projects.label_set import LabelSet
from annotator.projects.labels import add_labels
from nermodels.markup import Markup, Relation
from nermodels.spans import Span
from nermodels.terminology.concepts import Concept

TEXT = "无头痛，服布洛芬"
HEAD = Span(1, 2, "body_part")
HEADACHE = Span(1, 3, "symptom", frozenset({"status=absent"}), frozenset({"R51"}))
DRUG = Span(5, 8, "treatment")
FULL = Markup([HEAD, HEADACHE, DRUG], [Relation(2, 1, "treats")], frozenset({"therapy"}))
CONCEPTS = [
    Concept("R51", "头痛", ("头疼",)),
    Concept("R50.9", "发热", ("发烧",)),
    Concept("R50.8", "其他特指的发热"),
    Concept("R05", "咳嗽"),
    Concept("R52", "疼痛"),
    Concept("G43.9", "偏头痛"),
    Concept("G44", "其他头痛综合征"),
    Concept("G44.2", "紧张型头痛"),
    Concept("J18.9", "肺炎"),
    Concept("I10", "高血压"),
    Concept("E11.9", "2型糖尿病"),
]


def add_terminology(project, *more_codes):
    """Give the project `CONCEPTS` and some more codes. A save may add no others."""
    own = {concept.code: concept for concept in CONCEPTS}
    concepts = {code: Concept(code, f"名称 {code}") for code in more_codes} | own
    return store_terminology(project, "icd.csv", list(concepts.values()))


def add_layers(project, *kinds):
    """Give a project of the template "medical-qa" the labels of some kinds, or of all."""
    ids = LabelSet(project).ids
    findings = [ids["disease"], ids["symptom"]]
    value = {"kind": "attribute", "applies_to": findings}
    wanted = [
        {"kind": "nesting", "name": "layer:nesting"},
        {"kind": "codes", "name": "layer:codes", "applies_to": findings},
        {**value, "name": "status=present", "is_default": True},
        {**value, "name": "status=absent"},
        {**value, "name": "status=possible"},
        {**value, "name": "severe"},
        {"kind": "relation", "name": "treats", "pairs": [[ids["treatment"], f] for f in findings]},
        {"kind": "relation", "name": "site", "pairs": [[ids["body_part"], f] for f in findings]},
        {"kind": "category", "name": "therapy"},
        {"kind": "category", "name": "diagnosis"},
    ]
    add_labels(project, [each for each in wanted if not kinds or each["kind"] in kinds])
    if not kinds or "codes" in kinds:
        add_terminology(project)
