"""Reading markup that names labels by id, through the merges and deletions of those labels."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import pairwise

from django.db.models import Q, QuerySet

from annotator.prepared import prepared
from annotator.projects.models import Absence, Label, Project
from nermodels.facts import Fact
from nermodels.layers import (
    LAYER_OF_KIND,
    SWITCH_NAMES,
    LabelKind,
    Layer,
    attribute_of,
    qualified_name,
)
from nermodels.markup import Markup
from nermodels.records import Record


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

    def __init__(
        self, project: Project, version: int | None = None, *, labels: Iterable[Label] = ()
    ) -> None:
        """`labels` stand in for the stored ones, to show what a change would do."""
        self.by_id = {label.pk: label for label in labels or _all_labels(project)}
        if version is not None:
            for label in self.by_id.values():
                _turn_back(label, version)
        self.several_categories = project.several_categories
        #: The active labels of each kind.
        self.of_kind: dict[LabelKind, list[Label]] = {kind: [] for kind in LabelKind}
        for label in self.by_id.values():
            if label.is_active:
                self.of_kind[LabelKind(label.kind)].append(label)
        #: The active labels of spans.
        self.active = self.of_kind[LabelKind.SPAN]
        #: The layers that are on.
        self.layers = frozenset(
            layer for kind, layer in LAYER_OF_KIND.items() if self.of_kind[kind]
        )
        self.retired = [
            label for label in self.by_id.values() if label.state == Label.State.RETIRED
        ]
        self.ids_by_kind = {
            kind: {label.name: label.pk for label in labels}
            for kind, labels in self.of_kind.items()
        }
        #: The ids of the active labels of spans, by name.
        self.ids = self.ids_by_kind[LabelKind.SPAN]
        #: The active label that each id stands for now. A deleted label's id is absent.
        self.successors: dict[int, int] = {}
        for pk, label in self.by_id.items():
            while not label.is_active and label.merged_into_id:
                label = self.by_id[label.merged_into_id]
            if label.is_active:
                self.successors[pk] = label.pk
        self.names = {pk: self.by_id[now].name for pk, now in self.successors.items()}
        #: Those of every kind.
        self.active_ids = frozenset(self.successors.values())
        #: Whether codes have been turned off, so that those in stored markup do not count.
        self._hides_codes = Layer.CODES not in self.layers and any(
            label.kind == LabelKind.CODES for label in self.retired
        )
        self._shown: dict[int, dict[int, int]] = {}
        self._unknown: dict[int, frozenset[int]] = {}
        self._unknown_names: dict[int, frozenset[str]] = {}

    def resolve(self, markup: Markup[int]) -> Markup[int]:
        """Apply the merges and deletions of labels that came after the markup was drawn."""
        if self._hides_codes:
            markup = _without_codes(markup)
        if markup.labels() <= self.active_ids:
            return markup
        return markup.map_labels(self.successors)

    def named(self, markup: Markup[int]) -> Markup[str]:
        """Like `resolve`, but giving the labels' names."""
        return (_without_codes(markup) if self._hides_codes else markup).map_labels(self.names)

    def stored(self, markup: Markup[str]) -> Markup[int]:
        """Give ids in place of names, which must all be active labels'."""
        ids = self.ids_by_kind
        if missing := [name for kind, name in markup.labels_by_kind() if name not in ids[kind]]:
            raise KeyError(*missing)
        return markup.map_kinds(ids)

    def resolve_fact(self, fact: Fact[int]) -> Fact[int] | None:
        """Like `resolve`. None if the fact no longer counts."""
        if self._hides_codes and fact.code is not None:
            return None
        return fact.map_labels(self.successors)

    def used_by(self, markup: Markup[int]) -> set[int]:
        """The ids of the labels that the markup names, and of the switches of its layers."""
        used = markup.labels()
        if self._switches and (layers := markup.layers()):
            used.update(pk for pk, layer in self._switches.items() if layer in layers)
        return used

    @cached_property
    def _switches(self) -> dict[int, Layer]:
        return {pk: Layer(a.kind) for pk, a in self.by_id.items() if a.kind in SWITCH_NAMES}

    def was_on(self, layer: Layer, version: int) -> bool:
        """Whether nesting, or codes, were on under a version."""
        shown = self.shown_at(version) if self._switches else {}
        return any(pk in shown for pk, each in self._switches.items() if each == layer)

    def rivals(self, label_id: int) -> set[int]:
        """The labels that cannot stand beside this one: other values of its choice, or other
        categories where a sentence has only one."""
        label = self.by_id[label_id]
        others = [a for a in self.by_id.values() if a.kind == label.kind and a is not label]
        if label.kind == LabelKind.ATTRIBUTE:
            return {a.pk for a in others if attribute_of(a.name) == attribute_of(label.name)}
        is_exclusive = label.kind == LabelKind.CATEGORY and not self.several_categories
        return {a.pk for a in others} if is_exclusive else set()

    def rival_facts(self, fact: Fact[int]) -> list[Fact[int]]:
        """The facts that cannot stand beside this one."""
        if fact.label is None or fact.tail:
            return []
        return [Fact(fact.span, rival) for rival in self.rivals(fact.label)]

    def applies_to(self, label: Label) -> list[int] | None:
        """`Label.applies_to`, read through merges and deletions."""
        if label.applies_to is None:
            return None
        return sorted({self.successors[pk] for pk in label.applies_to if pk in self.successors})

    def pairs(self, label: Label) -> list[tuple[int, int]] | None:
        """`Label.pairs`, read through merges and deletions."""
        if label.pairs is None:
            return None
        now = self.successors
        return sorted({(now[a], now[b]) for a, b in label.pairs if a in now and b in now})

    def record(self, text: str, markup: Markup[int] | None, version: int) -> Record:
        """The library's `Record` for a text and its stored markup, drawn under `version`."""
        if markup is None:
            return Record(text)
        return Record(text, self.named(markup), unknown_labels=self.unknown_at(version))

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
            known = {self.successors.get(pk) for pk in self.shown_at(version)}
            self._unknown[version] = self.active_ids.difference(known)
        return self._unknown[version]

    def shown_at(self, version: int) -> dict[int, int]:
        """`counted_as` for each label that a version offered, directly or merged into another."""
        if version not in self._shown:
            self._shown[version] = {
                pk: shown
                for pk, label in self.by_id.items()
                if label.since_version <= version and (shown := self.counted_as(pk, version))
            }
        return self._shown[version]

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
        known = set().union(*map(self.shown_at, versions))
        candidates = (*versions, *self._turning_points())
        within = [v for v in candidates if self.shown_at(v).keys() <= known]
        return max(within, key=lambda v: (-len(self.unknown_ids(v)), len(self.shown_at(v)), v))

    def knows(self, version: int, label_id: int) -> bool:
        return label_id not in self.unknown_ids(version)

    def unknown_at(self, version: int) -> frozenset[str]:
        """The names of the `unknown_ids`."""
        if version not in self._unknown_names:
            ids = self.unknown_ids(version)
            self._unknown_names[version] = frozenset(map(self.distinct_name, ids))
        return self._unknown_names[version]

    def distinct_name(self, label_id: int) -> str:
        """An active label's name for `unknown_labels`, where every kind stands in one list."""
        label = self.by_id[label_id]
        is_shared = sum(label.name in ids for ids in self.ids_by_kind.values()) > 1
        if is_shared and label.kind != LabelKind.SPAN:
            return qualified_name(label.kind, label.name)
        return label.name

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
        if not self._shows_codes(version):
            markup = _without_codes(markup)
        return markup.map_labels(shown)

    def fact_as_shown(self, fact: Fact[int], version: int) -> Fact[int] | None:
        """Like `as_shown`. None if the fact was hidden under that version."""
        if fact.code is not None and not self._shows_codes(version):
            return None
        shown = {pk: seen for pk in fact.labels() if (seen := self.counted_as(pk, version))}
        return fact.map_labels(shown)

    def _shows_codes(self, version: int) -> bool:
        switches = [pk for pk, layer in self._switches.items() if layer == Layer.CODES]
        return not switches or any(self.counted_as(pk, version) for pk in switches)


def _without_codes(markup: Markup[int]) -> Markup[int]:
    if not any(span.codes for span in markup.spans):
        return markup
    return markup.flat(keep=set(Layer) - {Layer.CODES})
