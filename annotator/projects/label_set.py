"""Reading spans that name labels by id, through the merges and deletions of those labels."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any

from django.db.models import Q, QuerySet

from annotator.prepared import prepared
from annotator.projects.models import Label, Project
from nermodels.spans import Span

#: A span as it is stored: `[start, end, label id]`.
Stored = list[int]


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
        if len(set(versions)) == 1:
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
