"""Two small projects to try. A language model wrote and labelled their sentences.

They describe no real patient and are no medical advice.
"""

from importlib.resources import as_file, files
from itertools import groupby

from django.db import transaction

from annotator.labelling.authors import imported_author
from annotator.labelling.changesets import building
from annotator.labelling.intake import Intake, NewAnnotation, NewDocument, NewSentence
from annotator.learning.models import Plan
from annotator.projects.actions import create_project
from annotator.projects.label_set import LabelSet
from annotator.projects.models import Project
from nermodels.formats import read_records
from nermodels.records import Record

NAMES = {"medical-qa": "Demo 演示 · 医疗问答", "tcm": "Demo 演示 · 中医医案"}
NOTICE = (
    "演示数据由语言模型撰写并标注，不涉及真实患者，也不构成医疗建议。\n"
    "A language model wrote and labelled this demo. It is about no real patient, "
    "and is no medical advice.\n\n"
)
SOURCE = "model-written"
AUTHOR = "model-labelled"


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
    labels, author = LabelSet(project), imported_author(project, AUTHOR)

    def sentence(record: Record) -> NewSentence:
        markup = record.markup
        annotations = [] if markup is None else [NewAnnotation(author.pk, labels.stored(markup))]
        return NewSentence(record.text, role=record.meta.get("role", ""), annotations=annotations)

    documents = []
    with as_file(files(__package__) / f"{template}.jsonl") as path:
        for title, records in groupby(read_records(path), lambda record: record.meta["document"]):
            sentences, next_offsets = list(map(sentence, records)), dict[str, int]()
            for each in sentences:
                each.offset = next_offsets.get(each.role, 0)
                next_offsets[each.role] = each.offset + len(each.text)
            documents.append(NewDocument(sentences, name=title, source=SOURCE))
    with building(project, "demo", f"{template}.jsonl") as changeset:
        changeset.details = {"demo": template}
        Intake(changeset).add_documents(documents)
