"""A project's labels: adding and changing them, and reading spans that name them by id."""

import colorsys
from collections.abc import Collection, Iterable, Sequence
from itertools import pairwise
from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet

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
#: A label's name in files, and those that are shown in each language.
NAMES = ("name", "name_en", "name_zh")


def active_labels(project: Project) -> list[Label]:
    return list(project.all_labels.filter(retired=False).order_by("id"))


@transaction.atomic
def add_labels(project: Project, wanted: Sequence[dict[str, Any]]) -> list[Label]:
    """Add labels as one new version of the set. Only `name` is needed; the rest is filled in."""
    if not wanted:
        return []
    raise_labels_version(project)
    labels = active_labels(project)
    _check_room(len(labels) + len(wanted))
    asked_keys = {fields.get("key") for fields in wanted}
    for fields in wanted:
        name = fields["name"]
        defaults = {
            "name_en": name,
            "name_zh": name,
            "key": free_key(name, asked_keys | {label.key for label in labels}),
            "colour": _free_colour(labels),
        }
        given = {field: value for field, value in fields.items() if value}
        label = Label(project=project, since_version=project.labels_version, **defaults | given)
        _check(label, labels, NAMES)
        label.save()
        labels.append(label)
    return labels[-len(wanted) :]


@transaction.atomic
def change_label(label: Label, changes: dict[str, Any]) -> None:
    if label.pk:  # whatever else has happened to it since it was read must not be written over
        label.project.lock_and_refresh()
        label.refresh_from_db()
    differing = {field for field, value in changes.items() if getattr(label, field) != value}
    for field, value in changes.items():
        setattr(label, field, value)
    label.name_en, label.name_zh = label.name_en or label.name, label.name_zh or label.name
    others = [] if label.retired else active_labels(label.project)
    _check(label, [other for other in others if other != label], differing | {"name"})
    label.save()


def raise_labels_version(project: Project) -> int:
    """Lock the project's row, and make open editors fetch its labels again."""
    project.lock_and_refresh()
    project.labels_version += 1
    project.save(update_fields=["labels_version"])
    return project.labels_version


def retire_label(label: Label, version: int, *, into: Label | None = None) -> None:
    """From `version` on, its spans count as those of `into`, or as never drawn."""
    label.retired, label.merged_into = True, into
    label.absences = [*(label.absences or ()), [version, None, label.merged_into_id]]
    label.save(update_fields=["retired", "merged_into", "absences"])


def restore_label(label: Label, version: int) -> None:
    """Bring a retired label back from `version` on. It gives up its key if that has been taken."""
    others = active_labels(label.project)
    if any(other.key == label.key for other in others):
        label.key = ""
    _check_room(len(others) + 1)
    _check(label, others, NAMES)
    if label.absences:
        label.absences[-1][1] = version
    label.retired, label.merged_into = False, None
    label.save()


def free_key(name: str, taken: Collection[str | None]) -> str:
    """A letter of the name if one is free, or else any other."""
    return next((key for key in name.lower() + KEYS if key in KEYS and key not in taken), "")


def _free_colour(labels: Sequence[Label]) -> str:
    used = {label.colour for label in labels}
    if free := [colour for colour in COLOURS if colour not in used]:
        return free[0]
    golden_turn = len(labels) * 0.618 % 1
    return "#" + bytes(round(c * 255) for c in colorsys.hls_to_rgb(golden_turn, 0.4, 0.6)).hex()


def _check_room(count: int) -> None:
    if count > MAX_LABELS:
        raise UserError(
            f"A project has at most {MAX_LABELS} labels.", f"每个项目最多 {MAX_LABELS} 个标签。"
        )


def _check(label: Label, others: Sequence[Label], changed: Collection[str]) -> None:
    name, key = label.name, label.key
    if not name.isprintable() or not 0 < len(name) <= 100:
        raise UserError(
            f"A label's name is 1 to 100 characters on one line, unlike {name[:100]!r}.",
            f"标签名须为单行的 1 至 100 个字符：{name[:100]!r}。",
        )
    for field in NAMES:
        shown = getattr(label, field)
        if field in changed and any(getattr(other, field) == shown for other in others):
            raise UserError(
                f"There is already a label named {shown}.", f"已有名为“{shown}”的标签。"
            )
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


def _absence_at(label: Label, version: int) -> list[Any] | None:
    for absence in label.absences or ():
        if absence[0] <= version and (absence[1] is None or version < absence[1]):
            return list(absence)
    return None


def _turn_back(label: Label, version: int) -> None:
    """Make an instance what its label was under a version."""
    if label.since_version > version:
        label.retired, label.merged_into_id = True, None
    elif label.absences:
        absence = _absence_at(label, version)
        label.retired, label.merged_into_id = bool(absence), absence[2] if absence else None


