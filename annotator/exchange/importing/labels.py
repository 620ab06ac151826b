"""From the labels in files to a project's own."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

from django.db import transaction

from annotator.exchange.importing.choices import Choices
from annotator.exchange.importing.drafts import Spans
from annotator.projects.label_set import LabelSet
from annotator.projects.labels import MAX_LABELS, add_labels
from annotator.projects.models import Label, Project
from nermodels.formats.report import Kind, Place, Report
from nermodels.spans import Span, Suggestion

S = TypeVar("S", Span, Suggestion)


def _loosely(name: str) -> str:
    return re.sub(r"[\s_-]", "", name.casefold())


class LabelMapping:
    def __init__(self, labels: LabelSet, choices: Choices, report: Report) -> None:
        self._labels, self._choices, self._report = labels, choices, report
        # A label is also known by its English and Chinese names, and by those merged into it.
        self._by_alias = {
            _loosely(getattr(label, field)): label
            for field in ("name_zh", "name_en", "name")
            for label in sorted(labels.by_id.values(), key=lambda label: not label.retired)
            if label.pk in labels.successors
        }
        #: The ids of the merged labels that the files use, by name. Spans keep those, so that they
        #: follow if the merge is undone.
        self.merged: dict[str, int] = {}
        self._span_labels: dict[str, str] = {}
        self.counts: Counter[str] = Counter()
        #: The project's name for each label met so far, or "" if its spans are left out.
        self.targets: dict[str, str] = {}
        #: The keys that YEDDA configurations ask for, by the project's names for their labels.
        self.keys: dict[str, list[str]] = {}
        self._first_met: dict[str, Place] = {}

    def meet(self, name: str, place: Place) -> None:
        if name in self.targets:
            return
        if len(self.targets) >= 5 * MAX_LABELS:
            raise place.error(
                f"There are more than {len(self.targets):,} different labels.",
                f"不同的标签超过了 {len(self.targets):,} 个。",
            )
        self.targets[name] = self._span_labels[name] = target = self.target_of(name)
        alias = None if name in self._labels.ids else self._by_alias.get(_loosely(name))
        is_merged = alias and alias.name not in self._labels.ids
        if alias and is_merged and self._labels.names[alias.pk] == target:
            self.merged.setdefault(alias.name, alias.pk)
            self._span_labels[name] = alias.name
        self._first_met[name] = place

    def ask_for_key(self, name: str, key: str, place: Place) -> None:
        self.meet(name, place)
        if (target := self.targets[name]) and key not in self.keys.setdefault(target, []):
            self.keys[target].append(key)

    def target_of(self, name: str) -> str:
        alias = None if name in self._labels.ids else self._by_alias.get(_loosely(name))
        return self._choices.labels.get(name, self._labels.names[alias.pk] if alias else name)

    def resolved(self, spans: Spans) -> list[tuple[Any, ...]]:
        """Spans that `apply` returned, with the labels that they count as now."""
        now = {name: self._labels.names[pk] for name, pk in self.merged.items()}
        return [(start, end, now.get(label, label), *rest) for start, end, label, *rest in spans]

    def apply(self, spans: Sequence[S], place: Place) -> list[S]:
        mapped = []
        for span in spans:
            name = span[2]
            if name not in self.targets:
                self.meet(name, place)
            self.counts[name] += 1
            if target := self._span_labels[name]:
                mapped.append(span if target == name else span._replace(label=target))
            else:
                self._report.note(Kind.LABEL_DROPPED, place)
        return mapped

    @property
    def new(self) -> dict[str, str]:
        """From each label that the project lacks to one of its names in the files."""
        known = {"", *self._labels.ids}
        return {target: name for name, target in self.targets.items() if target not in known}

    def refuse_unknown(self) -> None:
        if self._choices.create_labels or not (new := self.new):
            return
        first = next(iter(new))
        ours, all_new = ", ".join(self._labels.ids) or "-", ", ".join(new)
        raise self._first_met[new[first]].error(
            f"The label “{first}” is unknown. The project has: {ours}. Create these labels, or map "
            f"them to the project's (--create or --map on the command line): {all_new}.",
            f"标签“{first}”不存在。项目现有标签：{ours}。请新建这些标签，或把它们对应到现有标签"
            f"（命令行中用 --create 或 --map）：{all_new}。",
        )


@contextmanager
def pending_labels(
    project: Project, mapping: LabelMapping, delays: Mapping[str, int]
) -> Iterator[tuple[LabelSet, list[Label]]]:
    """Create the new labels retired, so that nobody sees them unless the import succeeds.

    It yields the set as it will be then, and the new labels.
    `delays` says how many versions of the set after the first of them each one arrives.
    """
    with transaction.atomic():
        added = add_labels(project, [{"name": name} for name in mapping.new])
        for label in added:
            label.since_version += delays[label.name]
        Label.objects.bulk_update(added, ["since_version"])
        labels = LabelSet(project)
        if added:  # what people save meanwhile must not pass for work that knew them
            Label.objects.filter(pk__in=[label.pk for label in added]).update(retired=True)
            project.labels_version -= 1
            project.save(update_fields=["labels_version"])
    try:
        yield labels, added
    finally:
        Label.objects.filter(pk__in=[label.pk for label in added], retired=True).delete()


def publish_labels(project: Project, pending: Sequence[Label]) -> None:
    if pending:
        Label.objects.filter(pk__in=[label.pk for label in pending]).update(retired=False)
        project.labels_version = max(label.since_version for label in pending)
        project.save(update_fields=["labels_version"])
