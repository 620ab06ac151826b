"""Markup is read as a typed value. No row is rewritten."""

from django.db import migrations

from annotator.corpus.fields import MarkupField


class Migration(migrations.Migration):
    dependencies = [("review", "0003_contested_spans")]

    operations = [
        migrations.RenameField("suspect", "spans", "markup"),
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.AlterField("suspect", "markup", MarkupField(null=True)),
                migrations.AlterField("suspect", "proposal", MarkupField()),
            ]
        ),
    ]