class LabelSet:
    """All of a project's labels at one moment, retired ones included.

    The moment is now, or when the set had a past `version`. Names are always today's.
    """

    def __init__(self, project: Project, version: int | None = None) -> None:
        self.by_id = {label.pk: label for label in _all_labels(project)}
        if version is not None:
            for label in self.by_id.values():
                _turn_back(label, version)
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
        self._unknown: dict[int, frozenset[int]] = {}

    def resolve(self, spans: Iterable[Sequence[int]]) -> list[Stored]:
        """Apply the merges and deletions of labels that came after the spans were drawn."""
        now = self.successors
        return [[start, end, now[label]] for start, end, label in spans if label in now]

    def named(self, spans: Iterable[Sequence[int]]) -> list[Span]:
        names = self.names
        return [Span(start, end, names[label]) for start, end, label in spans if label in names]

    def stored(self, spans: Iterable[Span]) -> list[Stored]:
        return [[start, end, self.ids[label]] for start, end, label in spans]

    def since_versions(self) -> dict[str, int]:
        """For each active label, the first version that had it or one that is merged into it."""
        latest_first = sorted(self.names, key=lambda pk: -self.by_id[pk].since_version)
        return {self.names[pk]: self.by_id[pk].since_version for pk in latest_first}

    def counted_as(self, label_id: int, version: int) -> int | None:
        """The label that people saw in this one's place under a version. None if it was deleted."""
        if label_id not in self.by_id:  # it was an import's, and the import failed
            return None
        for _ in self.by_id:  # no chain of merges is longer
            if not (absence := _absence_at(self.by_id[label_id], version)):
                break
            if (label_id := absence[2]) is None:
                return None
        return label_id

    def unknown_ids(self, version: int) -> frozenset[int]:
        """The active labels that a version did not offer: added later, or deleted then."""
        if version not in self._unknown:
            known = {self.successors.get(pk) for pk in self._markable(version)}
            self._unknown[version] = frozenset(self.ids.values()).difference(known)
        return self._unknown[version]

    def _markable(self, version: int) -> set[int]:
        """The labels, active or not, that a version offered as themselves or as merged."""
        return {
            pk
            for pk, label in self.by_id.items()
            if label.since_version <= version and self.counted_as(pk, version)
        }

    def _turning_points(self) -> list[int]:
        """The versions at which some label came or went, in order."""
        points = {0}
        for label in self.by_id.values():
            points.add(label.since_version)
            points.update(v for absence in label.absences or () for v in absence[:2] if v)
        return sorted(points)

    def version_within(self, versions: Sequence[int]) -> int:
        """One version to stand for several: it knew as much as they did together, and no more."""
        if len(versions) == 1 or len(set(versions)) == 1:
            return versions[0]
        known = set().union(*map(self._markable, versions))
        within = [v for v in (*versions, *self._turning_points()) if self._markable(v) <= known]
        return max(within, key=lambda v: (-len(self.unknown_ids(v)), len(self._markable(v)), v))

    def knows(self, version: int, label_id: int) -> bool:
        return label_id not in self.unknown_ids(version)

    def unknown_at(self, version: int) -> frozenset[str]:
        return frozenset(self.names[pk] for pk in self.unknown_ids(version))

    def lacking(self, label_ids: Iterable[int]) -> Q:
        """Selects the rows whose `labels_version` did not know all of these active labels."""
        wanted, condition = set(label_ids), Q(pk__in=[])
        for first, stop in pairwise(self._turning_points()):
            if wanted & self.unknown_ids(first):
                condition |= Q(labels_version__gte=first, labels_version__lt=stop)
        return condition

    def as_shown(self, spans: Iterable[Stored], version: int) -> list[Stored]:
        """Like `resolve`, but as the spans read under a past version."""
        return [[a, b, seen] for a, b, pk in spans if (seen := self.counted_as(pk, version))]

    def carry_over(
        self, earlier: Iterable[Stored], spans: Sequence[Stored], version: int
    ) -> list[Stored]:
        """Add to `spans`, drawn over `earlier` ones under a version, what that version hid.

        That is the spans of deleted labels, and the own labels of spans that showed as merged.
        So undoing a deletion or a merge brings them back, whatever was done to the sentence since.
        """
        seen = {(start, end, self.counted_as(pk, version)): pk for start, end, pk in earlier}
        result = [[start, end, seen.get((start, end, pk), pk)] for start, end, pk in spans]
        for (start, end, shown), pk in seen.items():
            if shown is None and not any(a < end and start < b for a, b, _ in result):
                result.append([start, end, pk])
        return sorted(result)
