"""What reviewers changed in one person's work. It holds no other annotator's answer."""

from typing import Any

from django.db.models import QuerySet

from annotator.labelling.models import Author
from annotator.projects.labels import LabelSet
from annotator.review.cases import describe_cases
from annotator.review.models import Grade
from nermodels.quality.differences import compare_readings


def overruled(author: Author) -> QuerySet[Grade, int]:
    """The sentences, latest decision first."""
    grades = Grade.objects.filter(project=author.project, author=author, overruled_at__isnull=False)
    return grades.order_by("-overruled_at", "-sentence").values_list("sentence", flat=True)


def describe_changes(author: Author, ids: list[int]) -> list[dict[str, Any]]:
    labels = LabelSet(author.project)
    return [
        {
            "id": case["id"],
            "text": case["text"],
            "spans": answer["spans"],
            "decision": case["decision"],
            "differences": compare_readings(
                [labels.named(answer["spans"]), labels.named(case["decision"]["spans"])]
            ),
        }
        for case in describe_cases(author.project, ids)
        for answer in case["answers"]
        if answer["author"] == author.pk and case["decision"]
    ]
