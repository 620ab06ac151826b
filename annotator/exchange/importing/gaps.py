"""Labels that a file's records say did not exist when they were labelled.

A project keeps this as the version of its label set that each annotation knew. So it can hold a
record's gap only if those labels came to the project after the record's others.
"""

from collections import Counter
from collections.abc import Iterable, Mapping

from annotator.exchange.importing.labels import LabelMapping
from annotator.projects.label_set import LabelSet
from nermodels.formats.report import Place


class Gaps:
    def __init__(self, labels: LabelSet, mapping: LabelMapping) -> None:
        self._labels, self._mapping = labels, mapping
        self._first_met: dict[frozenset[str], Place] = {}

    def meet(self, unknown: frozenset[str], place: Place) -> None:
        self._first_met.setdefault(unknown, place)

    def delays(self) -> Counter[str]:
        """The more of the gaps that a label is in, the later it was added."""
        return Counter(name for gap in self._first_met for name in self._targets(gap))

    def versions(self, since: Mapping[str, int]) -> dict[frozenset[str], int]:
        """For each gap that has a label in `since`, the last version before its labels."""
        return {
            gap: min(firsts) - 1
            for gap in self._first_met
            if (firsts := [since[name] for name in self._targets(gap) if name in since])
        }

    def check(self) -> None:
        since = self._labels.since_versions()
        following, delays = max(since.values(), default=0) + 1, self.delays()
        since |= {name: following + delays[name] for name in self._mapping.new}
        used = set(self._mapping.targets.values()) & since.keys()
        for gap, version in self.versions(since).items():
            unknown = self._targets(gap)
            if later := sorted(name for name in used - unknown if since[name] > version):
                early = min(name for name in unknown if since.get(name) == version + 1)
                raise self._first_met[gap].error(
                    f"This record was labelled with “{later[0]}” but before “{early}” existed. The "
                    f"project did not get them in that order, so “{early}” would count as absent. "
                    f"Import into a project that lacks “{early}”, or import as suggestions.",
                    f"这条记录标注时已有“{later[0]}”，还没有“{early}”。本项目的标签不是按这个顺序"
                    f"添加的，“{early}”会被当作未出现。请导入到没有“{early}”的项目，或作为建议导入。",
                )

    def _targets(self, names: Iterable[str]) -> set[str]:
        return set(map(self._mapping.target_of, names))
