"""Three small projects to try. A language model wrote and labelled their sentences.

They describe no real patient and are no medical advice.
"""

from importlib.resources import as_file, files
from itertools import groupby

from django.db import transaction

from annotator.coding.storing import store_terminology
from annotator.labelling.authors import imported_author
from annotator.labelling.changesets import building
from annotator.labelling.intake import Intake, NewAnnotation, NewDocument, NewSentence
from annotator.learning.models import Plan
from annotator.projects.actions import create_project
from annotator.projects.label_set import LabelSet
from annotator.projects.models import Project
from nermodels.formats import read_records
from nermodels.layers import Layer
from nermodels.records import Record
from nermodels.terminology.reading import read_terminology

NAMES = {
    "medical-qa": "Demo 演示 · 医疗问答",
    "tcm": "Demo 演示 · 中医医案",
    "clinical": "Demo 演示 · 临床病历",
}
NOTICE = (
    "演示数据由语言模型撰写并标注，不涉及真实患者，也不构成医疗建议。\n"
    "A language model wrote and labelled this demo. It is about no real patient, "
    "and is no medical advice.\n\n"
)
SOURCE = "model-written"
TERMINOLOGY = "icd-10-sample.csv"


def create_demo() -> None:
    """Add each demo project that is not there, under its own name or another."""
    for template, name in NAMES.items():
        made = Project.objects.filter(changeset__details__demo=template)
        if not made.exists() and not Project.objects.filter(name=name).exists():
            _create(template, name)


@transaction.atomic
def _create(template: str, name: str) -> None:
    project = create_project(name, template=template)
    project.guidelines = NOTICE + project.guidelines
    project.save(update_fields=["guidelines"])
    # Few enough for a newcomer to see the main model trained, and then trained again.
    Plan.objects.create(project=project, new_sentences=30)
    labels = LabelSet(project)
    if Layer.CODES in labels.layers:
        with as_file(files(__package__) / TERMINOLOGY) as path:
            store_terminology(project, TERMINOLOGY, read_terminology(path).concepts)

    def sentence(answers: list[Record]) -> NewSentence:
        """A sentence with one answer is accepted. One with two is there to be reviewed."""
        annotations = [
            NewAnnotation(
                imported_author(project, each.annotator or "").pk,
                labels.stored(each.markup),
                is_trusted=len(answers) == 1,
            )
            for each in answers
            if each.markup is not None
        ]
        role = answers[0].meta.get("role", "")
        return NewSentence(answers[0].text, role=role, annotations=annotations)

    documents = []
    with as_file(files(__package__) / f"{template}.jsonl") as path:
        for title, records in groupby(read_records(path), lambda record: record.meta["document"]):
            sentences = [sentence(list(same)) for _, same in groupby(records, lambda r: r.text)]
            next_offsets = dict[str, int]()
            for each in sentences:
                each.offset = next_offsets.get(each.role, 0)
                next_offsets[each.role] = each.offset + len(each.text)
            documents.append(NewDocument(sentences, name=title, source=SOURCE))
    with building(project, "demo", f"{template}.jsonl") as changeset:
        changeset.details = {"demo": template}
        Intake(changeset).add_documents(documents)
