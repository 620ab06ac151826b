import django.db.models.deletion
from django.db import migrations, models

import annotator.json_fields


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("corpus", "0004_purging_state"),
        ("projects", "0003_named_states"),
    ]

    operations = [
        migrations.CreateModel(
            name="StoredSuggester",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("kind", models.CharField(max_length=20)),
                ("name", models.CharField(max_length=100)),
                ("version", models.BigIntegerField()),
                (
                    "changeset",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="corpus.changeset",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="projects.project",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="StoredProposal",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("candidates", annotator.json_fields.StructListField()),
                (
                    "sentence",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="proposals",
                        to="corpus.sentence",
                    ),
                ),
                (
                    "suggester",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="suggestions.storedsuggester",
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="storedsuggester",
            constraint=models.UniqueConstraint(
                fields=("project", "kind", "name", "version"), name="one_suggester"
            ),
        ),
        migrations.AddConstraint(
            model_name="storedproposal",
            constraint=models.UniqueConstraint(
                fields=("sentence", "suggester"), name="one_proposal"
            ),
        ),
    ]
