"""The index of accepted spans."""

from collections.abc import Iterable

from django.db.models import Count

from annotator.bulk import as_json, insert_rows
from annotator.corpus.models import Entity, Split
from annotator.projects.models import Project
from nermodels.markup import Markup


def index_entities(
    project: Project, sentences: Iterable[tuple[int, int, str, Markup[int]]]
) -> None:
    """Index `(sentence id, changeset id, text, markup)` for sentences that have no entries."""
    project_id, longest = project.pk, Entity.MAX_TEXT
    rows = (
        (
            project_id, changeset, sentence, s.label, text[s.start : s.end][:longest],
            s.start, s.end, as_json(sorted(s.codes)) if s.codes else None,
        )
        for sentence, changeset, text, markup in sentences
        for s in markup.spans
    )  # fmt: skip
    insert_rows(Entity, "project_id changeset_id sentence_id label_id text start end codes", rows)


def term_history(project: Project, term: str, *, without: int) -> list[dict[str, int]]:
    """Count the labels that a term was accepted with, outside the sentence with the id `without`.

    Held-out sentences and checks are left out, so that the counts give none of their answers away.
    """
    entities = (
        Entity.objects.of(project)
        .filter(text=term[: Entity.MAX_TEXT], sentence__is_check=False)
        .exclude(sentence__split=Split.TEST)
        .exclude(sentence=without)
    )
    counts = entities.values_list("label_id").annotate(count=Count("*")).order_by("-count")
    return [{"label": label, "count": count} for label, count in counts]
