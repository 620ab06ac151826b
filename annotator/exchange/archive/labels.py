"""A project's labels of every kind, into an archive's header and out of it."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from msgspec.structs import asdict, replace

from annotator.exchange.archive import schema
from annotator.exchange.archive.reading import damaged, too_large, validated
from annotator.projects.labels import COLOURS, MAX_LABELS, change_label
from annotator.projects.models import EarlierScope, Label, Project
from annotator.projects.scopes import check_fields_fit_kind
from annotator.projects.serializers import NewLabelSerializer
from nermodels.layers import LabelKind
from nermodels.messages import UserError


def archived_labels(project: Project) -> list[schema.Label]:
    # A later label belongs to an import that is still under way.
    labels = project.all_labels.filter(since_version__lte=project.labels_version).order_by("id")
    ids = {label.pk for label in labels}
    return [
        schema.Label(
            label.pk,
            dict(NewLabelSerializer(label).data),
            label.since_version,
            not label.is_active,
            label.merged_into_id,
            [schema.Absence(**asdict(each)) for each in label.absences or ()],
            kind=LabelKind(label.kind),
            is_default=label.is_default,
            earlier_scopes=[
                schema.EarlierScope(each.until_version, **_scope_within(each, ids))
                for each in label.earlier_scopes or ()
            ],
            **_scope_within(label, ids),
        )
        for label in labels
    ]


def _scope_within(scope: Label | EarlierScope, ids: Collection[int]) -> dict[str, Any]:
    applies_to, pairs = scope.applies_to, scope.pairs
    return {
        "applies_to": applies_to and [pk for pk in applies_to if pk in ids],
        "pairs": pairs and [(head, tail) for head, tail in pairs if head in ids and tail in ids],
    }


def check_merges(labels: Sequence[schema.Label]) -> None:
    kinds = {label.id: label.kind for label in labels}
    merges = {label.id: label.merged_into for label in labels}
    for label in labels:
        for into in {label.merged_into, *(absence.merged_into for absence in label.absences)}:
            if into is not None and kinds.get(into) != label.kind:
                raise _no_successor()
    # Take away, again and again, the labels that are merged into no other. If any remain, they are
    # merged in a circle.
    while merges:
        ends = {pk for pk, into in merges.items() if into is None}
        if not ends:
            raise _no_successor()
        merges = {
            pk: None if into in ends else into for pk, into in merges.items() if pk not in ends
        }


def _no_successor() -> UserError:
    return damaged(1, "merged labels lead to no label of their kind.", "合并的标签没有去向。")


def add_archived_labels(project: Project, labels: Sequence[schema.Label]) -> None:
    for kind in LabelKind:
        if sum(label.kind == kind and not label.retired for label in labels) > MAX_LABELS:
            raise too_large(f"{MAX_LABELS} labels in use", f" {MAX_LABELS} 个在用标签")
    rows = {}
    for label in labels:
        row = rows[label.id] = Label(
            project=project,
            kind=label.kind,
            since_version=label.since_version,
            state=Label.State.RETIRED if label.retired else Label.State.ACTIVE,
            **{"colour": COLOURS[0]} | validated(NewLabelSerializer(data=label.fields)),
        )
        change_label(row, {})  # checks that its name and key are free, and saves it
    ids = {None: None} | {old: row.pk for old, row in rows.items()}
    span_ids = {label.id: rows[label.id].pk for label in labels if label.kind == LabelKind.SPAN}
    for label in labels:
        row = rows[label.id]
        row.merged_into_id = ids[label.merged_into] if label.retired else None
        row.absences = [replace(a, merged_into=ids[a.merged_into]) for a in label.absences] or None
        row.applies_to, row.pairs = _scope_with(label, span_ids)
        row.earlier_scopes = [
            EarlierScope(each.until_version, *_scope_with(each, span_ids))
            for each in label.earlier_scopes
        ] or None
        row.is_default = label.is_default
        try:
            check_fields_fit_kind(row)
        except UserError as error:
            raise damaged(1, *error.message) from error
        row.save()


def _scope_with(
    scope: schema.Label | schema.EarlierScope, span_ids: Mapping[int, int]
) -> tuple[list[int] | None, list[list[int]] | None]:
    """Its `applies_to` and `pairs`, with this installation's ids."""
    applies_to, pairs = scope.applies_to, scope.pairs
    try:
        return (
            None if applies_to is None else [span_ids[pk] for pk in applies_to],
            None if pairs is None else [[span_ids[head], span_ids[tail]] for head, tail in pairs],
        )
    except KeyError as error:
        raise damaged(
            1, f"no span label has the id {error.args[0]}.", f"片段标签 {error.args[0]} 不存在。"
        ) from None
