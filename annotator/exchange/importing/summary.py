"""What the user is told of a plan. `ImportSummarySerializer` describes the fields."""

from math import ceil
from typing import Any

from annotator.exchange.importing.file_defaults import FileDefaults
from annotator.exchange.importing.label_mapping import LabelMapping
from annotator.exchange.importing.plan import ImportPlan
from annotator.exchange.importing.shortcuts import describe_keys
from annotator.exchange.notes import notes_of
from nermodels.formats.report import Place
from nermodels.formats.source import Source
from nermodels.markup import Markup
from nermodels.records import Record

SAMPLES_SHOWN = 4
FILES_LISTED = 60
_SAMPLE_LENGTH = 160


def summarise(plan: ImportPlan, *, is_whole: bool) -> dict[str, Any]:
    """`is_whole` is False if reading stopped at a fault."""
    mapping, new = plan.mapping, plan.mapping.new_labels
    return {
        "counts": dict(plan.counts),
        "files": plan.files,
        "file_count": plan.file_count,
        "labels": [
            {"name": name, "spans": mapping.counts[name], "target": target, "is_new": target in new}
            for name, target in mapping.targets.items()
        ],
        "notes": notes_of(plan.report),
        "samples": plan.samples[:: ceil(len(plan.samples) / SAMPLES_SHOWN) or 1],
        "label_keys": describe_keys(plan.labels.active, new, mapping.requested_keys),
        "is_whole": is_whole,
    }


def describe_file(source: Source, defaults: FileDefaults, records: int | None) -> dict[str, Any]:
    return {
        "name": source.name,
        "format": source.format,
        "encoding": source.known_encoding,
        "records": records,
        "annotator": defaults.author,
        "split": defaults.split or "",
        "columns": source.columns,
        "question_columns": source.question_columns,
        "answer_columns": source.answer_columns,
    }


def describe_sample(record: Record, place: Place, mapping: LabelMapping) -> dict[str, Any]:
    text = record.text
    markup = record.markup or Markup([suggestion.span for suggestion in record.suggestions])
    return {
        "text": text[:_SAMPLE_LENGTH] + "…" * (len(text) > _SAMPLE_LENGTH),
        "spans": [
            {"start": span.start, "end": span.end, "label": span.label}
            for span in mapping.resolve(markup).spans
            if span.end <= _SAMPLE_LENGTH
        ],
        "suggested": record.markup is None,
        "place": place.message,
    }
