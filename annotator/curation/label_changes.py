"""Renaming, merging and deleting labels, and taking that back.

A change alters only the labels' rows. `relabelling` then brings the sentences up to date.
"""

from collections.abc import Iterable
from itertools import product
from typing import Any

from django.db import transaction
from django.utils import timezone

from annotator.accounts.audit import audit
from annotator.accounts.models import User
from annotator.api.errors import Conflict
from annotator.corpus.clock import tick
from annotator.curation.models import LabelChange
from annotator.curation.nesting import refuse_while_spans_nest
from annotator.projects.attributes import (
    NAMES,
    OF_ATTRIBUTE,
    join_names,
    name_parts,
    other_values,
)
from annotator.projects.labels import (
    active_labels,
    change_label,
    raise_labels_version,
    restore_label,
    retire_label,
)
from annotator.projects.models import Label, Project
from nermodels.layers import SWITCH_NAMES, LabelKind, attribute_of
from nermodels.messages import Message, UserError

Kind = LabelChange.Kind


@transaction.atomic
def rename_label(label: Label, names: dict[str, str], *, by: User | None) -> LabelChange:
    """Give a label new names. If they rename its attribute, the other values follow."""
    _lock_active(label)
    before = name_parts(label)
    change_label(label, names)
    # A shown name that merely repeated the name in files follows it.
    after = name_parts(label)
    for prefix, field in product(("", OF_ATTRIBUTE), NAMES):
        if field not in names and before.get(prefix + field, "") == before.get(prefix + "name"):
            after[prefix + field] = after[prefix + "name"]
    change_label(label, join_names(after))
    changed = [part for part in before if after[part] != before[part]]
    if not changed:
        raise UserError("The label has these names already.", "标签的名称没有变化。")
    before, after = ({part: each[part] for part in changed} for each in (before, after))
    old, new = (" / ".join(dict.fromkeys(each.values())) for each in (before, after))
    is_attribute = all(part.startswith(OF_ATTRIBUTE) for part in changed)
    en, zh = ("attribute", "属性") if is_attribute else ("label", "标签")
    summary = Message(f"Renamed the {en} {old} to {new}", f"将{zh}“{old}”重命名为“{new}”")
    return _record(Kind.RENAME, label, summary, by, before=before, after=after)


@transaction.atomic
def merge_label(label: Label, into: Label, *, by: User | None) -> LabelChange:
    if label == into:
        raise UserError("A label cannot be merged into itself.", "标签不能合并到自身。")
    version = _lock_active(label, into)
    if label.kind != into.kind:
        raise UserError(
            "A label can be merged only into another of its kind.", "只能合并同一种类的标签。"
        )
    if label.kind == LabelKind.ATTRIBUTE and not other_values(label, [into]):
        raise UserError(
            "A value can be merged only into another value of the same attribute.",
            "只能合并同一属性下的取值。",
        )
    retire_label(label, version, into=into)
    summary = Message(
        f"Merged the label {label.name} into {into.name}",
        f"将标签“{label.name}”合并到“{into.name}”",
    )
    return _record(Kind.MERGE, label, summary, by, into=into, unsettled=True)


def delete_label(label: Label, *, by: User | None) -> LabelChange:
    """Deleting the switch of nesting or codes turns that layer off."""
    if label.kind == LabelKind.NESTING:
        refuse_while_spans_nest(label.project)  # it reads the corpus, so it must hold no lock
    with transaction.atomic():
        retire_label(label, _lock_active(label))
        summary = Message(f"Deleted the label {label.name}", f"删除了标签“{label.name}”")
        if label.kind in SWITCH_NAMES:
            summary = Message(f"Turned off {label.kind}", f"关闭了{label.name_zh}")
        return _record(Kind.DELETE, label, summary, by, unsettled=True)


@transaction.atomic
def delete_attribute(value: Label, *, by: User | None) -> LabelChange:
    """Delete the attribute that has this value, as one change."""
    version = _lock_active(value)
    if value.kind != LabelKind.ATTRIBUTE:
        raise UserError("This label is no attribute's value.", "此标签不是属性的取值。")
    for each in [value, *other_values(value, active_labels(value.project))]:
        retire_label(each, version)
    name = attribute_of(value.name)
    summary = Message(f"Deleted the attribute {name}", f"删除了属性“{name}”")
    return _record(Kind.DELETE, value, summary, by, unsettled=True)


def retired_together(label: Label, among: Iterable[Label]) -> list[Label]:
    """A label, and the other values that its last deletion took with it."""

    def last_retired_in(each: Label) -> int | None:
        return each.absences[-1].first_version if each.absences else None

    version = last_retired_in(label)
    return [label, *(a for a in other_values(label, among) if last_retired_in(a) == version)]


@transaction.atomic
def undo_label_change(change: LabelChange, *, by: User | None) -> None:
    """Take back one change, whatever came after it."""
    version = _lock_and_raise_version(change.project)
    change.refresh_from_db()
    if change.undone_at:
        raise Conflict("This has already been undone.", "此操作已被撤销。")
    if change.kind == Kind.RENAME:
        _undo_renaming(change)
    else:
        label = Label.objects.get(pk=change.label_id)
        for each in retired_together(label, change.project.all_labels.order_by("pk")):
            restore_label(each, version)
        change.unsettled = True
    change.undone_at = timezone.now()
    change.save()
    en, zh = change.summary
    audit(by, change.project_id, "undo", f"Undid: {en}", f"撤销：{zh}")


def _undo_renaming(change: LabelChange) -> None:
    """Restore the old names, except those that a later renaming changed again.

    That renaming inherits the old name, so that undoing both restores the original in any order.
    """
    names, label = dict(change.before), Label.objects.get(pk=change.label_id)
    attribute = [label, *other_values(label, label.project.all_labels.all())]
    later = LabelChange.objects.filter(kind=Kind.RENAME, label__in=attribute, undone_at=None)
    for each in later.filter(pk__gt=change.pk).order_by("pk"):
        again = [
            part
            for part in each.before.keys() & names.keys()
            if each.label_id == label.pk or part.startswith(OF_ATTRIBUTE)
        ]
        each.before |= {part: names.pop(part) for part in again}
        each.save(update_fields=["before"])
    now = name_parts(label)
    untouched = [part for part in names if change.after.get(part, now[part]) == now[part]]
    change_label(label, join_names(now | {part: names[part] for part in untouched}))


def _lock_active(*labels: Label) -> int:
    """Return the label set's new version, or refuse if one of the labels is no longer active."""
    version = _lock_and_raise_version(labels[0].project)
    for label in labels:
        label.refresh_from_db()
        if not label.is_active:
            raise Conflict(
                f"The label {label.name} has been merged or deleted.",
                f"标签“{label.name}”已被合并或删除。",
            )
    return version


def _lock_and_raise_version(project: Project) -> int:
    """Lock the project, and make caches and open editors fetch its labels again."""
    # The project's row comes before its clock, as in every transaction that locks both.
    version = raise_labels_version(project)
    tick(project, bulk=True)
    return version


def _record(
    kind: str, label: Label, summary: Message, by: User | None, **fields: Any
) -> LabelChange:
    audit(by, label.project_id, f"{kind}-label", *summary)
    return LabelChange.objects.create(
        project_id=label.project_id,
        kind=kind,
        label=label,
        summary=list(summary),
        created_by=by,
        **fields,
    )
