"""A project's labels: adding, changing, retiring and restoring them."""

import colorsys
from collections.abc import Collection, Sequence
from copy import copy
from typing import Any

from django.db import transaction

from annotator.projects import attributes, scopes
from annotator.projects.attributes import NAMES
from annotator.projects.label_set import LabelSet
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
_SHOWN_SWITCH_NAMES = {
    LabelKind.NESTING: {"name_en": "Nesting", "name_zh": "嵌套"},
    LabelKind.CODES: {"name_en": "Codes", "name_zh": "编码"},
}


def active_labels(project: Project) -> list[Label]:
    """Those of every kind."""
    return list(project.all_labels.filter(state=Label.State.ACTIVE).order_by("id"))


@transaction.atomic
def add_labels(project: Project, wanted: Sequence[dict[str, Any]]) -> list[Label]:
    """Add labels as one new version of the set. Only `name` is needed; the rest is filled in.

    `applies_to` and `pairs` give span labels by id or by name, those earlier in `wanted` included.
    """
    if not wanted:
        return []
    raise_labels_version(project)
    every = list(project.all_labels.order_by("id"))
    asked_keys = {fields.get("key") for fields in wanted}
    for fields in wanted:
        name, kind = fields["name"], fields.get("kind", LabelKind.SPAN)
        active = [label for label in every if label.is_active]
        defaults = {
            **_SHOWN_SWITCH_NAMES.get(kind, {}),
            "key": free_key(name, asked_keys | {label.key for label in active}, kind),
            "colour": _free_colour([label for label in active if label.kind == kind]),
        }
        given = {field: value for field, value in fields.items() if value}
        given |= scopes.scope_with_ids(given, every)
        label = Label(project=project, since_version=project.labels_version, **defaults | given)
        like = next(iter(attributes.other_values(label, active)), None)
        if like and "applies_to" not in fields:
            label.applies_to = like.applies_to
        attributes.complete_names(label, like)
        _check(label, active, NAMES)
        _save(label, every)
        every.append(label)
    return every[-len(wanted) :]


@transaction.atomic
def add_attribute(project: Project, **fields: Any) -> list[Label]:
    """Add a flag, or a choice with all of its values: see `attribute_labels`."""
    project.lock_and_refresh()
    attributes.check_attribute_is_new(Label(name=fields["name"]), active_labels(project))
    return add_labels(project, attributes.attribute_labels(**fields))


@transaction.atomic
def change_label(label: Label, changes: dict[str, Any]) -> None:
    """A change to an attribute's own name, or to what it applies to, reaches all of its values."""
    project = label.project
    if label.pk:  # `save` writes every field, so a stale instance would undo others' changes
        project.lock_and_refresh()
        label.refresh_from_db()
    was, others = copy(label), list(project.all_labels.exclude(pk=label.pk))
    active = [other for other in others if other.is_active and label.is_active]
    for field, value in (changes | scopes.scope_with_ids(changes, others)).items():
        setattr(label, field, value)
    if changes.keys() & scopes.SCOPE_FIELDS:
        scopes.keep_retired(label, was, LabelSet(project))
    attributes.complete_names(label, was)
    differing = {field for field in changes if getattr(label, field) != getattr(was, field)}
    attributes.check_renaming(was, label, [other for other in others if other.is_active])
    _check(label, active, differing | {"name"})
    if differing & {*scopes.SCOPE_FIELDS, "is_default"}:
        raise_labels_version(project)
    if differing & scopes.SCOPE_FIELDS:
        scopes.record_scope(label, was, project.labels_version)
    # Retired values follow too, so that they rejoin their attribute if they are restored.
    for value in attributes.other_values(was, others) if differing else ():
        if "applies_to" in differing:
            scopes.record_scope(value, value, project.labels_version)
            value.applies_to = label.applies_to
        for field in differing.intersection(NAMES):
            own = attributes.name_parts(value)[field]
            setattr(value, field, f"{attribute_of(getattr(label, field))}={own}")
        _check_lengths(value)
        value.save()
    _save(label, others)


def _save(label: Label, others: Sequence[Label]) -> None:
    """Save a label. If it is its attribute's default, no other value is."""
    label.save()
    if label.is_default:
        rivals = [other.pk for other in attributes.other_values(label, others)]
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
        switch = SWITCH_NAMES[LabelKind(label.kind)]
        raise UserError(f"This layer is always named {switch}.", f"此标注层的名称固定为 {switch}。")
    if label.kind in SWITCH_NAMES and same_kind:
        raise UserError("This layer is on already.", "此标注层已启用。")
    _check_lengths(label)
    attributes.check_attribute_names(label, same_kind)
    scopes.check_fields_fit_kind(label)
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


def _check_lengths(label: Label) -> None:
    for name in (getattr(label, field) for field in NAMES):
        if not 0 < len(name) <= 100 or (name == label.name and not name.isprintable()):
            raise UserError(
                f"A label's name is 1 to 100 characters on one line, unlike {name[:100]!r}.",
                f"标签名须为单行的 1 至 100 个字符：{name[:100]!r}。",
            )
