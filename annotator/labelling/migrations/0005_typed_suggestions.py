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
    for ids in batched(list(assisted.values_list("pk", flat=True))):
        rows = list(annotations.filter(pk__in=ids).only("suggested"))
        for row in rows:
            row.suggested = [
                [*span, to_builtins(SuggesterId.from_source(source))]
                for *span, source in row.suggested
            ]
        annotations.bulk_update(rows, ["suggested"])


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
