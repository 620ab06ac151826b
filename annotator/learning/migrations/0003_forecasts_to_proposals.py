"""The models' pooled candidates for a sentence become a stored proposal from each model."""

from functools import cache
from typing import Any

from django.db import migrations

from annotator.bulk import batched

#: Too small to change a rounded average, but it keeps the credit with the model that had it.
LEAD = 0.0001


def split_forecasts(apps: Any, schema_editor: Any) -> None:
    """Each model gets the pooled confidences, so their average is what it was."""
    forecasts = apps.get_model("learning", "Forecast").objects
    versions = apps.get_model("learning", "Version").objects
    suggesters = apps.get_model("suggestions", "StoredSuggester").objects
    proposal = apps.get_model("suggestions", "StoredProposal")

    @cache
    def suggester_of(project: int, number: int) -> Any:
        name = versions.get(project=project, number=number).model
        return suggesters.create(project_id=project, kind="model", name=name, version=number)

    fields = "sentence", "sentence__project", "candidates", "quick", "main"
    for ids in batched(list(forecasts.values_list("pk", flat=True))):
        rows = []
        for pk, project, pooled, *numbers in forecasts.filter(pk__in=ids).values_list(*fields):
            models = [suggester_of(project, number) for number in numbers if number]
            for model in models:
                leads = {f"{model.name} v{model.version}": LEAD if len(models) > 1 else 0}
                candidates = [
                    [*span, round(confidence + leads.get(source, 0), 4)]
                    for *span, confidence, source in pooled
                ]
                rows.append(proposal(sentence_id=pk, suggester=model, candidates=candidates))
        proposal.objects.bulk_create(rows)


class Migration(migrations.Migration):
    dependencies = [("learning", "0002_what_was_learnt"), ("suggestions", "0001_initial")]

    operations = [migrations.RunPython(split_forecasts, migrations.RunPython.noop)]
