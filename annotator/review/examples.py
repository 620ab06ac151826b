"""Decided sentences as lines of the guidelines."""

import re
from collections.abc import Sequence

from django.db import transaction

from annotator.accounts.models import User
from annotator.corpus.models import Sentence
from annotator.labelling.models import Decision
from annotator.projects.actions import change_project
from annotator.projects.label_set import LabelSet
from annotator.projects.models import Guidelines, Project
from nermodels.messages import Message, UserError

LONGEST = 500


def _opening(text: str) -> str:
    return f"▸ {' '.join(text.split())} → "


def is_example(project: Project, text: str) -> bool:
    return _opening(text) in project.guidelines


@transaction.atomic
def add_example(project: Project, decision: Decision, language: str) -> None:
    """A sentence has one line, so this replaces an earlier decision's."""
    sentence, note = Sentence.objects.get(pk=decision.sentence_id), decision.comment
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
    Decision.objects.filter(pk=decision.pk).update(example=line)
    _set_line(project, sentence.text, line, by=decision.author.user)


def take_back_example(undone: Decision, *, by: User | None) -> None:
    """Its line goes, or gives way to an earlier decision's, unless someone has rewritten it."""
    project, text = undone.project, undone.sentence.text
    if undone.example in project.guidelines.splitlines():
        standing = Decision.objects.by_reviewers(project).filter(sentence__text=text)
        other = standing.exclude(example="").order_by("pk").last()
        _set_line(project, text, other.example if other else "", by=by)


def _set_line(project: Project, text: str, line: str, *, by: User | None) -> None:
    others = re.sub(r"\n{3,}(?=▸ )", "\n\n", _without(project.guidelines, [text]))
    change_project(project, {"guidelines": f"{others.rstrip()}\n\n{line}".strip()}, by=by)


def remove_examples(project: Project, texts: Sequence[str]) -> None:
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
