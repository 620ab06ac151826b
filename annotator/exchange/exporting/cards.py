"""A release's data card: what someone who is handed the corpus needs to know of it."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

from django.utils import timezone

from annotator.corpus.reading import scan
from annotator.exchange.exporting.selection import SelectedCorpus
from annotator.labelling.models import Annotation
from nermodels.records import Record

#: Format 1 has no intervals, and its agreement includes answers that were revised after feedback.
CARD_FORMAT = 2


def make_card(
    name: str, selected: SelectedCorpus, parts: Mapping[str, Sequence[Record]]
) -> dict[str, Any]:
    """The card's figures, as JSON. This only reads, so it can run inside a release's snapshot."""
    project = selected.project
    records = {record.id: record for part in parts.values() for record in part}
    by_label = Counter(span.label for record in records.values() for span in record.spans or ())
    sentences: Counter[str] = Counter()
    spans: Counter[str] = Counter()
    for pk, source in scan(selected.sentences(), "document__source", size=20_000):
        if pk in records:
            sentences[source] += 1
            spans[source] += len(records[pk].spans or ())
    counts = selected.counts()
    fields = ("name", "name_en", "name_zh", "definition", "examples")
    return {
        "format": CARD_FORMAT,
        "name": name,
        "project": project.name,
        "created_at": timezone.now().isoformat(timespec="seconds"),
        "selection": asdict(selected.selection),
        "sentences": len(records),
        "spans": by_label.total(),
        "unresolved": counts["unresolved"],
        "unlabelled": counts["unlabelled"],
        "before_a_label": sum(bool(record.unknown_labels) for record in records.values()),
        "parts": {part: len(members) for part, members in parts.items()},
        "labels": [
            {**{field: getattr(label, field) for field in fields}, "spans": by_label[label.name]}
            for label in selected.labels.active
            if label.name in selected.label_names
        ],
        "sources": [
            {"name": source, "sentences": count, "spans": spans[source]}
            for source, count in sentences.most_common()
        ],
        "assistance": _assistance(selected, set(records)),
        "agreement": _agreement(selected),
        "guidelines": project.guidelines,
        "guidelines_version": project.guidelines_version,
    }


def _assistance(selected: SelectedCorpus, ids: set[Any]) -> dict[str, int]:
    """A sentence counts as assisted if anyone who labelled it was shown a suggestion."""
    rows = Annotation.objects.of(selected.project).filter(is_check=False)
    assisted, in_editor = set(), set()
    for _, sentence, suggested, save_id in scan(
        rows, "sentence", "suggested", "save_id", size=20_000
    ):
        if suggested:
            assisted.add(sentence)
        if suggested is not None or save_id is not None:
            in_editor.add(sentence)
    return {
        "assisted": len(ids & assisted),
        "unassisted": len(ids & in_editor - assisted),
        "imported": len(ids - in_editor),
    }


def _agreement(selected: SelectedCorpus) -> dict[str, Any]:
    # These load NumPy, which only a release needs here.
    from annotator.review.comparisons import current_comparisons
    from nermodels.quality.agreement import SpanTable
    from nermodels.quality.comparisons import ASSISTANCE

    latest = current_comparisons(selected.project).select()
    parts = {"all": latest}
    parts.update((name, latest.select(assistance=name)) for name in ASSISTANCE)
    totals = {name: SpanTable(part).overall() for name, part in parts.items()}
    return {
        name: {
            "sentences": each.sentences,
            "exact_f1": each.exact.value,
            "exact_interval": each.exact.interval,
            "boundary_f1": each.boundary.value,
            "boundary_interval": each.boundary.interval,
        }
        for name, each in totals.items()
        if each.sentences or name == "all"
    }
