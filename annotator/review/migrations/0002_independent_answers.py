from typing import Any

from django.db import migrations, models


def compare_afresh(apps: Any, schema_editor: Any) -> None:
    """The stored rows have another layout, and count answers that were made after feedback."""
    for name in ("Comparison", "Grade"):
        apps.get_model("review", name).objects.all().delete()
    apps.get_model("review", "Standing").objects.update(compared_revision=-1, watched_revision=-1)


class Migration(migrations.Migration):
    dependencies = [("review", "0001_initial")]

    operations = [
        migrations.AddField("grade", "round", models.IntegerField(null=True)),
        migrations.AlterField("grade", "is_check", models.BooleanField(default=False)),
        *(
            migrations.AlterField("grade", name, models.IntegerField(default=0))
            for name in ("correct", "spurious", "missed", "wrong_shown", "wrong_kept")
        ),
        migrations.RunPython(compare_afresh, compare_afresh),
    ]
