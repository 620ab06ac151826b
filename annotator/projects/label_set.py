"""Reading markup that names labels by id, through the merges and deletions of those labels."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

from django.db.models import Q, QuerySet

from annotator.prepared import prepared
from annotator.projects.models import Absence, Label, Project
from nermodels.markup import Markup
from nermodels.records import Record
from nermodels.spans import Span, overlap


@prepared
def _all_labels(project: Project) -> QuerySet[Label]:
    return Label.objects.filter(project=project).order_by("id")


def _absence_at(label: Label, version: int) -> Absence | None:
    for absence in label.absences or ():
        back = absence.back_in_version
        if absence.first_version <= version and (back is None or version < back):
            return absence
    return None


def _turn_back(label: Label, version: int) -> None:
    """Set a label's state and `merged_into`, in memory only, to what they were under a version."""
    if label.since_version > version:
        label.state, label.merged_into_id = Label.State.RETIRED, None
    elif label.absences:
        absence = _absence_at(label, version)
        label.state = Label.State.RETIRED if absence else Label.State.ACTIVE
        label.merged_into_id = absence.merged_into if absence else None


class LabelSet:
    """All of a project's labels at one moment, retired ones included.

    The moment is now, or when the set had a past `version`. Names are always today's.
    """

    def __init__(self, project: Project, version: int | None = None) -> None:
        self.by_id = {label.pk: label for label in _all_labels(project)}
        if version is not None:
            for label in self.by_id.values():
                _turn_back(label, version)
        self.active = [label for label in self.by_id.values() if label.is_active]
        self.retired = [
            label for label in self.by_id.values() if label.state == Label.State.RETIRED
        ]
        self.ids = {label.name: label.pk for label in self.active}
        #: The active label that each id stands for now. A deleted label's id is absent.
        self.successors: dict[int, int] = {}
        for pk, label in self.by_id.items():
            while not label.is_active and label.merged_into_id:
                label = self.by_id[label.merged_into_id]
            if label.is_active:
                self.successors[pk] = label.pk
        self.names = {pk: self.by_id[now].name for pk, now in self.successors.items()}
        self._active_ids = set(self.ids.values())
        self._unknown: dict[int, frozenset[int]] = {}
        self._unknown_names: dict[int, frozenset[str]] = {}

    def resolve(self, markup: Markup[int]) -> Markup[int]:
        """Apply the merges and deletions of labels that came after the markup was drawn."""
        if markup.labels() <= self._active_ids:
            return markup
        return markup.map_labels(self.successors)

    def named(self, markup: Markup[int]) -> Markup[str]:
        """Like `resolve`, but giving the labels' names."""
        return markup.map_labels(self.names)

    def stored(self, markup: Markup[str]) -> Markup[int]:
        """Give ids in place of names, which must all be active labels'."""
        return markup.map_labels({name: self.ids[name] for name in markup.labels()})

    def record(self, text: str, markup: Markup[int] | None, version: int) -> Record:
        """The library's `Record` for a text and its stored markup, drawn under `version`."""
        if markup is None:
            return Record(text)
        return Record(text, self.named(markup), unknown_labels=self.unknown_at(version))

    def since_versions(self) -> dict[str, int]:
        """By active label's name, the first version with that label or a label merged into it."""
        latest_first = sorted(self.names, key=lambda pk: -self.by_id[pk].since_version)
        return {self.names[pk]: self.by_id[pk].since_version for pk in latest_first}

    def counted_as(self, label_id: int, version: int) -> int | None:
        """The id of the label that `label_id` showed as under a version. None if deleted then."""
        if label_id not in self.by_id:  # an import created the label, and then failed
            return None
        for _ in self.by_id:  # a chain of merges has at most one step for each label
            if not (absence := _absence_at(self.by_id[label_id], version)):
                break
            if absence.merged_into is None:
                return None
            label_id = absence.merged_into
        return label_id

    def unknown_ids(self, version: int) -> frozenset[int]:
        """The active labels that a version did not offer: added later, or deleted then."""
        if version not in self._unknown:
            known = {self.successors.get(pk) for pk in self._offered_ids(version)}
            self._unknown[version] = frozenset(self.ids.values()).difference(known)
        return self._unknown[version]

    def _offered_ids(self, version: int) -> set[int]:
        """The ids of the labels that a version offered, directly or merged into another label."""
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
            for absence in label.absences or ():
                points.update((absence.first_version, absence.back_in_version or 0))
        return sorted(points)

    def combined_version(self, versions: Sequence[int]) -> int:
        """Choose one version to stand for several, since a sentence stores only one.

        It offers as many labels as possible, but no label that all of `versions` lacked.
        """
        if len(set(versions)) == 1:
            return versions[0]
        known = set().union(*map(self._offered_ids, versions))
        within = [v for v in (*versions, *self._turning_points()) if self._offered_ids(v) <= known]
        return max(within, key=lambda v: (-len(self.unknown_ids(v)), len(self._offered_ids(v)), v))

    def knows(self, version: int, label_id: int) -> bool:
        return label_id not in self.unknown_ids(version)

    def unknown_at(self, version: int) -> frozenset[str]:
        """The names of the `unknown_ids`."""
        if version not in self._unknown_names:
            ids = self.unknown_ids(version)
            self._unknown_names[version] = frozenset(self.names[pk] for pk in ids)
        return self._unknown_names[version]

    def lacking(self, label_ids: Iterable[int]) -> Q:
        """Selects the rows whose `labels_version` lacked at least one of these active labels."""
        wanted, condition = set(label_ids), Q(pk__in=[])
        for first, stop in pairwise(self._turning_points()):
            if wanted & self.unknown_ids(first):
                condition |= Q(labels_version__gte=first, labels_version__lt=stop)
        return condition

    def as_shown(self, markup: Markup[int], version: int) -> Markup[int]:
        """Like `resolve`, but as the markup read under a past version."""
        shown = {pk: seen for pk in markup.labels() if (seen := self.counted_as(pk, version))}
        return markup.map_labels(shown)

    def carry_over(
        self, earlier: Iterable[Span[int]], markup: Markup[int], version: int
    ) -> Markup[int]:
        """Put back into `markup` what its author could not see of the `earlier` spans.

        Under `version`, spans of deleted labels were hidden: they are added where nothing overlaps
        them. Spans of merged labels showed under another label: if unchanged, they get their own
        label back. So undoing the deletion or merge restores them, even after a later save.
        """
        seen = {(s.start, s.end, self.counted_as(s.label, version)): s for s in earlier}
        result = [seen.get((span.start, span.end, span.label), span) for span in markup.spans]
        for (_, _, shown), span in seen.items():
            if shown is None and not any(overlap(span, other) for other in result):
                result.append(span)
        return markup.with_spans(result)
