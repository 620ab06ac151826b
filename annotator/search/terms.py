"""The texts of accepted spans, by frequency."""

from collections import Counter, defaultdict
from typing import Any

from django.db.models import Count, QuerySet

from annotator.corpus.models import Entity
from annotator.projects.label_set import LabelSet
from annotator.projects.models import Project
from nermodels.layers import Layer


def ids_counted_as(label_id: int | None, labels: LabelSet) -> list[int]:
    """A label's id and those of the labels merged into it. For None, all but deleted labels'."""
    return [pk for pk, now in labels.successors.items() if label_id in (None, now)]


def frequent_terms(
    project: Project, *, text: str, label: int | None, offset: int, limit: int
) -> dict[str, Any]:
    """A page of terms, each with all of the labels and codes that it has been accepted with."""
    labels = LabelSet(project)
    entities = chosen = Entity.objects.of(project)
    if text:
        chosen = chosen.filter(text__icontains=text)
    has_deleted_labels = len(labels.successors) < len(labels.by_id)
    if label is not None or has_deleted_labels:
        chosen = chosen.filter(label_id__in=ids_counted_as(label, labels))
    ranked = chosen.values_list("text").annotate(count=Count("*")).order_by("-count", "text")
    page = list(ranked[offset : offset + limit + 1])
    uses: dict[str, Counter[int]] = defaultdict(Counter)
    on_page = entities.filter(text__in=[term for term, _ in page[:limit]])
    for term, pk, count in on_page.values_list("text", "label_id").annotate(Count("id")):
        if pk in labels.successors:
            uses[term][labels.successors[pk]] += count
    terms: list[dict[str, Any]] = [
        {
            "text": term,
            "count": count,
            "labels": [{"label": pk, "count": n} for pk, n in uses[term].most_common()],
        }
        for term, count in page[:limit]
    ]
    if Layer.CODES in labels.layers:
        codes = _codes_by_term(on_page.filter(label_id__in=list(labels.successors)))
        for row in terms:
            row["codes"] = [{"code": c, "count": n} for c, n in codes[row["text"]].most_common()]
    return {"terms": terms, "more": len(page) > limit}


def _codes_by_term(entities: QuerySet[Entity]) -> dict[str, Counter[str]]:
    uses: dict[str, Counter[str]] = defaultdict(Counter)
    coded = entities.filter(codes__isnull=False).values_list("text", "codes")
    for term, codes, count in coded.annotate(Count("id")).order_by("codes"):
        uses[term].update(dict.fromkeys(codes, count))
    return uses
