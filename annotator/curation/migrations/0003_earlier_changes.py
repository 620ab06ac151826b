"""Lets the label changes, fixes and decisions that are already stored be undone one by one.

No accepted span changes: a fix becomes the edits that lead to exactly the spans that it stored.
"""

from collections import defaultdict
from collections.abc import Iterator
from operator import eq, le
from typing import Any

from django.db import migrations
from django.db.models import Max, Q

Extents = dict[tuple[int, int], int]


def record_absences(apps: Any, _: Any) -> None:
    """A label has been away since the version after that of the last work before its retirement."""
    labels = apps.get_model("projects", "Label").objects
    changes = apps.get_model("curation", "LabelChange").objects
    for change in changes.filter(undone_at=None).exclude(kind="rename").order_by("-pk"):
        if change.into_id:  # a merge used to lower this, which is now worked out on reading
            labels.filter(pk=change.into_id).update(**change.before)
        earlier = {"project": change.project_id, "created_at__lt": change.created_at}
        versions = [
            apps.get_model("labelling", name)
            .objects.filter(**earlier)
            .aggregate(v=Max("labels_version"))["v"]
            for name in ("Annotation", "Decision")
        ]
        first = max(change.label.since_version, *(version or 0 for version in versions)) + 1
        labels.filter(pk=change.label_id).update(absences=[[first, None, change.into_id]])


class Retirements:
    """The labels that are merged or deleted now, and since when."""

    def __init__(self, apps: Any) -> None:
        changes = apps.get_model("curation", "LabelChange").objects.filter(undone_at=None)
        self.by_label = {change.label_id: change for change in changes.exclude(kind="rename")}

    def shown(self, spans: Any, moment: Any) -> Extents:
        """The label that each span showed with at some moment."""
        extents = {}
        for start, end, label in spans:
            while label in self.by_label and self.by_label[label].created_at < moment:
                label = self.by_label[label].into_id
            if label:
                extents[start, end] = label
        return extents


def edits_between(old: Extents, new: Extents) -> list[Any]:
    return [[*at, new.get(at)] for at in sorted(old | new) if old.get(at) != new.get(at)]


def live(model: Any) -> Any:
    return model.objects.filter(Q(changeset=None) | Q(changeset__state="applied"))


def by_sentence(rows: Any, *fields: str) -> dict[int, list[Any]]:
    found = defaultdict(list)
    for row in rows.order_by("pk").values_list("pk", "sentence", *fields, named=True):
        found[row.sentence].append(row)
    return found


def store(model: Any, schema_editor: Any, column: str, values: list[tuple[Any, int]]) -> None:
    """`bulk_update` would take a minute for 50,000 rows."""
    connection, field = schema_editor.connection, model._meta.get_field(column)
    with connection.cursor() as cursor:
        cursor.executemany(
            f"UPDATE {model._meta.db_table} SET {column} = %s WHERE id = %s",
            [(field.get_db_prep_save(value, connection), pk) for value, pk in values],
        )


def decisions_to_edits(apps: Any, schema_editor: Any) -> None:
    retirements = Retirements(apps)
    annotation, decision = (
        apps.get_model("labelling", name) for name in ("Annotation", "Decision")
    )
    standing = live(decision).filter(undone_at=None)
    ids = sorted(set(standing.values_list("sentence", flat=True)))
    for batch in (ids[at : at + 500] for at in range(0, len(ids), 500)):
        answers = live(annotation).filter(sentence__in=batch, is_check=False)
        annotations = by_sentence(answers, "author", "spans", "labels_version", "is_trusted")
        fields = "spans through labels_version created_at changeset__kind sentence__needed"
        decisions = by_sentence(standing.filter(sentence__in=batch), *fields.split())
        found = [
            each for pk in batch for each in edits_of(decisions[pk], annotations[pk], retirements)
        ]
        store(decision, schema_editor, "edits", [(edits, row.pk) for row, edits in found])
        fixes = [(None, row.pk) for row, edits in found if edits and row.changeset__kind == "fix"]
        store(decision, schema_editor, "spans", fixes)


def edits_of(
    decisions: list[Any], annotations: list[Any], retirements: Retirements
) -> Iterator[Any]:
    """Yield each of a sentence's decisions that was made on agreed spans, with its edits to them."""
    decided: list[Any] = []
    through = 0
    for row in decisions:
        latest = {a.author: a for a in annotations if through < a.pk <= row.through}.values()
        answers = sorted([*decided, *latest], key=lambda each: each.labels_version)
        before = [retirements.shown(each.spans, row.created_at) for each in answers]
        is_enough = (
            decided or len(latest) >= row.sentence__needed or any(a.is_trusted for a in latest)
        )
        # Only accepted sentences were fixed, so what an older answer lacks there is a newer label.
        alike = le if row.changeset__kind == "fix" else eq
        if before and is_enough and all(alike(each.items(), before[-1].items()) for each in before):
            yield row, edits_between(before[-1], retirements.shown(row.spans, row.created_at))
        decided, through = [row], max(through, row.through)


def revisions_to_edits(apps: Any, schema_editor: Any) -> None:
    """A revision that was saved while a label was away keeps that label's spans."""
    retirements, model = Retirements(apps), apps.get_model("labelling", "Annotation")
    projects = {change.project_id for change in retirements.by_label.values()}
    saves = model.objects.filter(project__in=projects, changeset=None, is_check=False)
    revised = saves.filter(is_current=False, sentence__decisions=None).values("sentence")
    found = []
    for rows in by_sentence(
        saves.filter(sentence__in=revised), "author", "spans", "created_at"
    ).values():
        if any(span[2] in retirements.by_label for row in rows for span in row.spans):
            latest: dict[int, Any] = {}
            for row in rows:
                if previous := latest.get(row.author):
                    old = retirements.shown(previous.spans, row.created_at)
                    found.append(
                        (edits_between(old, {(a, b): pk for a, b, pk in row.spans}), row.pk)
                    )
                latest[row.author] = row
    store(model, schema_editor, "edits", found)


class Migration(migrations.Migration):
    dependencies = [
        ("curation", "0002_history"),
        ("labelling", "0003_earlier_work"),
        ("projects", "0002_history"),
    ]
    operations = [
        migrations.RunPython(step, migrations.RunPython.noop)
        for step in (record_absences, decisions_to_edits, revisions_to_edits)
    ]
