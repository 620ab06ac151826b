"""What the user is told of a plan. `ImportSummarySerializer` describes the fields."""

from collections.abc import Iterator
from typing import Any

from annotator.exchange.importing.file_defaults import FileDefaults
from annotator.exchange.importing.plan import ImportPlan
from annotator.exchange.importing.planned_labels import PlannedLabels
from annotator.exchange.importing.shortcuts import describe_keys
from annotator.exchange.notes import notes_of
from annotator.labelling.allowances import SEVERAL_CATEGORIES, Allowance, is_allowed
from annotator.projects.label_set import LabelSet
from nermodels.formats.report import Kind
from nermodels.formats.source import Source
from nermodels.layers import LAYER_OF_KIND, SWITCH_NAMES, LabelKind, Layer
from nermodels.messages import Message

FILES_LISTED = 60
_MISFITS_LISTED = 200
_LEFT_OUT = {
    Layer.NESTING: Kind.NESTED,
    Layer.ATTRIBUTES: Kind.ATTRIBUTES_LEFT_OUT,
    Layer.CODES: Kind.CODES_LEFT_OUT,
    Layer.RELATIONS: Kind.RELATIONS_LEFT_OUT,
    Layer.CATEGORIES: Kind.CATEGORIES_LEFT_OUT,
}


def summarise(plan: ImportPlan, planned: PlannedLabels | None) -> dict[str, Any]:
    """`planned` is None if reading stopped at a fault."""
    mapping = plan.mapping
    labels, layer_labels = [], []
    for kind, name, target in mapping.file_labels():
        count = mapping.of_kind[kind].counts[name]
        row = {"name": name, "target": target, "is_new": mapping.of_kind[kind].is_new(target)}
        if kind == LabelKind.SPAN:
            labels.append(row | {"spans": count})
        elif kind not in SWITCH_NAMES:
            layer_labels.append(row | {"kind": kind.value, "count": count})
    active = [label for each in plan.labels.of_kind.values() for label in each]
    return {
        "counts": dict(plan.counts),
        "files": plan.files,
        "file_count": plan.file_count,
        "labels": labels,
        "layer_labels": layer_labels,
        "layers": list(_layers(plan)),
        "unknown_layers": _unknown_layers(planned) if planned else [],
        "misfits": _misfits(planned) if planned else [],
        "notes": notes_of(plan.report),
        "samples": plan.samples.chosen(),
        "label_keys": describe_keys(active, mapping.new_labels, mapping.requested_keys),
        "is_whole": planned is not None,
    }


def _layers(plan: ImportPlan) -> Iterator[dict[str, Any]]:
    for kind, layer in LAYER_OF_KIND.items():
        mapping, is_left_out = plan.mapping.of_kind[kind], layer not in plan.choices.kept_layers
        count = (
            plan.report.counts[_LEFT_OUT[layer]] if is_left_out else sum(mapping.counts.values())
        )
        if count or mapping.targets:
            is_new = layer not in plan.labels.layers and any(mapping.targets.values())
            yield {
                "layer": layer.value,
                "count": count,
                "is_new": is_new,
                "is_left_out": is_left_out,
            }


def _unknown_layers(planned: PlannedLabels) -> list[str]:
    kinds = {planned.labels.by_id[pk].kind for pk in planned.unspoken}
    names = {LabelKind.SPAN: "spans", **LAYER_OF_KIND}
    return [str(name) for kind, name in names.items() if kind in kinds]


def _misfits(planned: PlannedLabels) -> list[dict[str, Any]]:
    rows = [
        {"use": _describe(allowance, planned.labels), "count": count}
        for allowance, count in sorted(planned.needed().items(), key=lambda each: -each[1])
        if not (planned.is_new(allowance) or is_allowed(allowance, planned.labels))
    ]
    return rows[:_MISFITS_LISTED]


def _describe(allowance: Allowance, labels: LabelSet) -> Message:
    if allowance == SEVERAL_CATEGORIES:
        return Message("Several categories for one sentence", "一句话有多个类别")
    rows = [labels.by_id[pk] for pk in allowance]
    (en, *ends_en), (zh, *ends_zh) = (
        [getattr(label, field) or label.name for label in rows] for field in ("name_en", "name_zh")
    )
    if rows[0].kind == LabelKind.CODES:
        en, zh = "Codes", "编码"
    return Message(f"{en} ({' → '.join(ends_en)})", f"{zh}（{' → '.join(ends_zh)}）")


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
