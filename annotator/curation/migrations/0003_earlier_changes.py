"""Lets the label changes, fixes and decisions that are already stored be undone one by one.

No accepted span changes: a fix becomes the edits that lead to exactly the spans that it stored.
"""

from itertools import groupby
from typing import Any

from django.db import migrations
from django.db.models import Max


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


def decisions_to_edits(apps: Any, _: Any) -> None:
    live = {"applied", None}
    retirements = apps.get_model("curation", "LabelChange").objects.filter(undone_at=None)
    retired = {c.label_id: c for c in retirements.exclude(kind="rename")}
    decisions = apps.get_model("labelling", "Decision").objects
    standing = decisions.filter(undone_at=None).select_related("changeset", "sentence")
    for _sentence, group in groupby(standing.order_by("sentence", "pk"), lambda d: d.sentence_id):
        decided: list[Any] = []
        through = 0
        for decision in (d for d in group if (d.changeset and d.changeset.state) in live):

            def seen(spans: Any, moment: Any = decision.created_at) -> dict[tuple[int, int], int]:
                shown = {}
                for start, end, label in spans:
                    while label in retired and retired[label].created_at < moment:
                        label = retired[label].into_id
                    if label:
                        shown[start, end] = label
                return shown

            rows = decision.sentence.annotations.filter(pk__gt=through, pk__lte=decision.through)
            latest = {
                a.author_id: a
                for a in rows.filter(is_check=False).select_related("changeset").order_by("pk")
                if (a.changeset and a.changeset.state) in live
            }
            before = [seen(spans) for spans in (*decided, *(a.spans for a in latest.values()))]
            was_enough = (
                decided
                or len(latest) >= decision.sentence.needed
                or any(a.is_trusted for a in latest.values())
            )
            if before and was_enough and all(each == before[0] for each in before):
                old, new = before[0], seen(decision.spans)
                edits = [
                    [*at, new.get(at)] for at in sorted(old | new) if old.get(at) != new.get(at)
                ]
                is_fix = decision.changeset and decision.changeset.kind == "fix" and edits
                decisions.filter(pk=decision.pk).update(
                    edits=edits, spans=None if is_fix else decision.spans
                )
            decided, through = [decision.spans], max(through, decision.through)


class Migration(migrations.Migration):
    dependencies = [
        ("curation", "0002_history"),
        ("labelling", "0003_earlier_work"),
        ("projects", "0002_history"),
    ]
    operations = [
        migrations.RunPython(step, migrations.RunPython.noop)
        for step in (record_absences, decisions_to_edits)
    ]
