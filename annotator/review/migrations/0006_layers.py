from typing import Any

from django.db import migrations, models


def delete_rows_of_layers(apps: Any, schema_editor: Any) -> None:
    """Without the new columns, these would read as being about spans."""
    apps.get_model("review", "InconsistentTerm").objects.filter(of_codes=True).delete()
    apps.get_model("review", "Notice").objects.exclude(layer="span").delete()


class Migration(migrations.Migration):
    dependencies = [
        ("review", "0005_plain_names"),
    ]

    operations = [
        migrations.AddField(
            model_name="grade",
            name="layers_correct",
            field=models.IntegerField(db_default=0, default=0),
        ),
        migrations.AddField(
            model_name="grade",
            name="layers_missed",
            field=models.IntegerField(db_default=0, default=0),
        ),
        migrations.AddField(
            model_name="grade",
            name="layers_spurious",
            field=models.IntegerField(db_default=0, default=0),
        ),
        migrations.AddField(
            model_name="inconsistentterm",
            name="of_codes",
            field=models.BooleanField(db_default=False),
        ),
        migrations.AddField(
            model_name="notice",
            name="layer",
            field=models.CharField(
                choices=[
                    ("span", "span"),
                    ("attribute", "attribute"),
                    ("code", "code"),
                    ("relation", "relation"),
                    ("category", "category"),
                ],
                db_default="span",
                max_length=10,
            ),
        ),
        migrations.AlterField(
            model_name="notice",
            name="kind",
            field=models.CharField(
                choices=[
                    ("label", "Label"),
                    ("person", "Person"),
                    ("known_answers", "Known Answers"),
                    ("layer", "Layer"),
                ],
                max_length=20,
            ),
        ),
        migrations.RunPython(migrations.RunPython.noop, delete_rows_of_layers),
    ]
