"""Counting the sentences that an import leaves to a reviewer, since their annotations differ."""

from collections import defaultdict
from collections.abc import Iterable

from annotator.exchange.importing.drafts import Part, Spans
from annotator.exchange.importing.labels import LabelMapping
from annotator.exchange.importing.matching import ACCEPTED


class Differences:
    def __init__(self, mapping: LabelMapping) -> None:
        self._mapping = mapping
        #: What the upload says of each of the project's sentences so far, by author.
        self._given: dict[int, dict[str, Spans]] = defaultdict(dict)
        #: The ids of those on which it differs from itself or from the project.
        self.stored: set[int] = set()

    def in_new(self, part: Part) -> bool:
        """Whether the annotations of a sentence that the upload brings differ."""
        return len(part.annotations) > 1 and self._differ(part.annotations.values(), part)

    def meet(self, stored: Part, new: Part, author: str) -> None:
        """Take in one more annotation of a sentence that the project has."""
        given = self._given[stored.id]
        given[author] = new.annotations[author]
        earlier = dict(stored.annotations)
        accepted = earlier.pop(ACCEPTED, None)
        standing = [spans for name, spans in earlier.items() if name not in given]
        # Accepted spans speak for all earlier work, unless that work is what is being revised.
        if accepted is not None and (standing or accepted not in earlier.values()):
            standing = [accepted]
        unknown = self._mapping.new if standing else ()
        if self._differ([*standing, *given.values()], stored, new, unknown=unknown):
            self.stored.add(stored.id)
        else:
            self.stored.discard(stored.id)

    def _differ(self, answers: Iterable[Spans], *parts: Part, unknown: Iterable[str] = ()) -> bool:
        """A label that one of the authors could not use makes no difference."""
        mapping = self._mapping
        names = {name for part in parts for names in part.unknown.values() for name in names}
        ignored = {*map(mapping.target_of, names), *unknown}
        known = ([s for s in mapping.resolved(spans) if s[2] not in ignored] for spans in answers)
        return len(set(map(tuple, known))) > 1
