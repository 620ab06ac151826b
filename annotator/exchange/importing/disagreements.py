"""Counting the sentences that an import leaves to a reviewer, since their annotations differ."""

from collections import defaultdict
from collections.abc import Iterable

from annotator.exchange.importing.documents import ImportSentence
from annotator.exchange.importing.label_mapping import LabelMapping
from annotator.exchange.importing.stored_documents import ACCEPTED
from nermodels.markup import Markup


class Disagreements:
    def __init__(self, mapping: LabelMapping) -> None:
        self._mapping = mapping
        #: The upload's annotations so far of each of the project's sentences, by author.
        self._uploaded: dict[int, dict[str, Markup]] = defaultdict(dict)
        #: The ids of the sentences on which the upload differs from itself or from the project.
        self.stored_ids: set[int] = set()

    def in_new(self, sentence: ImportSentence) -> bool:
        """Whether the annotations of a sentence that is new to the project differ."""
        annotations = sentence.annotations
        return len(annotations) > 1 and self._differ(annotations.values(), sentence)

    def add_to_stored(self, stored: ImportSentence, new: ImportSentence, author: str) -> None:
        """Take in one more annotation of a sentence that the project has."""
        uploaded = self._uploaded[stored.id]
        uploaded[author] = new.annotations[author]
        earlier = dict(stored.annotations)
        accepted = earlier.pop(ACCEPTED, None)
        unrevised = [markup for name, markup in earlier.items() if name not in uploaded]
        # Accepted markup speaks for all earlier work, unless that work is what is being revised.
        if accepted is not None and (unrevised or accepted not in earlier.values()):
            unrevised = [accepted]
        unknown = self._mapping.new_labels if unrevised else ()
        if self._differ([*unrevised, *uploaded.values()], stored, new, unknown=unknown):
            self.stored_ids.add(stored.id)
        else:
            self.stored_ids.discard(stored.id)

    def _differ(
        self, answers: Iterable[Markup], *sentences: ImportSentence, unknown: Iterable[str] = ()
    ) -> bool:
        """A label that one of the authors could not use makes no difference."""
        mapping = self._mapping
        names = {name for s in sentences for each in s.unknown_labels.values() for name in each}
        ignored = {*map(mapping.target_of, names), *unknown}
        return len({mapping.resolve(markup).without(ignored) for markup in answers}) > 1
