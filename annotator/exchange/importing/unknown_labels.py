"""Labels that a file's records say did not exist when they were labelled.

A project keeps this as the version of its label set that each annotation knew. So it can hold a
record's unknown labels only if they came to the project after the record's others.
"""

from collections import Counter
from collections.abc import Iterable, Mapping

from annotator.exchange.importing.label_mapping import LabelMapping
from annotator.projects.label_set import LabelSet
from nermodels.formats.report import Place


class UnknownLabels:
    def __init__(self, labels: LabelSet, mapping: LabelMapping) -> None:
        self._labels, self._mapping = labels, mapping
        #: Each distinct set of unknown labels, by the files' names, and its first record's place.
        self._first_places: dict[frozenset[str], Place] = {}

    def add(self, unknown: frozenset[str], place: Place) -> None:
        self._first_places.setdefault(unknown, place)

    def delays(self) -> Counter[str]:
        """For each label, how many of the sets have it. The more do, the later it was added."""
        return Counter(name for names in self._first_places for name in self._targets(names))

    def versions(self, since: Mapping[str, int]) -> dict[frozenset[str], int]:
        """For each set, the last version that had none of it. `since` has labels' first ones."""
        return {
            names: min(firsts) - 1
            for names in self._first_places
            if (firsts := [since[name] for name in self._targets(names) if name in since])
        }

    def check_order(self) -> None:
        """Refuse the import if no version of the project's labels fits one of the sets."""
        since = self._labels.since_versions()
        next_version, delays = max(since.values(), default=0) + 1, self.delays()
        since |= {name: next_version + delays[name] for name in self._mapping.new_labels}
        used = set(self._mapping.targets.values()) & since.keys()
        for names, version in self.versions(since).items():
            unknown = self._targets(names)
            if later := sorted(name for name in used - unknown if since[name] > version):
                early = min(name for name in unknown if since.get(name) == version + 1)
                raise self._first_places[names].error(
                    f"This record was labelled with “{later[0]}” but before “{early}” existed. The "
                    f"project did not get them in that order, so “{early}” would count as absent. "
                    f"Import into a project that lacks “{early}”, or import as suggestions.",
                    f"这条记录标注时已有“{later[0]}”，还没有“{early}”。本项目的标签不是按这个顺序"
                    f"添加的，“{early}”会被当作未出现。请导入到没有“{early}”的项目，或作为建议导入。",
                )

    def _targets(self, names: Iterable[str]) -> set[str]:
        return set(map(self._mapping.target_of, names))
