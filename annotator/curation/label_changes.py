"""Renaming, merging and deleting labels, and taking that back.

A change alters only the labels' rows. `relabelling` then brings the sentences up to date.
"""

from typing import Any

from django.db import transaction
from django.utils import timezone

from annotator.accounts.audit import audit
from annotator.accounts.models import User
from annotator.api.errors import Conflict
from annotator.corpus.clock import tick
from annotator.curation.models import LabelChange
from annotator.projects.attributes import NAMES
from annotator.projects.labels import (
    change_label,
    raise_labels_version,
    restore_label,
    retire_label,
)
from annotator.projects.models import Label, Project
from nermodels.messages import Message, UserError

Kind = LabelChange.Kind


@transaction.atomic
def rename_label(label: Label, names: dict[str, str], *, by: User | None) -> LabelChange:
    _lock_active(label)
    before = {field: getattr(label, field) for field in NAMES}
    # A shown name that merely repeated the name in files follows it.
    following = {field: "" for field, value in before.items() if value == label.name}
    change_label(label, following | {"name": label.name} | names)
    changed = [field for field in before if getattr(label, field) != before[field]]
    if not changed:
        raise UserError("The label has these names already.", "标签的名称没有变化。")
    old = " / ".join(dict.fromkeys(before[field] for field in changed))
    new = " / ".join(dict.fromkeys(getattr(label, field) for field in changed))
    summary = Message(f"Renamed the label {old} to {new}", f"将标签“{old}”重命名为“{new}”")
    after = {field: getattr(label, field) for field in changed}
    before = {field: before[field] for field in changed}
    return _record(Kind.RENAME, label, summary, by, before=before, after=after)


@transaction.atomic
def merge_label(label: Label, into: Label, *, by: User | None) -> LabelChange:
    if label == into:
        raise UserError("A label cannot be merged into itself.", "标签不能合并到自身。")
    retire_label(label, _lock_active(label, into), into=into)
    summary = Message(
        f"Merged the label {label.name} into {into.name}",
        f"将标签“{label.name}”合并到“{into.name}”",
    )
    return _record(Kind.MERGE, label, summary, by, into=into, unsettled=True)


@transaction.atomic
def delete_label(label: Label, *, by: User | None) -> LabelChange:
    retire_label(label, _lock_active(label))
    summary = Message(f"Deleted the label {label.name}", f"删除了标签“{label.name}”")
    return _record(Kind.DELETE, label, summary, by, unsettled=True)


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
        restore_label(Label.objects.get(pk=change.label_id), version)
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
    later = LabelChange.objects.filter(kind=Kind.RENAME, label=label, undone_at=None)
    for each in later.filter(pk__gt=change.pk).order_by("pk"):
        each.before |= {field: names.pop(field) for field in each.before.keys() & names.keys()}
        each.save(update_fields=["before"])
    now = {field: getattr(label, field) for field in names}
    untouched = [field for field in names if change.after.get(field, now[field]) == now[field]]
    change_label(label, {field: names[field] for field in untouched})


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
