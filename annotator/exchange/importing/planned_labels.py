"""A project's labels as they will be once an import is applied."""

from collections.abc import Iterable, Sequence
from copy import deepcopy

from annotator.exchange.importing.label_mapping import LabelName
from annotator.exchange.importing.plan import ImportPlan
from annotator.labelling.allowances import (
    SEVERAL_CATEGORIES,
    Allowance,
    is_allowed,
    resolve_allowances,
)
from annotator.labelling.consensus import Answer
from annotator.projects.label_set import LabelSet
from annotator.projects.models import Absence, Label
from nermodels.layers import LabelKind
from nermodels.markup import Markup


class PlannedLabels:
    """Nothing here is saved. `created` are the rows of the new labels; a preview gives none.

    An annotation names the version of the label set that its author knew. If no version lacked just
    the labels that a record knows nothing of, the import adds one in which those are absent.
    """

    def __init__(self, plan: ImportPlan, created: Sequence[Label] | None = None) -> None:
        project, mapping = plan.upload.project, plan.mapping
        self._plan = plan
        #: The project's `labels_version` after the import.
        self.version = plan.labels_version + bool(mapping.new_labels)
        if created is None:
            created = [
                Label(pk=-number, kind=kind, name=name, since_version=self.version)
                for number, (kind, name) in enumerate(mapping.new_labels, 1)
            ]
        self.created = created
        rows = [*deepcopy(list(plan.labels.by_id.values())), *created]
        before_absences = LabelSet(project, labels=rows)
        #: The ids by which the files' markup is stored.
        self.ids = {
            kind: before_absences.ids_by_kind[kind] | mapping.of_kind[kind].merged_ids
            for kind in LabelKind
        }
        #: The ids of the labels that the files use.
        self.named = {
            self.ids[kind][name]
            for kind, each in mapping.of_kind.items()
            for name in (*each.targets.values(), *each.merged_ids)
            if name
        }
        unspoken = {} if plan.choices.complete else plan.unknown_labels.unspoken(before_absences)
        unknown = {
            (author, names): ids.union(unspoken.get(author, ()))
            for (author, names), ids in plan.unknown_labels.listed(before_absences).items()
        }
        #: The ids of the labels that some file says nothing of; and those with the ones it lists.
        self.unspoken = frozenset[int]().union(*unspoken.values())
        self.unknown = frozenset[int]().union(*unknown.values())
        versions = self._versions_without(set(unknown.values()), before_absences)
        self._versions = {knowledge: versions[ids] for knowledge, ids in unknown.items()}
        self.labels = LabelSet(project, labels=rows)
        self._restrict_new_labels()

    def stored(self, markup: Markup) -> Markup[int]:
        if self.labels.layers:
            return markup.map_kinds(self.ids)
        return markup.map_labels(self.ids[LabelKind.SPAN])

    def version_of(self, author: str, unknown_labels: Iterable[str]) -> int:
        return self._versions[author, frozenset(unknown_labels)]

    def answer(self, author: str, markup: Markup, unknown_labels: Iterable[str]) -> Answer:
        return Answer(self.stored(markup), (self.version_of(author, unknown_labels),))

    def needed(self) -> dict[Allowance, int]:
        """What the files need the schema to allow, with how many marks need each."""
        schema, successors = self._plan.schema, self.labels.successors
        needed = (
            {SEVERAL_CATEGORIES: schema.several_categories} if schema.several_categories else {}
        )
        for (kind, name, ends), count in schema.uses.items():
            ids = self.ids[kind][name], *(self.ids[LabelKind.SPAN][end] for end in ends)
            allowance = tuple(successors[pk] for pk in ids)
            needed[allowance] = needed.get(allowance, 0) + count
        return needed

    def widening(self) -> set[Allowance]:
        """The allowances that the import adds. With `keep_schema`, only those of new labels."""
        needed = resolve_allowances(self.needed(), self.labels)
        lacking = {each for each in needed if not is_allowed(each, self.labels)}
        if self._plan.choices.widens_schema:
            return lacking
        return {each for each in lacking if self.is_new(each)}

    def is_new(self, allowance: Allowance) -> bool:
        """Whether it concerns only what the project did not have before."""
        if allowance == SEVERAL_CATEGORIES:
            return not self._plan.labels.of_kind[LabelKind.CATEGORY]
        return allowance[0] not in self._plan.labels.by_id

    def _versions_without(
        self, sets: set[frozenset[int]], labels: LabelSet
    ) -> dict[frozenset[int], int]:
        """For each set of ids, a version that offers all of today's labels but those."""
        versions, past = {}, range(self.version, 0, -1)
        for unknown in sorted(filter(None, sets), key=sorted):
            known = {pk for pk, now in labels.successors.items() if now not in unknown}
            found = next((each for each in past if labels.shown_at(each).keys() == known), None)
            if found is None:
                found, self.version = self.version + 1, self.version + 2
                for label in (labels.by_id[pk] for pk in unknown):
                    label.absences = [*(label.absences or ()), Absence(found, self.version, None)]
            versions[unknown] = found
        return versions | {frozenset(): self.version}

    def _restrict_new_labels(self) -> None:
        """A new label starts with no span label, or with those of its choice's other values."""
        labels, schema, old = self.labels, self._plan.schema, self._plan.labels.by_id
        used = {each[0] for each in resolve_allowances(self.needed(), labels) if each}
        for label in self.created:
            name = LabelName(LabelKind(label.kind), label.name)
            if label.kind == LabelKind.ATTRIBUTE and (others := labels.rivals(label.pk) & set(old)):
                takers = [labels.applies_to(labels.by_id[pk]) for pk in others]
                if None not in takers:
                    label.applies_to = sorted({pk for each in takers for pk in each or ()})
                continue
            label.is_default = name in schema.defaults
            if label.pk in used and name not in schema.unrestricted:
                setattr(label, "pairs" if label.kind == LabelKind.RELATION else "applies_to", [])
