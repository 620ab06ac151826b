"""A project's labels: adding and changing them, and reading spans that name them by id."""

import colorsys
from collections.abc import Iterable, Sequence
from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from annotator.prepared import prepared
from annotator.projects.models import Label, Project
from nermodels.messages import UserError
from nermodels.spans import Span

#: A span as it is stored: `[start, end, label id]`.
Stored = list[int]

#: `q` removes a span and `y` confirms a suggestion.
KEYS = "abcdefghijklmnoprstuvwxz"
COLOURS = (
    "#2f6fb5", "#c77700", "#2e8b57", "#8e4fb3", "#0f8f9b", "#c2457e",
    "#7a7a1f", "#8a5a3b", "#5560d6", "#5f7482", "#5a9e1a", "#a33d3d",
)  # fmt: skip
MAX_LABELS = 200


def active_labels(project: Project) -> list[Label]:
    return list(project.all_labels.filter(retired=False).order_by("id"))


@transaction.atomic
def add_labels(project: Project, wanted: Sequence[dict[str, Any]]) -> list[Label]:
    """Add labels as one new version of the set. Only `name` is needed; the rest is filled in."""
    if not wanted:
        return []
    project.lock_and_refresh()
    labels = active_labels(project)
    if len(labels) + len(wanted) > MAX_LABELS:
        raise UserError(
            f"A project has at most {MAX_LABELS} labels.", f"每个项目最多 {MAX_LABELS} 个标签。"
        )
    project.labels_version += 1
    project.save(update_fields=["labels_version"])
    asked_keys = {fields.get("key") for fields in wanted}
    for fields in wanted:
        name = fields["name"]
        keys = asked_keys | {label.key for label in labels}
        defaults = {
            "name_en": name,
            "name_zh": name,
            "key": next(
                (key for key in name.lower() + KEYS if key in KEYS and key not in keys), ""
            ),
            "colour": _free_colour(labels),
        }
        given = {field: value for field, value in fields.items() if value}
        label = Label(project=project, since_version=project.labels_version, **defaults | given)
        _check(label, labels)
        label.save()
        labels.append(label)
    return labels[-len(wanted) :]


@transaction.atomic
def change_label(label: Label, changes: dict[str, Any]) -> None:
    for field, value in changes.items():
        setattr(label, field, value)
    label.name_en, label.name_zh = label.name_en or label.name, label.name_zh or label.name
    _check(label, [other for other in active_labels(label.project) if other != label])
    label.save()


def _free_colour(labels: Sequence[Label]) -> str:
    used = {label.colour for label in labels}
    if free := [colour for colour in COLOURS if colour not in used]:
        return free[0]
    golden_turn = len(labels) * 0.618 % 1
    return "#" + bytes(round(c * 255) for c in colorsys.hls_to_rgb(golden_turn, 0.4, 0.6)).hex()


def _check(label: Label, others: Sequence[Label]) -> None:
    name, key = label.name, label.key
    if not name.isprintable() or not 0 < len(name) <= 100:
        raise UserError(
            f"A label's name is 1 to 100 characters on one line, unlike {name[:100]!r}.",
            f"标签名须为单行的 1 至 100 个字符：{name[:100]!r}。",
        )
    if any(other.name == name for other in others):
        raise UserError(f"There is already a label named {name}.", f"已有名为“{name}”的标签。")
    if key and key not in KEYS:
        raise UserError(
            "A label's key is a lower-case letter other than q and y.",
            "快捷键须为 q、y 以外的小写字母。",
        )
    if key and any(other.key == key for other in others):
        raise UserError(f"Another label has the key {key}.", f"快捷键 {key} 已被其他标签使用。")


@prepared
def _all_labels(project: Project) -> QuerySet[Label]:
    return Label.objects.filter(project=project).order_by("id")


class LabelSet:
    """All of a project's labels at one moment, retired ones included."""

    def __init__(self, project: Project) -> None:
        self.by_id = {label.pk: label for label in _all_labels(project)}
        self.active = [label for label in self.by_id.values() if not label.retired]
        self.ids = {label.name: label.pk for label in self.active}
        #: The active label that each id stands for now. A deleted label's id is absent.
        self.successors: dict[int, int] = {}
        for pk, label in self.by_id.items():
            while label.retired and label.merged_into_id:
                label = self.by_id[label.merged_into_id]
            if not label.retired:
                self.successors[pk] = label.pk
        self.names = {pk: self.by_id[now].name for pk, now in self.successors.items()}

    def resolve(self, spans: Iterable[Sequence[int]]) -> list[Stored]:
        """Apply the merges and deletions of labels that came after the spans were drawn."""
        now = self.successors
        return [[start, end, now[label]] for start, end, label in spans if label in now]

    def named(self, spans: Iterable[Sequence[int]]) -> list[Span]:
        names = self.names
        return [Span(start, end, names[label]) for start, end, label in spans if label in names]

    def stored(self, spans: Iterable[Span]) -> list[Stored]:
        return [[start, end, self.ids[label]] for start, end, label in spans]

    def unknown_at(self, version: int) -> frozenset[str]:
        """Name the labels that were added after a version of the set."""
        return frozenset(label.name for label in self.active if label.since_version > version)
