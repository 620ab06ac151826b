"""Each suggestion that a person was shown names its suggester, in place of a `source` string."""

from typing import Any

from django.db import migrations
from msgspec import to_builtins

from annotator.bulk import batched
from annotator.json_fields import StructListField
from nermodels.suggestions.proposals import SuggesterId


def name_suggesters(apps: Any, schema_editor: Any) -> None:
    annotations = apps.get_model("labelling", "Annotation").objects
    assisted = annotations.filter(suggested__isnull=False).exclude(suggested=[])
    connection, field = schema_editor.connection, annotations.model._meta.get_field("suggested")
    for ids in batched(list(assisted.values_list("pk", flat=True))):
        rows = []
        for pk, old in annotations.filter(pk__in=ids).values_list("pk", "suggested"):
            new = [[*span, to_builtins(SuggesterId.from_source(source))] for *span, source in old]
            rows.append((field.get_db_prep_save(new, connection), pk))
        # `bulk_update` would keep a large site down for minutes.
        with connection.cursor() as cursor:
            cursor.executemany("UPDATE labelling_annotation SET suggested = %s WHERE id = %s", rows)


class Migration(migrations.Migration):
    dependencies = [("labelling", "0004_markup")]

    operations = [
        migrations.RunPython(name_suggesters, migrations.RunPython.noop),
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.AlterField("annotation", "suggested", StructListField(null=True))
            ]
        ),
    ]
