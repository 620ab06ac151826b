"""Projects and labels name their state, which flags and a version of 0 used to imply."""

from typing import Any

from django.db import migrations, models

from annotator.json_fields import StructListField


def name_states(apps: Any, schema_editor: Any) -> None:
    hidden = apps.get_model("projects", "Project").objects.filter(is_hidden=True)
    hidden.update(state="opening")
    hidden.filter(name__regex="^[0-9a-f]{32}$").update(state="deleting")  # its name was freed
    hidden.filter(labels_version=0).update(state="deleted")
    apps.get_model("projects", "Label").objects.filter(retired=True).update(state="retired")
    # PostgreSQL alters no table whose changed rows still wait for their checks.
    if schema_editor.connection.vendor == "postgresql":
        schema_editor.connection.check_constraints()


class Migration(migrations.Migration):
    dependencies = [("projects", "0002_history"), ("curation", "0003_earlier_changes")]

    operations = [
        migrations.AddField(
            "project",
            "state",
            models.CharField(
                max_length=10,
                default="active",
                choices=[
                    ("active", "Active"),
                    ("opening", "Opening"),
                    ("deleting", "Deleting"),
                    ("deleted", "Deleted"),
                ],
            ),
        ),
        migrations.AddField(
            "label",
            "state",
            models.CharField(
                max_length=10,
                default="active",
                choices=[("active", "Active"), ("pending", "Pending"), ("retired", "Retired")],
            ),
        ),
        migrations.RemoveConstraint("label", "label_name"),
        migrations.RunPython(name_states, migrations.RunPython.noop),
        migrations.RemoveField("label", "retired"),
        migrations.RemoveField("project", "is_hidden"),
        migrations.AddConstraint(
            "label",
            models.UniqueConstraint(
                fields=("project", "name"), condition=models.Q(state="active"), name="label_name"
            ),
        ),
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.AlterField("label", "absences", StructListField(null=True))
            ]
        ),
    ]
