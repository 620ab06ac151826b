"""Sentences with everyone's markup, gathered from files."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from nermodels.markup import Markup
from nermodels.records import Record


@dataclass(slots=True)
class Item[L: (str, int) = str]:
    text: str
    readings: dict[str, Markup[L]]  #: by annotator
    id: str | int | None = None
    meta: dict[str, Any] = field(default_factory=dict)
    #: Labels that did not exist when one of the readings was made.
    unknown_labels: frozenset[L] = frozenset()
    #: Which of them each annotator lacked. Anyone who is not in it lacked them all.
    unknown_by: dict[str, frozenset[L]] = field(default_factory=dict)

    def unknown_to(self, annotator: str) -> frozenset[L]:
        return self.unknown_by.get(annotator, self.unknown_labels)


def records_to_items(files: Mapping[str, Iterable[Record]]) -> list[Item]:
    """Gather each sentence's records. A record that names no annotator takes its file's name.

    Texts match with white space ignored, since people add and delete it in YEDDA as they work.
    """
    items: dict[tuple[str, int], Item] = {}
    readings: list[tuple[tuple[str, int], str, str, Markup, frozenset[str]]] = []
    for name, stream in files.items():
        records = list(stream)
        ids_name_sentences = _annotators_share_ids(records)
        ids: defaultdict[str, dict[object, int]] = defaultdict(dict)
        repeats: Counter[tuple[str, str]] = Counter()
        for record in records:
            annotator, characters = record.annotator or name, "".join(record.text.split())
            if ids_name_sentences and record.id is not None:
                occurrence = ids[characters].setdefault(record.id, len(ids[characters]))
            else:
                occurrence = repeats[annotator, characters]
                repeats[annotator, characters] += 1
            key = (characters, occurrence)
            item = items.setdefault(key, Item(record.text, {}, record.id, record.meta))
            if record.markup is not None:
                item.unknown_labels |= record.unknown_labels
                markup = move_markup(record.markup, record.text, item.text)
                readings.append((key, annotator, name, markup, record.unknown_labels))

    # Two tools' exports may both say "admin". Neither reading may replace the other.
    times = Counter(row[:2] for row in {row[:3] for row in readings})
    namesakes = {annotator for (_, annotator), count in times.items() if count > 1}
    for key, annotator, name, markup, unknown in readings:
        person = f"{annotator} ({name})" if annotator in namesakes else annotator
        items[key].readings[person], items[key].unknown_by[person] = markup, unknown
    return list(items.values())


def _annotators_share_ids(records: Sequence[Record]) -> bool:
    """Whether the ids name sentences, and so tell repeated texts apart, rather than rows."""
    named = {(record.id, record.annotator) for record in records if record.id is not None}
    return len({id for id, _ in named}) < len(named)


def move_markup[L: (str, int)](markup: Markup[L], source: str, target: str) -> Markup[L]:
    """Carry markup to a text that differs in white space alone, and trim its spans' ends."""
    if source == target and not any(
        source[span.start].isspace() or source[span.end - 1].isspace() for span in markup.spans
    ):
        return markup
    return markup.moved(extent_mover(source, target))


def extent_mover(source: str, target: str) -> Callable[[int, int], tuple[int, int] | None]:
    """Finds an extent's characters in a text that differs in white space alone. None if blank."""
    old, new = ([at for at, c in enumerate(text) if not c.isspace()] for text in (source, target))

    def place(start: int, end: int) -> tuple[int, int] | None:
        first, stop = bisect_left(old, start), bisect_left(old, end)
        return (new[first], new[stop - 1] + 1) if first < stop else None

    return place
