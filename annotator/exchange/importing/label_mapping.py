"""From the labels in files to a project's own."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from annotator.exchange.importing.choices import Choices
from annotator.projects.label_set import LabelSet
from annotator.projects.labels import MAX_LABELS
from annotator.projects.models import Label
from nermodels.formats.report import Kind, Place, Report
from nermodels.markup import Markup
from nermodels.spans import Span, Suggestion
from nermodels.suggestions.proposals import Candidate, map_candidates


def _normalised(name: str) -> str:
    return re.sub(r"[\s_-]", "", name.casefold())


class LabelMapping:
    """Learns the files' labels as they are read.

    A file's label has a *target*, the project's label that it counts as. It is also stored as that,
    unless it names a label that is merged into the target. Its spans then keep the merged label,
    so that they follow if the merge is undone.
    """

    def __init__(self, labels: LabelSet, choices: Choices, report: Report) -> None:
        self._labels, self._choices, self._report = labels, choices, report
        # A label is also known by its English and Chinese names, and by those merged into it.
        self._by_alias = {
            _normalised(getattr(label, field)): label
            for field in ("name_zh", "name_en", "name")
            for label in sorted(labels.by_id.values(), key=lambda label: label.is_active)
            if label.pk in labels.successors
        }
        #: The target of each of the files' labels, or "" if its spans are left out.
        self.targets: dict[str, str] = {}
        #: How many spans each of the files' labels has.
        self.counts: defaultdict[str, int] = defaultdict(int)
        #: The ids of the merged labels that the files use, by name.
        self.merged_ids: dict[str, int] = {}
        #: The shortcut keys that YEDDA configurations ask for, by target.
        self.requested_keys: dict[str, list[str]] = {}
        self._stored_as: dict[str, str] = {}
        self._counts_as = {name: name for name in labels.ids}
        self._changes_labels = False
        self._first_places: dict[str, Place] = {}

    def target_of(self, name: str) -> str:
        alias = self._label_with_alias(name)
        return self._choices.labels.get(name, self._labels.names[alias.pk] if alias else name)

    def apply(self, markup: Markup, place: Place) -> Markup:
        """Give a file's markup the labels that it is stored with."""
        self._count(markup.spans, place)
        return markup.map_labels(self._stored_as) if self._changes_labels else markup

    def apply_to_suggestions(self, given: Sequence[Suggestion], place: Place) -> list[Suggestion]:
        self._count(given, place)
        stored_as = self._stored_as
        return [
            each._replace(label=stored_as[each.label]) for each in given if each.label in stored_as
        ]

    def resolve(self, markup: Markup) -> Markup:
        """Put targets in place of the merged labels that `apply` kept."""
        return markup.map_labels(self._counts_as) if self.merged_ids else markup

    def resolve_suggestions(self, given: Sequence[Candidate]) -> Sequence[Candidate]:
        return map_candidates(given, self._counts_as)

    def request_key(self, name: str, key: str, place: Place) -> None:
        if name not in self.targets:
            self._add(name, place)
        if (target := self.targets[name]) and key not in self.requested_keys.setdefault(target, []):
            self.requested_keys[target].append(key)

    @property
    def new_labels(self) -> dict[str, str]:
        """From each target that the project lacks to one of its names in the files."""
        known = {"", *self._labels.ids}
        return {target: name for name, target in self.targets.items() if target not in known}

    def refuse_new_labels(self) -> None:
        """Raise a `UserError` if there are any, unless the user has chosen to create them."""
        if self._choices.create_labels or not (new := self.new_labels):
            return
        first = next(iter(new))
        ours, all_new = ", ".join(self._labels.ids) or "-", ", ".join(new)
        raise self._first_places[new[first]].error(
            f"The label “{first}” is unknown. The project has: {ours}. Create these labels, or map "
            f"them to the project's (--create or --map on the command line): {all_new}.",
            f"标签“{first}”不存在。项目现有标签：{ours}。请新建这些标签，或把它们对应到现有标签"
            f"（命令行中用 --create 或 --map）：{all_new}。",
        )

    def _label_with_alias(self, name: str) -> Label | None:
        return None if name in self._labels.ids else self._by_alias.get(_normalised(name))

    def _count(self, spans: Iterable[Span | Suggestion], place: Place) -> None:
        counts, stored_as = self.counts, self._stored_as
        for span in spans:
            name = span.label
            if name not in stored_as:
                if name not in self.targets:
                    self._add(name, place)
                if not self.targets[name]:
                    self._report.note(Kind.LABEL_DROPPED, place)
            counts[name] += 1

    def _add(self, name: str, place: Place) -> None:
        if len(self.targets) >= 5 * MAX_LABELS:
            raise place.error(
                f"There are more than {len(self.targets):,} different labels.",
                f"不同的标签超过了 {len(self.targets):,} 个。",
            )
        self._first_places[name] = place
        self.targets[name] = target = self.target_of(name)
        alias = self._label_with_alias(name)
        is_merged = alias and alias.name not in self._labels.ids
        if alias and is_merged and self._labels.names[alias.pk] == target:
            pk = self.merged_ids.setdefault(alias.name, alias.pk)
            self._stored_as[name], self._counts_as[alias.name] = alias.name, self._labels.names[pk]
        elif target:
            self._stored_as[name] = target
            self._counts_as.setdefault(target, target)
        self._changes_labels |= self._stored_as.get(name) != name
