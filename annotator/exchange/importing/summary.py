"""What the user is told of a plan. `ImportSummarySerializer` describes the fields."""

from collections.abc import Iterator
from typing import Any

from annotator.exchange.importing.file_defaults import FileDefaults
from annotator.exchange.importing.plan import ImportPlan
from annotator.exchange.importing.planned_labels import PlannedLabels
from annotator.exchange.importing.shortcuts import describe_keys
from annotator.exchange.notes import notes_of
from annotator.labelling.allowances import SEVERAL_CATEGORIES, Allowance
from annotator.projects.attributes import describe_labels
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
        **(_unspoken(planned) if planned else {}),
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


def _unspoken(planned: PlannedLabels) -> dict[str, Any]:
    """The layers that some file says nothing of and, if it has some attributes, the others."""
    labels, names = planned.labels, {LabelKind.SPAN: "spans", **LAYER_OF_KIND}
    layers = [
        str(names[kind])
        for kind in names
        if labels.of_kind[kind] and planned.unspoken.issuperset(labels.ids_by_kind[kind].values())
    ]
    values = [each for each in labels.of_kind[LabelKind.ATTRIBUTE] if each.pk in planned.unspoken]
    shown = [] if Layer.ATTRIBUTES in layers else values
    return {"unknown_layers": layers, "unknown_attributes": describe_labels(shown)}


def _misfits(planned: PlannedLabels) -> list[dict[str, Any]]:
    return [
        {"use": _describe(allowance, planned.labels), "count": count}
        for allowance, count in planned.needed.most_common()
        if allowance in planned.misfits
    ][:_MISFITS_LISTED]


def _describe(allowance: Allowance, labels: LabelSet) -> Message:
    if allowance == SEVERAL_CATEGORIES:
        return Message("Several categories for one sentence", "一句话有多个类别")
    rows = [labels.by_id[pk] for pk in allowance]
    (en, *ends_en), (zh, *ends_zh) = (
        [getattr(label, field) for label in rows] for field in ("name_en", "name_zh")
    )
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
