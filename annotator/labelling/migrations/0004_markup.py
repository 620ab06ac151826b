"""Markup and edits are read as typed values. No row is rewritten."""

from django.db import migrations

from annotator.corpus.fields import MarkupField
from annotator.json_fields import StructListField


class Migration(migrations.Migration):
    dependencies = [("labelling", "0003_earlier_work"), ("corpus", "0003_markup")]

    operations = [
        migrations.RenameField("annotation", "spans", "markup"),
        migrations.RenameField("decision", "spans", "markup"),
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.AlterField("annotation", "markup", MarkupField()),
                migrations.AlterField("decision", "markup", MarkupField(null=True)),
                migrations.AlterField("annotation", "edits", StructListField(null=True)),
                migrations.AlterField("decision", "edits", StructListField(null=True)),
            ]
        ),
    ]
