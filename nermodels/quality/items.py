"""Sentences with everyone's spans, gathered from files."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from nermodels.records import Record
from nermodels.spans import Span


@dataclass(slots=True)
class Item:
    text: str
    readings: dict[str, Sequence[Span]]  #: by annotator
    id: str | int | None = None
    meta: dict[str, Any] = field(default_factory=dict)
    #: Labels that did not exist when one of the readings was made.
    unknown_labels: frozenset[str] = frozenset()


def records_to_items(files: Mapping[str, Iterable[Record]]) -> list[Item]:
    """Gather each sentence's records. A record that names no annotator takes its file's name.

    Texts match with white space ignored, since people add and delete it in YEDDA as they work.
    """
    items: dict[tuple[str, int], Item] = {}
    readings: list[tuple[tuple[str, int], str, str, Sequence[Span]]] = []
    for name, stream in files.items():
        records = list(stream)
        ids_name_sentences = _annotators_share_ids(records)
        ids: defaultdict[str, dict[object, int]] = defaultdict(dict)
        repeats: Counter[tuple[str, str]] = Counter()
        for record in records:
            annotator, letters = record.annotator or name, "".join(record.text.split())
            if ids_name_sentences and record.id is not None:
                occurrence = ids[letters].setdefault(record.id, len(ids[letters]))
            else:
                occurrence = repeats[annotator, letters]
                repeats[annotator, letters] += 1
            key = (letters, occurrence)
            item = items.setdefault(key, Item(record.text, {}, record.id, record.meta))
            if record.spans is not None:
                item.unknown_labels |= record.unknown_labels
                spans = move_spans(record.spans, record.text, item.text)
                readings.append((key, annotator, name, spans))

    # Two tools' exports may both say "admin". Neither reading may replace the other.
    times = Counter(row[:2] for row in {row[:3] for row in readings})
    namesakes = {annotator for (_, annotator), count in times.items() if count > 1}
    for key, annotator, name, spans in readings:
        items[key].readings[f"{annotator} ({name})" if annotator in namesakes else annotator] = (
            spans
        )
    return list(items.values())


def _annotators_share_ids(records: Sequence[Record]) -> bool:
    """Tell ids of sentences, which separate repeated texts, from ids of rows, which do not."""
    named = {(record.id, record.annotator) for record in records if record.id is not None}
    return len({id for id, _ in named}) < len(named)


def move_spans(spans: Sequence[Span], source: str, target: str) -> Sequence[Span]:
    """Carry spans to a text that differs in white space alone, and trim it from their ends."""
    if source == target and not any(
        source[start].isspace() or source[end - 1].isspace() for start, end, _ in spans
    ):
        return spans
    old, new = ([at for at, c in enumerate(text) if not c.isspace()] for text in (source, target))
    ranks = ((bisect_left(old, s.start), bisect_left(old, s.end), s.label) for s in spans)
    return [
        Span(new[first], new[stop - 1] + 1, label) for first, stop, label in ranks if first < stop
    ]
