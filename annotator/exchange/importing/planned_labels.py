"""A project's labels as they will be once an import is applied."""

from collections import Counter
from collections.abc import Iterable, Sequence
from copy import deepcopy

from annotator.exchange.importing.label_mapping import LabelName
from annotator.exchange.importing.plan import ImportPlan
from annotator.labelling.allowances import (
    SEVERAL_CATEGORIES,
    Allowance,
    change_scopes,
    is_allowed,
    resolve_allowances,
)
from annotator.labelling.consensus import Answer
from annotator.projects import attributes
from annotator.projects.label_set import LabelSet
from annotator.projects.models import Absence, Label
from nermodels.layers import LabelKind
from nermodels.markup import Markup
from nermodels.messages import UserError


class PlannedLabels:
    """Nothing here is saved. `created` are the rows of the new labels; a preview gives none.

    An annotation names the version of the label set that its author knew. If no version lacked just
    the labels that a record knows nothing of, the import adds one in which those are absent.
    """

    def __init__(self, plan: ImportPlan, created: Sequence[Label] | None = None) -> None:
        project, mapping = plan.upload.project, plan.mapping
        self._plan = plan
        self.created = _stand_ins(plan) if created is None else created
        rows = [*deepcopy(list(plan.labels.by_id.values())), *self.created]
        labels = LabelSet(project, labels=rows)
        #: The ids by which the files' markup is stored.
        self.ids = {
            kind: labels.ids_by_kind[kind] | mapping.of_kind[kind].merged_ids for kind in LabelKind
        }
        #: The ids of the labels that the files use.
        self.named = {
            self.ids[kind][name]
            for kind, each in mapping.of_kind.items()
            for name in (*each.targets.values(), *each.merged_ids)
            if name
        }

        #: What the files need the schema to allow, with how many marks need each.
        self.needed = self._needed(labels)
        wanted = resolve_allowances(self.needed, labels)
        self._restrict_new_labels(wanted)
        lacking = {each for each in wanted if not is_allowed(each, labels)}
        #: Those of the `needed` that go beyond the labels which the project has.
        self.misfits = {each for each in lacking & self.needed.keys() if not self._is_new(each)}
        #: The allowances that the import adds.
        self.widening = set(filter(self._is_new, lacking))
        if plan.choices.widens_schema:
            self.widening = lacking
        #: The project's `labels_version` after the import.
        self.version = plan.labels_version + bool(self.created or self.widening)
        self.rescoped = change_scopes(labels, self.widening, allow=True, version=self.version)

        unspoken = {} if plan.choices.complete else plan.unknown_labels.unspoken(labels)
        unknown = {
            (author, names): ids.union(unspoken.get(author, ()))
            for (author, names), ids in plan.unknown_labels.listed(labels).items()
        }
        #: The ids of the labels that some file says nothing of; and those with the ones it lists.
        self.unspoken = frozenset[int]().union(*unspoken.values())
        self.unknown = frozenset[int]().union(*unknown.values())
        versions = self._versions_without(set(unknown.values()), labels)
        self._versions = {knowledge: versions[ids] for knowledge, ids in unknown.items()}
        self.labels = LabelSet(project, labels=rows)  # the first set has cached the old absences

    def stored(self, markup: Markup) -> Markup[int]:
        if self.labels.layers:
            return markup.map_kinds(self.ids)
        return markup.map_labels(self.ids[LabelKind.SPAN])

    def version_of(self, author: str, unknown_labels: Iterable[str]) -> int:
        return self._versions[author, frozenset(unknown_labels)]

    def answer(self, author: str, markup: Markup, unknown_labels: Iterable[str]) -> Answer:
        return Answer(self.stored(markup), (self.version_of(author, unknown_labels),))

    def _needed(self, labels: LabelSet) -> Counter[Allowance]:
        schema = self._plan.schema
        needed = +Counter({SEVERAL_CATEGORIES: schema.several_categories})
        for (kind, name, ends), count in schema.uses.items():
            ids = self.ids[kind][name], *(self.ids[LabelKind.SPAN][end] for end in ends)
            needed[tuple(labels.successors[pk] for pk in ids)] += count
        return needed

    def _restrict_new_labels(self, wanted: set[Allowance]) -> None:
        """A new label starts with no span label, or with those of its choice's other values."""
        schema, used = self._plan.schema, {each[0] for each in wanted if each}
        old_values = self._plan.labels.of_kind[LabelKind.ATTRIBUTE]
        for label in self.created:
            name = LabelName(LabelKind(label.kind), label.name)
            if others := attributes.other_values(label, old_values):
                label.applies_to = others[0].applies_to
                continue
            label.is_default = name in schema.defaults
            if label.pk in used and name not in schema.unrestricted:
                setattr(label, "pairs" if label.kind == LabelKind.RELATION else "applies_to", [])

    def _is_new(self, allowance: Allowance) -> bool:
        """Whether it concerns only what the project did not have before."""
        before = self._plan.labels
        if allowance == SEVERAL_CATEGORIES:
            return not before.of_kind[LabelKind.CATEGORY]
        new = next((label for label in self.created if label.pk == allowance[0]), None)
        return bool(new and not attributes.other_values(new, before.of_kind[LabelKind.ATTRIBUTE]))

    def _versions_without(
        self, sets: set[frozenset[int]], labels: LabelSet
    ) -> dict[frozenset[int], int]:
        """For each set of ids, a version that offers all of today's labels but those."""
        scopes = (each for label in labels.by_id.values() for each in label.earlier_scopes or ())
        with_todays_scopes = max((scope.until_version for scope in scopes), default=1)
        versions, past = {}, range(self.version, with_todays_scopes - 1, -1)
        for unknown in sorted(filter(None, sets), key=sorted):
            known = {pk for pk, now in labels.successors.items() if now not in unknown}
            found = next((each for each in past if labels.shown_at(each).keys() == known), None)
            if found is None:
                found, self.version = self.version + 1, self.version + 2
                for label in (labels.by_id[pk] for pk in unknown):
                    label.absences = [*(label.absences or ()), Absence(found, self.version, None)]
            versions[unknown] = found
        return versions | {frozenset(): self.version}


def _stand_ins(plan: ImportPlan) -> list[Label]:
    """Unsaved rows for the new labels. An attribute that could not be created is refused."""
    rows: list[Label] = []
    values = plan.labels.of_kind[LabelKind.ATTRIBUTE]
    for (kind, name), place in plan.mapping.new_labels.items():
        label = Label(
            pk=-len(rows) - 1, kind=kind, name=name, since_version=plan.labels_version + 1
        )
        attributes.complete_names(label, None)
        try:
            attributes.check_attribute_names(label, [*values, *rows])
        except UserError as error:
            raise place.error(*error.message) from None
        rows.append(label)
    return rows
