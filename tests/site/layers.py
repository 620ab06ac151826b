"""A schema and a sentence that use every layer."""

from annotator.projects.label_set import LabelSet
from annotator.projects.labels import add_labels
from nermodels.markup import Markup, Relation
from nermodels.spans import Span

TEXT = "无头痛，服布洛芬"
HEAD = Span(1, 2, "body_part")
HEADACHE = Span(1, 3, "symptom", frozenset({"status=absent"}), frozenset({"R51"}))
DRUG = Span(5, 8, "treatment")
FULL = Markup([HEAD, HEADACHE, DRUG], [Relation(2, 1, "treats")], frozenset({"therapy"}))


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
