"""Fills in, for work that is already stored, what saves, send-backs and rounds now record."""

from typing import Any

from django.db import migrations
from django.db.models import Exists, OuterRef, Q, Subquery


def mark_sent_back(apps: Any, _: Any) -> None:
    """A sentence that was given to someone who had labelled it was sent back."""
    annotations = apps.get_model("labelling", "Annotation").objects
    claims, exposure = (
        apps.get_model("labelling", "Claim").objects,
        apps.get_model("labelling", "Exposure"),
    )
    own = annotations.filter(sentence=OuterRef("sentence"), author=OuterRef("author"))
    returned = claims.filter(Exists(own))
    returned.filter(kind="assigned").update(kind="sent_back")
    # Skipping used to turn these into plain skips, which nothing brought back.
    returned.filter(kind="skipped").exclude(note="").update(kind="sent_back", is_postponed=True)
    exposure.objects.bulk_create(
        exposure(sentence_id=sentence, author_id=author)
        for sentence, author in claims.filter(kind="sent_back").values_list("sentence", "author")
    )
    claims.filter(kind__in=["reserved", "skipped"], sentence__is_check=True).update(is_check=True)


def mark_informed(apps: Any, _: Any) -> None:
    """A revision after a reviewer's word is not independent, nor is a save of accepted spans."""
    annotations = apps.get_model("labelling", "Annotation").objects
    before = {"sentence": OuterRef("sentence"), "created_at__lt": OuterRef("created_at")}
    comments = apps.get_model("labelling", "Comment").objects.filter(**before)
    decisions = apps.get_model("labelling", "Decision").objects.filter(**before, changeset=None)
    saves = annotations.filter(changeset=None)
    saves.filter(
        Exists(annotations.filter(**before, author=OuterRef("author"))),
        Exists(comments.exclude(author=OuterRef("author"))) | Exists(decisions),
    ).update(is_independent=False)
    shown = saves.filter(suggested__icontains='"accepted"')
    copies = annotations.filter(pk__in=shown.values("pk"), sentence=OuterRef("sentence"))
    saves.filter(Exists(copies.filter(author=OuterRef("author"), pk__lte=OuterRef("pk")))).update(
        is_independent=False
    )


def waive_review(apps: Any, _: Any) -> None:
    """What one person's word made accepted, before review was required, stays accepted."""
    here = {"sentence": OuterRef("pk")}
    annotations = apps.get_model("labelling", "Annotation").objects.filter(**here)
    decisions = apps.get_model("labelling", "Decision").objects.filter(**here)
    apps.get_model("corpus", "Sentence").objects.filter(
        ~Exists(annotations.filter(is_current=True, is_trusted=True)),
        ~Exists(decisions.filter(Q(changeset=None), undone_at=None)),
        project__require_review=True,
        state="accepted",
        answers=1,
    ).update(review_waived=True)


def date_rounds(apps: Any, _: Any) -> None:
    project = apps.get_model("projects", "Project").objects.filter(pk=OuterRef("project"))
    rounds = apps.get_model("labelling", "Round").objects
    rounds.update(labels_version=Subquery(project.values("labels_version")))


class Migration(migrations.Migration):
    dependencies = [("labelling", "0002_history"), ("corpus", "0002_history")]
    operations = [
        migrations.RunPython(step, migrations.RunPython.noop)
        for step in (mark_sent_back, mark_informed, waive_review, date_rounds)
    ]
