"""Decided sentences as lines of the guidelines."""

from collections.abc import Sequence
from typing import Any

from django.db import transaction

from annotator.corpus.models import Sentence
from annotator.projects.actions import change_project
from annotator.projects.labels import LabelSet
from annotator.projects.models import Guidelines, Project
from nermodels.messages import Message, UserError

LONGEST = 500


def _opening(text: str) -> str:
    return f"▸ {' '.join(text.split())} → "


def is_example(project: Project, text: str) -> bool:
    return _opening(text) in project.guidelines


@transaction.atomic
def add_example(project: Project, sentence: Sentence, note: str, language: str) -> None:
    if sentence.spans is None or sentence.is_check or len(sentence.text) > LONGEST:
        raise UserError(
            f"An example must be accepted, no known answer, and at most {LONGEST} characters long.",
            f"示例须是已采纳的句子，不能是已知答案句，且不超过 {LONGEST} 个字符。",
        )
    labels = LabelSet(project)
    names = {a.pk: Message(a.name_en, a.name_zh).in_language(language) for a in labels.active}
    spans = labels.resolve(sentence.spans)
    marks = [f"{sentence.text[start:end]} [{names[label]}]" for start, end, label in spans]
    answer = " · ".join(marks) or Message("no entity", "无实体").in_language(language)
    line = _opening(sentence.text) + " ".join(" — ".join(filter(None, [answer, note])).split())
    project.lock_and_refresh()
    others = _without(project.guidelines, [sentence.text])
    change_project(project, {"guidelines": f"{others.rstrip()}\n\n{line}".lstrip()})


def remove_examples(project: Project, texts: Sequence[str], **_: Any) -> None:
    """Take purged sentences out of every version of the guidelines."""
    project.refresh_from_db(fields=["guidelines"])
    Project.objects.filter(pk=project.pk).update(guidelines=_without(project.guidelines, texts))
    for version in Guidelines.objects.filter(project=project):
        version.text = _without(version.text, texts)
        version.save(update_fields=["text"])


def _without(guidelines: str, texts: Sequence[str]) -> str:
    openings = tuple(map(_opening, texts))
    lines = guidelines.splitlines(keepends=True)
    return "".join(line for line in lines if not line.startswith(openings))
