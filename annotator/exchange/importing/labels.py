"""From the labels in files to a project's own."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TypeVar

from django.db import transaction

from annotator.exchange.importing.choices import Choices
from annotator.projects.labels import KEYS, MAX_LABELS, LabelSet, active_labels, add_labels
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
            _loosely(getattr(labels.by_id[pk], field)): name
            for field in ("name_zh", "name_en", "name")
            for pk, name in labels.names.items()
        }
        self.counts: Counter[str] = Counter()
        #: The project's name for each label met so far, or "" if its spans are left out.
        self.targets: dict[str, str] = {}
        self.keys: dict[str, str] = {}
        self._first_met: dict[str, Place] = {}

    def meet(self, name: str, place: Place) -> None:
        if name in self.targets:
            return
        if len(self.targets) >= 5 * MAX_LABELS:
            raise place.error(
                f"There are more than {len(self.targets):,} different labels.",
                f"不同的标签超过了 {len(self.targets):,} 个。",
            )
        self.targets[name] = self.target_of(name)
        self._first_met[name] = place

    def target_of(self, name: str) -> str:
        known = name if name in self._labels.ids else self._by_alias.get(_loosely(name), name)
        return self._choices.labels.get(name, known)

    def apply(self, spans: Sequence[S], place: Place) -> list[S]:
        mapped = []
        for span in spans:
            name = span[2]
            if name not in self.targets:
                self.meet(name, place)
            self.counts[name] += 1
            if target := self.targets[name]:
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
) -> Iterator[list[Label]]:
    """Create the new labels retired, so that nobody sees them unless the import succeeds.

    `delays` says how many versions of the set after the first of them each one arrives.
    """
    with transaction.atomic():
        free = set(KEYS) - {label.key for label in active_labels(project)}
        wanted = [
            {"name": target, "key": key if (key := mapping.keys.get(name)) in free else ""}
            for target, name in mapping.new.items()
        ]
        added = add_labels(project, wanted)
        for label in added:
            label.retired, label.since_version = True, label.since_version + delays[label.name]
        Label.objects.bulk_update(added, ["retired", "since_version"])
        if added:
            project.labels_version = max(label.since_version for label in added)
            project.save(update_fields=["labels_version"])
    try:
        yield added
    finally:
        Label.objects.filter(pk__in=[label.pk for label in added], retired=True).delete()
