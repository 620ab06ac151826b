"""A project's labels: adding, changing, retiring and restoring them."""

import colorsys
from collections.abc import Collection, Sequence
from typing import Any

from django.db import transaction

from annotator.projects.models import Absence, Label, Project
from nermodels.layers import SWITCH_NAMES, LabelKind, attribute_of
from nermodels.messages import UserError

#: Every letter but `q` and `y`, with which the editor removes a span and confirms a suggestion.
KEYS = "abcdefghijklmnoprstuvwxz"
#: The keys for each kind of label. Capitals, typed with Shift, serve once letters run out.
KEYS_OF_KIND: dict[str, str] = {
    LabelKind.SPAN: KEYS,
    LabelKind.ATTRIBUTE: KEYS + KEYS.upper(),
    LabelKind.CATEGORY: KEYS + KEYS.upper(),
}
COLOURS = (
    "#2f6fb5", "#c77700", "#2e8b57", "#8e4fb3", "#0f8f9b", "#c2457e",
    "#7a7a1f", "#8a5a3b", "#5560d6", "#5f7482", "#5a9e1a", "#a33d3d",
)  # fmt: skip
#: Of each kind.
MAX_LABELS = 200
#: The fields for a label's name in files, and for the names that the pages show in each language.
NAMES = ("name", "name_en", "name_zh")


def active_labels(project: Project) -> list[Label]:
    """Those of every kind."""
    return list(project.all_labels.filter(state=Label.State.ACTIVE).order_by("id"))


@transaction.atomic
def add_labels(project: Project, wanted: Sequence[dict[str, Any]]) -> list[Label]:
    """Add labels as one new version of the set. Only `name` is needed; the rest is filled in."""
    if not wanted:
        return []
    raise_labels_version(project)
    labels = active_labels(project)
    asked_keys = {fields.get("key") for fields in wanted}
    for fields in wanted:
        name, kind = fields["name"], fields.get("kind", LabelKind.SPAN)
        defaults = {
            "name_en": name,
            "name_zh": name,
            "key": free_key(name, asked_keys | {label.key for label in labels}, kind),
            "colour": _free_colour([label for label in labels if label.kind == kind]),
        }
        given = {field: value for field, value in fields.items() if value}
        label = Label(project=project, since_version=project.labels_version, **defaults | given)
        _check(label, labels, NAMES)
        _save(label, labels)
        labels.append(label)
    return labels[-len(wanted) :]


@transaction.atomic
def change_label(label: Label, changes: dict[str, Any]) -> None:
    if label.pk:  # `save` writes every field, so a stale instance would undo others' changes
        label.project.lock_and_refresh()
        label.refresh_from_db()
    differing = {field for field, value in changes.items() if getattr(label, field) != value}
    for field, value in changes.items():
        setattr(label, field, value)
    label.name_en, label.name_zh = label.name_en or label.name, label.name_zh or label.name
    others = active_labels(label.project) if label.is_active else []
    others = [other for other in others if other != label]
    _check(label, others, differing | {"name"})
    _save(label, others)


def _save(label: Label, others: Sequence[Label]) -> None:
    """Save a label. If it is its attribute's default, no other value is."""
    label.save()
    if label.is_default:
        attribute = label.kind, attribute_of(label.name)
        rivals = [
            other.pk for other in others if (other.kind, attribute_of(other.name)) == attribute
        ]
        Label.objects.filter(pk__in=rivals).update(is_default=False)


def raise_labels_version(project: Project) -> int:
    """Lock the project's row, and make open editors fetch its labels again."""
    project.lock_and_refresh()
    project.labels_version += 1
    project.save(update_fields=["labels_version"])
    return project.labels_version


def retire_label(label: Label, version: int, *, into: Label | None = None) -> None:
    """From `version` on, count the label's spans as `into`'s or, without `into`, as never drawn."""
    label.state, label.merged_into = Label.State.RETIRED, into
    label.absences = [*(label.absences or ()), Absence(version, None, label.merged_into_id)]
    label.save(update_fields=["state", "merged_into", "absences"])


def restore_label(label: Label, version: int) -> None:
    """Bring a retired label back from `version` on, with no key if another label has taken it."""
    others = active_labels(label.project)
    if any(other.key == label.key for other in others):
        label.key = ""
    _check(label, others, NAMES)
    if label.absences:
        label.absences[-1].back_in_version = version
    label.state, label.merged_into = Label.State.ACTIVE, None
    _save(label, others)


def free_key(name: str, taken: Collection[str | None], kind: str = LabelKind.SPAN) -> str:
    """A letter of the name if one is free, or else any other."""
    keys = KEYS_OF_KIND.get(kind, "")
    own = name.rpartition("=")[2] if kind == LabelKind.ATTRIBUTE else name
    return next((key for key in own.lower() + keys if key in keys and key not in taken), "")


def _free_colour(labels: Sequence[Label]) -> str:
    used = {label.colour for label in labels}
    if free := [colour for colour in COLOURS if colour not in used]:
        return free[0]
    golden_turn = len(labels) * 0.618 % 1
    return "#" + bytes(round(c * 255) for c in colorsys.hls_to_rgb(golden_turn, 0.4, 0.6)).hex()


def _check(label: Label, others: Sequence[Label], changed: Collection[str]) -> None:
    name, key = label.name, label.key
    same_kind = [other for other in others if other.kind == label.kind]
    if len(same_kind) >= MAX_LABELS:
        raise UserError(
            f"A project has at most {MAX_LABELS} labels.", f"每个项目最多 {MAX_LABELS} 个标签。"
        )
    if name != SWITCH_NAMES.get(LabelKind(label.kind), name):
        raise UserError("A layer cannot be renamed.", "标注层不能重命名。")
    if not name.isprintable() or not 0 < len(name) <= 100:
        raise UserError(
            f"A label's name is 1 to 100 characters on one line, unlike {name[:100]!r}.",
            f"标签名须为单行的 1 至 100 个字符：{name[:100]!r}。",
        )
    for field in NAMES:
        shown = getattr(label, field)
        if field in changed and any(getattr(other, field) == shown for other in same_kind):
            raise UserError(
                f"There is already a label named {shown}.", f"已有名为“{shown}”的标签。"
            )
    if key not in KEYS_OF_KIND.get(label.kind, ""):
        raise UserError(
            "A label's key is a lower-case letter other than q and y. That of an attribute's value "
            "or a category may be a capital, and a relation has none.",
            "快捷键须为 q、y 以外的小写字母。属性值和类别也可用大写字母，关系没有快捷键。",
        )
    if key and any(other.key == key for other in others):
        raise UserError(f"Another label has the key {key}.", f"快捷键 {key} 已被其他标签使用。")
