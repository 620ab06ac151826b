"""Whether a save or a decision fits the project's schema."""

from collections.abc import Sequence

from annotator.api.errors import Conflict
from annotator.projects.label_set import LabelSet
from annotator.projects.models import Label, Project
from annotator.terminology.codes import check_codes
from nermodels.facts import Fact, FactKind
from nermodels.layers import ALL_LAYERS, LabelKind, Layer
from nermodels.markup import Markup
from nermodels.messages import Message, UserError
from nermodels.spans import Span

_WANTED_KINDS = {
    FactKind.SPAN: (LabelKind.SPAN, Message("a span", "片段")),
    FactKind.ATTRIBUTE: (LabelKind.ATTRIBUTE, Message("an attribute", "属性")),
    FactKind.RELATION: (LabelKind.RELATION, Message("a relation", "关系")),
    FactKind.CATEGORY: (LabelKind.CATEGORY, Message("a category", "类别")),
}


def check_nothing_unseen(
    start: Markup[int], markup: Markup[int], labels: LabelSet, version: int | None
) -> None:
    """Refuse work that would erase parts of `start` which its author's page could not show.

    `version` is that of the labels which the author saw. A program that names none is taken to
    know only the layers that it sends.
    """
    if not start.layers():
        return
    if version is None:
        unseen = bool(start.layers() - markup.layers() - {Layer.NESTING})
    else:
        lost = labels.used_by(labels.resolve(start)) - labels.used_by(labels.resolve(markup))
        unseen = bool(lost & labels.unknown_ids(version))
    if unseen:
        raise Conflict(
            "This would erase marks of a layer or label that is newer than your page. Nothing was "
            "changed: reload the page. A program must send the current `labels_version`.",
            "这会抹去您的页面打开之后才添加的标注层或标签的标注。未作任何修改，请刷新页面。"
            "程序须发送当前的 `labels_version`。",
        )


def check_markup(
    project: Project,
    text: str,
    markup: Markup[int],
    labels: LabelSet,
    *,
    given: Sequence[Markup[int]],
) -> None:
    """Refuse what the schema does not allow, unless it is in what the person was `given`.

    A file may bring more than the schema allows, and a schema may be narrowed. Neither may force
    someone to change what they did not touch. The markup's labels must be the project's.
    """
    given = [labels.resolve(each) for each in given]
    if Layer.NESTING not in labels.layers.union(*(each.layers() for each in given)):
        markup.validate(text, layers=ALL_LAYERS - {Layer.NESTING})
    facts = markup.facts()
    for fact in facts:
        _check_kind(fact, labels)
    if not markup.layers() - {Layer.NESTING}:
        return
    if Layer.CODES in markup.layers() and not any(
        label.kind == LabelKind.CODES for label in labels.by_id.values()
    ):
        raise UserError("This project does not use codes.", "本项目未启用编码。")
    facts = labels.resolve(markup).facts()
    for fact in facts.difference(*(each.facts() for each in given)):
        _check_fit(fact, text, labels)
        if rival := next((each for each in labels.rival_facts(fact) if each in facts), None):
            raise _exclusive(*(labels.by_id[pk] for pk in sorted(fact.labels() ^ rival.labels())))
    had = {code for each in given for span in each.spans for code in span.codes}
    check_codes(project, {fact.code for fact in facts if fact.code is not None} - had)


def _check_kind(fact: Fact[int], labels: LabelSet) -> None:
    if fact.kind in _WANTED_KINDS:
        kind, what = _WANTED_KINDS[fact.kind]
        label = labels.by_id[fact.label] if fact.label else labels.by_id[min(fact.labels())]
        if label.kind != kind:
            raise UserError(
                f"“{label.name_en}” is not a label for {what.en}.",
                f"“{label.name_zh}”不是{what.zh}的标签。",
            )


def _check_fit(fact: Fact[int], text: str, labels: LabelSet) -> None:
    if not (fact.span and fact.rests_on):
        return
    label = labels.by_id[fact.label] if fact.label else labels.of_kind[LabelKind.CODES][0]
    head = _describe(fact.span, text, labels)
    if fact.tail:
        pairs, tail = labels.pairs(label), _describe(fact.tail, text, labels)
        if pairs is not None and (fact.span.label, fact.tail.label) not in pairs:
            raise UserError(
                f"The relation “{label.name_en}” cannot lead from {head.en} to {tail.en}.",
                f"关系“{label.name_zh}”不能从{head.zh}指向{tail.zh}。",
            )
    elif (takers := labels.applies_to(label)) is not None and fact.span.label not in takers:
        raise UserError(
            f"“{fact.code or label.name_en}” does not apply to {head.en}.",
            f"“{fact.code or label.name_zh}”不适用于{head.zh}。",
        )


def _describe(span: Span[int], text: str, labels: LabelSet) -> Message:
    words, label = text[span.start : span.end][:30], labels.by_id[span.label]
    return Message(f"“{words}” ({label.name_en})", f"“{words}”（{label.name_zh}）")


def _exclusive(a: Label, b: Label) -> UserError:
    return UserError(
        f"Choose “{a.name_en}” or “{b.name_en}”, not both.",
        f"“{a.name_zh}”和“{b.name_zh}”只能选一个。",
    )
