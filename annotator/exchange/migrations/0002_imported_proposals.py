"""Imported suggestions become stored proposals, each under the import that brought it."""

from collections import defaultdict
from functools import cache
from typing import Any

from django.db import migrations

from annotator.bulk import batched


def store_as_proposals(apps: Any, schema_editor: Any) -> None:
    """A sentence showed its latest live import's, and `ReplacedSuggestions` held the others."""
    sentences = apps.get_model("corpus", "Sentence").objects
    replaced = apps.get_model("exchange", "ReplacedSuggestions").objects
    suggesters = apps.get_model("suggestions", "StoredSuggester").objects
    proposal = apps.get_model("suggestions", "StoredProposal")

    @cache
    def suggester_of(project: int, changeset: int) -> Any:
        identity = {"kind": "import", "name": "import", "version": changeset}
        return suggesters.create(project_id=project, changeset_id=changeset, **identity)

    ids = {
        *sentences.filter(suggestions__isnull=False).values_list("pk", flat=True),
        *replaced.values_list("sentence", flat=True),
    }
    for batch in batched(sorted(ids)):
        original: dict[int, Any] = {}
        by_import: defaultdict[int, dict[int, Any]] = defaultdict(dict)
        replacements = replaced.filter(sentence__in=batch).order_by("pk")
        for pk, changeset, state, before, after in replacements.values_list(
            "sentence", "upload__changeset", "upload__changeset__state", "before", "after"
        ):
            original.setdefault(pk, before)
            if state == "applied":
                by_import[pk][changeset] = after
        rows: list[Any] = []
        for pk, project, owner, shown in sentences.filter(pk__in=batch).values_list(
            "pk", "project", "changeset", "suggestions"
        ):
            live = by_import[pk]
            if not live:
                live[owner] = shown
            elif owner < min(live):  # otherwise the import that brought the sentence is undone
                live[owner] = original[pk]
            rows += (
                proposal(sentence_id=pk, suggester=suggester_of(project, changeset), candidates=its)
                for changeset, its in live.items()
                if its
            )
        proposal.objects.bulk_create(rows)


class Migration(migrations.Migration):
    dependencies = [("exchange", "0001_initial"), ("suggestions", "0001_initial")]

    operations = [migrations.RunPython(store_as_proposals, migrations.RunPython.noop)]
