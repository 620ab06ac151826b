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
from nermodels.markup import Markup
from nermodels.messages import Message, UserError

MAX_LENGTH = 500


def _line_start(text: str) -> str:
    return f"▸ {' '.join(text.split())} → "


def is_example(project: Project, text: str) -> bool:
    return _line_start(text) in project.guidelines


@transaction.atomic
def add_example(project: Project, decision: Decision, language: str) -> None:
    """Write a decided sentence into the guidelines, in place of an earlier decision's line."""
    sentence, note = Sentence.objects.get(pk=decision.sentence_id), decision.comment
    if sentence.markup is None or sentence.is_check or len(sentence.text) > MAX_LENGTH:
        raise UserError(
            f"An example must be accepted, no known answer, and at most {MAX_LENGTH} "
            "characters long.",
            f"示例须是已采纳的句子，不能是已知答案句，且不超过 {MAX_LENGTH} 个字符。",
        )
    answer = _in_words(sentence.text, sentence.markup, LabelSet(project), language)
    line = _line_start(sentence.text) + " ".join(" — ".join(filter(None, [answer, note])).split())
    Decision.objects.filter(pk=decision.pk).update(example=line)
    _set_line(project, sentence.text, line, by=decision.author.user)


def _in_words(text: str, markup: Markup[int], labels: LabelSet, language: str) -> str:
    """Such as `头痛 [Symptom, status=absent, R51] · 布洛芬 [Drug] · 布洛芬 —treats→ 头痛`."""

    def name(label_id: int) -> str:
        label = labels.by_id[label_id]
        return Message(label.name_en, label.name_zh).in_language(language)

    markup = labels.resolve(markup)
    terms, marks = [text[span.start : span.end] for span in markup.spans], []
    for term, span in zip(terms, markup.spans, strict=True):
        said = [name(span.label), *map(name, sorted(span.attributes)), *sorted(span.codes)]
        marks.append(f"{term} [{', '.join(said)}]")
    marks = marks or [Message("no entity", "无实体").in_language(language)]
    marks += (f"{terms[r.head]} —{name(r.label)}→ {terms[r.tail]}" for r in markup.relations)
    heading = Message("Category: ", "类别：").in_language(language)
    marks += (heading + name(category) for category in sorted(markup.categories))
    return " · ".join(marks)


def take_back_example(undone: Decision, *, by: User | None) -> None:
    """Remove its line, or put an earlier decision's back. A rewritten line stays."""
    project, text = undone.project, undone.sentence.text
    if undone.example in project.guidelines.splitlines():
        live = Decision.objects.by_reviewers(project).filter(sentence__text=text)
        other = live.exclude(example="").order_by("pk").last()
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
    starts = tuple(map(_line_start, texts))
    lines = guidelines.splitlines(keepends=True)
    return "".join(line for line in lines if not line.startswith(starts))
