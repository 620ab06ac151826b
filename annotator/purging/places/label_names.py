"""Masking labels' names, which must stay distinct and keep the form `attribute=value`."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from django.db import transaction

from annotator.projects.attributes import NAMES, is_choice_value
from annotator.projects.models import Label
from annotator.purging.matching import MASK, Phrase
from annotator.purging.places.base import Hit, Search
from annotator.purging.places.masking import Columns, map_user_text
from nermodels.layers import SWITCH_NAMES, LabelKind

_LONGEST = 100


def _masked_parts(name: str, phrase: Phrase) -> tuple[str, str]:
    """Mask `attribute=value` on each side of the sign, so that the values of a choice stay one."""
    attribute, value = map(phrase.masked, name.split("=", 1))
    if phrase.find(f"{attribute}={value}") and not phrase.find(f"{attribute}="):
        value = MASK * len(value)
    if phrase.find(f"{attribute}={value}"):
        attribute = MASK * len(attribute)
    return attribute, value


class LabelColumns(Columns):
    """A switch's names are the program's own words, and stay."""

    def find(self, search: Search) -> Iterator[Hit]:
        for label in self.rows(search.project).order_by("pk"):
            names = [] if label.kind in SWITCH_NAMES else [getattr(label, name) for name in NAMES]
            texts = [*names, label.definition, *map(str, label.examples)]
            if excerpt := search.phrase.first_in(texts):
                yield Hit(label.pk, None, excerpt)

    def remove(self, search: Search, hits: list[Hit]) -> None:
        if not hits:
            return
        with transaction.atomic():
            search.project.lock_and_refresh()
            labels = list(self.rows(search.project).order_by("pk"))
            for kind in set(LabelKind) - SWITCH_NAMES.keys():
                for field in NAMES:
                    _mask_names([a for a in labels if a.kind == kind], field, search.phrase)
            for label in labels:
                label.definition = search.phrase.masked(label.definition)
                label.examples = map_user_text(label.examples, search.phrase.masked, "examples")
                label.save(update_fields=self.names.split())


def _mask_names(labels: Sequence[Label], field: str, phrase: Phrase) -> None:
    """Names that were equal stay equal, and those that differed still differ."""
    firsts, values = _Masks(), defaultdict[str, _Masks](_Masks)
    for label in labels:
        name = getattr(label, field)
        if is_choice_value(label) and "=" in name:
            (first, value), masks = name.split("=", 1), _masked_parts(name, phrase)
            firsts.add(first, masks[0], label)
            values[first].add(value, masks[1], label)
        else:
            firsts.add(name, phrase.masked(name), label)
    for label in labels:
        name = getattr(label, field)
        if is_choice_value(label) and "=" in name:
            first, value = name.split("=", 1)
            name = f"{firsts.distinct(first)}={values[first].distinct(value)}"
        else:
            name = firsts.distinct(name)
        setattr(label, field, name)


class _Masks:
    """Some words that must stay distinct, each with its masked form."""

    def __init__(self) -> None:
        self._masks: dict[str, tuple[str, int]] = {}

    def add(self, word: str, masked: str, label: Label) -> None:
        self._masks.setdefault(word, (masked, label.pk))

    def distinct(self, word: str) -> str:
        """Of words with one masked form, all but the first end in their label's id."""
        masked, pk = self._masks[word]
        alike = [each for each, (form, _) in self._masks.items() if form == masked]
        if word == (masked if masked in alike else alike[0]):
            return masked
        return f"{masked[: _LONGEST // 4]}-{pk}"
