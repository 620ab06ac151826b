"""Each person's accuracy, and the sentences that it rests on."""

from typing import Any

from django.shortcuts import get_object_or_404
from rest_framework import serializers as s

from annotator.api.fields import PageQuery, Serializer, page_of
from annotator.api.views import Access, endpoint
from annotator.labelling.exposure import record_seen
from annotator.projects.access import ProjectView
from annotator.review.models import Grade
from annotator.review.tasks import refresh_comparisons
from annotator.review.views.serializers import CasePageSerializer, interval_field, job_field


class PerformanceSerializer(Serializer):
    author = s.IntegerField()
    checks = s.IntegerField(help_text="Known-answer sentences labelled.")
    checks_right = s.IntegerField()
    f1 = s.FloatField(source="known_answers.f1", allow_null=True)
    f1_interval = interval_field(source="known_answers.f1_interval")
    layers_f1 = s.FloatField(
        source="other_layers.f1",
        allow_null=True,
        help_text="On categories, and on the attributes, codes and relations of correct spans.",
    )
    layers_f1_interval = interval_field(source="other_layers.f1_interval")
    wrong_shown = s.IntegerField(help_text="Suggestions seen that were not accepted in the end.")
    wrong_kept = s.IntegerField()
    kept_interval = interval_field()
    trusts_too_much = s.BooleanField()


class PerformancesSerializer(Serializer):
    people = PerformanceSerializer(many=True)
    names = s.DictField(child=s.CharField())
    job = job_field()


class People(ProjectView):
    @endpoint(Access.REVIEWER, returns=PerformancesSerializer)
    def get(self) -> dict[str, Any]:
        """Each person's accuracy on known answers, and the wrong suggestions that they kept."""
        from annotator.review.accuracy import performances

        return {
            "job": refresh_comparisons(self.project),
            "people": performances(self.project),
            "names": dict(self.project.author_set.values_list("pk", "name")),
        }


class GradedQuery(PageQuery):
    of = s.ChoiceField(["checks", "suggestions"])


class GradedSentences(ProjectView):
    @endpoint(Access.REVIEWER, query=GradedQuery, returns=CasePageSerializer)
    def get(self, author_id: int, query: dict[str, Any]) -> dict[str, Any]:
        """A person's known-answer sentences, or those where they kept a wrong suggestion."""
        from annotator.review.agreement import describe_as_counted

        author = get_object_or_404(self.project.author_set, pk=author_id)
        checks = query["of"] == "checks"
        which = {"is_check": True} if checks else {"wrong_kept__gt": 0}
        grades = Grade.objects.filter(project=self.project, author=author, **which)
        worst_first = "-missed", "-spurious", "-layers_missed", "-layers_spurious", "id"
        ids = grades.order_by(*worst_first).values_list("sentence", flat=True)
        shown = list(page_of(ids, query))
        record_seen(self.project, self.user, shown)
        cases = describe_as_counted(self.project, shown, checks=checks)
        return {"count": ids.count(), "cases": cases}
