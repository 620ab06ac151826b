from typing import Any

from django.db import migrations, models
from django.db.models import F


def note_contested_spans(apps: Any, schema_editor: Any) -> None:
    suspects = apps.get_model("review", "Suspect").objects.filter(dismissed=False)
    suspects.exclude(revision=F("sentence__revision")).delete()
    for pk, spans in list(suspects.values_list("pk", "sentence__spans")):
        suspects.filter(pk=pk).update(spans=spans)


class Migration(migrations.Migration):
    dependencies = [("review", "0002_independent_answers")]

    operations = [
        migrations.AddField("suspect", "spans", models.JSONField(null=True)),
        migrations.RunPython(note_contested_spans, migrations.RunPython.noop),
        # The default lets the migration be reversed.
        migrations.AlterField("suspect", "revision", models.BigIntegerField(default=-1)),
        migrations.RemoveField("suspect", "revision"),
    ]
