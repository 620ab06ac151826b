"""Two columns are renamed, and markup is read as a typed value. No row is rewritten."""

from django.db import migrations, models

from annotator.corpus.fields import MarkupField


class Migration(migrations.Migration):
    dependencies = [
        ("corpus", "0002_history"),
        ("curation", "0003_earlier_changes"),
        ("review", "0003_contested_spans"),
    ]

    operations = [
        migrations.RenameField("sentence", "spans", "markup"),
        migrations.SeparateDatabaseAndState(
            state_operations=[migrations.AlterField("sentence", "markup", MarkupField(null=True))]
        ),
        migrations.RemoveIndex("sentence", "sentence_lot"),
        migrations.RemoveIndex("sentence", "sentence_check"),
        migrations.RenameField("sentence", "lot", "shuffle_key"),
        migrations.AddIndex(
            "sentence",
            models.Index(
                fields=["project", "split", "shuffle_key", "changeset"],
                condition=models.Q(state="open"),
                name="sentence_shuffled",
            ),
        ),
        migrations.AddIndex(
            "sentence",
            models.Index(
                fields=["project", "shuffle_key"],
                condition=models.Q(is_check=True),
                name="sentence_check",
            ),
        ),
    ]
