"""Renaming, merging and deleting labels, and taking that back.

Each alters only the labels' own rows. `relabelling` then brings the sentences up to date.
"""

from typing import Any

from django.db import transaction
from django.db.models import F, Q
from django.utils import timezone

from annotator.accounts.audit import audit
from annotator.accounts.models import User
from annotator.api.errors import Conflict
from annotator.corpus.clock import tick
from annotator.curation.models import LabelChange
from annotator.projects.labels import active_labels, change_label
from annotator.projects.models import Label, Project
from nermodels.messages import Message, UserError

Kind = LabelChange.Kind


@transaction.atomic
def rename_label(label: Label, names: dict[str, str], *, by: User | None) -> LabelChange:
    _begin(label)
    before = {field: getattr(label, field) for field in ("name", "name_en", "name_zh")}
    # A shown name that merely repeated the name in files follows it.
    following = {field: "" for field, value in before.items() if value == label.name}
    change_label(label, following | {"name": label.name} | names)
    changed = [field for field in before if getattr(label, field) != before[field]]
    if not changed:
        raise UserError("The label has these names already.", "标签的名称没有变化。")
    old = " / ".join(dict.fromkeys(before[field] for field in changed))
    new = " / ".join(dict.fromkeys(getattr(label, field) for field in changed))
    summary = Message(f"Renamed the label {old} to {new}", f"将标签“{old}”重命名为“{new}”")
    return _record(Kind.RENAME, label, summary, by, before=before)


@transaction.atomic
def merge_label(label: Label, into: Label, *, by: User | None) -> LabelChange:
    if label == into:
        raise UserError("A label cannot be merged into itself.", "标签不能合并到自身。")
    _begin(label, into)
    before = {"since_version": into.since_version}
    # The two are one thing now, which people have been marking since the older was added.
    into.since_version = min(into.since_version, label.since_version)
    into.save(update_fields=["since_version"])
    label.retired, label.merged_into = True, into
    label.save(update_fields=["retired", "merged_into"])
    summary = Message(
        f"Merged the label {label.name} into {into.name}",
        f"将标签“{label.name}”合并到“{into.name}”",
    )
    return _record(Kind.MERGE, label, summary, by, into=into, before=before, unsettled=True)


@transaction.atomic
def delete_label(label: Label, *, by: User | None) -> LabelChange:
    _begin(label)
    label.retired = True
    label.save(update_fields=["retired"])
    summary = Message(f"Deleted the label {label.name}", f"删除了标签“{label.name}”")
    return _record(Kind.DELETE, label, summary, by, unsettled=True)


@transaction.atomic
def undo_label_change(change: LabelChange, *, by: User | None) -> None:
    _new_version(change.project)
    change.refresh_from_db()
    if change.undone_at:
        raise Conflict("This has already been undone.", "此操作已被撤销。")
    if later := _later_change(change):
        en, zh = later.summary
        raise Conflict(f"First undo a later change: {en}.", f"请先撤销之后的操作：{zh}。")
    label = change.label
    if change.kind == Kind.RENAME:
        change_label(label, change.before)
    else:
        taken = {other.key for other in active_labels(change.project)}
        key = "" if label.key in taken else label.key
        change_label(label, {"retired": False, "merged_into": None, "key": key})
        if change.into_id:
            Label.objects.filter(pk=change.into_id).update(**change.before)
        change.unsettled = True
    change.undone_at = timezone.now()
    change.save()
    en, zh = change.summary
    audit(by, change.project_id, "undo", f"Undid: {en}", f"撤销：{zh}")


def _later_change(change: LabelChange) -> LabelChange | None:
    """The last change that stands on this one, and so must be undone before it."""
    involved = [pk for pk in (change.label_id, change.into_id) if pk]
    later = LabelChange.objects.filter(
        Q(label__in=involved) | Q(into__in=involved), pk__gt=change.pk, undone_at=None
    )
    if change.kind != Kind.RENAME:
        later = later.exclude(kind=Kind.RENAME)
    return later.order_by("id").last()


def _begin(*labels: Label) -> None:
    _new_version(labels[0].project)
    for label in labels:
        label.refresh_from_db()
        if label.retired:
            raise Conflict(
                f"The label {label.name} has been merged or deleted.",
                f"标签“{label.name}”已被合并或删除。",
            )


def _new_version(project: Project) -> None:
    """Lock the project, and make caches and open editors fetch its labels again."""
    # The project's row comes before its clock, as in every transaction that locks both.
    Project.objects.filter(pk=project.pk).update(labels_version=F("labels_version") + 1)
    tick(project, bulk=True)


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
