from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from rest_framework import serializers as s

from annotator.accounts.audit import audit
from annotator.api.errors import say
from annotator.api.fields import IdField, PageQuery, Shape, page_of
from annotator.api.views import Access, endpoint
from annotator.labelling.exposure import record_seen
from annotator.projects.access import ProjectView
from annotator.projects.serializers import LabelSerializer
from annotator.review.models import Grade, standing_of
from annotator.review.tasks import refresh_comparisons
from annotator.review.views.shapes import CasePageSerializer, interval_field, job_field
from nermodels.messages import UserError
from nermodels.quality.differences import KINDS


class EstimateSerializer(Shape):
    value = s.FloatField(allow_null=True, help_text="Null where it is not defined.")
    interval = interval_field()


class SpanAgreementSerializer(Shape):
    sentences = s.IntegerField()
    spans = s.IntegerField()
    exact = EstimateSerializer(help_text="F1 of spans with the same offsets and label.")
    boundary = EstimateSerializer(help_text="F1 of spans with the same offsets.")


class CoefficientsSerializer(Shape):
    characters = s.IntegerField()
    cohen = EstimateSerializer()
    fleiss = EstimateSerializer()
    krippendorff = EstimateSerializer()


class CoupleSerializer(Shape):
    first = s.IntegerField()
    second = s.IntegerField()
    agreement = SpanAgreementSerializer()
    cohen = EstimateSerializer()


class ConfusedLabelsSerializer(Shape):
    first = s.IntegerField()
    second = s.IntegerField()
    count = s.IntegerField()


class DisputedTermSerializer(Shape):
    term = s.CharField()
    sentences = s.IntegerField()


class AgreementSerializer(Shape):
    overall = SpanAgreementSerializer(help_text="Of each person's last answer before any feedback.")
    by_character = CoefficientsSerializer()
    couples = CoupleSerializer(many=True)
    by_assistance = s.DictField(child=SpanAgreementSerializer())
    by_person = s.DictField(child=SpanAgreementSerializer())
    by_label = s.DictField(child=SpanAgreementSerializer())
    by_round = s.DictField(child=SpanAgreementSerializer(), help_text="As each round ended.")
    differences = s.DictField(child=s.IntegerField())
    confused_labels = ConfusedLabelsSerializer(many=True)
    disputed_terms = DisputedTermSerializer(many=True)
    names = s.DictField(child=s.CharField(), help_text="Of the people, by id.")
    retired_labels = LabelSerializer(many=True, help_text="A past round may have used them.")
    threshold = s.FloatField()
    job = job_field()


class AgreementQuery(Shape):
    assistance = s.ChoiceField(["unassisted", "mixed", "assisted"], required=False)
    round = s.IntegerField(min_value=1, max_value=10**6, required=False)


class Agreement(ProjectView):
    @endpoint(Access.REVIEWER, query=AgreementQuery, returns=AgreementSerializer)
    def get(self, query: dict[str, Any]) -> dict[str, Any]:
        """How far people agree on the sentences that several labelled."""
        from annotator.review.agreement import project_agreement

        return {
            "job": refresh_comparisons(self.project),
            **project_agreement(self.project, **query),
            "names": dict(self.project.author_set.values_list("pk", "name")),
            "retired_labels": self.project.all_labels.filter(retired=True),
            "threshold": standing_of(self.project).threshold,
        }


class BehindQuery(AgreementQuery, PageQuery):
    people = s.ListField(child=IdField(), max_length=2, required=False)
    labels = s.ListField(child=IdField(), max_length=2, required=False)
    kind = s.ChoiceField(KINDS, required=False)
    term = s.CharField(max_length=2000, trim_whitespace=False, required=False)


class Behind(ProjectView):
    @endpoint(Access.REVIEWER, query=BehindQuery, returns=CasePageSerializer)
    def get(self, query: dict[str, Any]) -> dict[str, Any]:
        """The sentences behind a figure, with the answers that it counted, differences first."""
        from annotator.review.agreement import describe_as_counted, sentences_behind

        refresh_comparisons(self.project)
        wanted = {name: value for name, value in query.items() if name not in ("offset", "limit")}
        ids = sentences_behind(self.project, **wanted)
        shown = page_of(ids, query)
        record_seen(self.project, self.user, shown)
        cases = describe_as_counted(self.project, shown, round=query.get("round"))
        return {"count": len(ids), "cases": cases}


class PairQuery(AgreementQuery):
    first = IdField()
    second = IdField()
    language = s.ChoiceField(["en", "zh"], required=False)


class PairReport(ProjectView):
    @endpoint(Access.REVIEWER, query=PairQuery, file=True)
    def get(self, query: dict[str, Any]) -> HttpResponse:
        """Two people's scores and sentences, as one HTML file."""
        from annotator.review.agreement import pair_report, sentences_behind

        authors = self.project.author_set
        first, second = (get_object_or_404(authors, pk=query[k]) for k in ("first", "second"))
        if first == second:
            raise UserError("Choose two different people.", "请选择两位不同的标注者。")
        if refresh_comparisons(self.project):
            raise UserError(
                "Annotations are still being compared. Try again shortly.",
                "正在比对标注，请稍后再试。",
            )
        scope = {name: query[name] for name in ("assistance", "round") if name in query}
        ids = sentences_behind(self.project, people=[first.pk, second.pk], **scope)
        language = query.get("language", say("en", "zh"))
        page = "".join(pair_report(self.project, ids, [first, second], language=language, **scope))
        record_seen(self.project, self.user, ids)
        audit(
            self.user,
            self.project.pk,
            "export",
            f"Downloaded the agreement report of {first.name} and {second.name}",
            f"下载了 {first.name} 与 {second.name} 的一致性报告",
        )
        name = f"agreement-{first.pk}-{second.pk}.html"
        return HttpResponse(page, headers={"Content-Disposition": f'attachment; filename="{name}"'})


class PerformanceSerializer(Shape):
    author = s.IntegerField()
    checks = s.IntegerField(help_text="Known-answer sentences labelled.")
    checks_right = s.IntegerField()
    f1 = s.FloatField(source="known_answers.f1", allow_null=True)
    f1_interval = interval_field(source="known_answers.f1_interval")
    wrong_shown = s.IntegerField(help_text="Suggestions seen that were not accepted in the end.")
    wrong_kept = s.IntegerField()
    kept_interval = interval_field()
    trusts_too_much = s.BooleanField()


class PerformancesSerializer(Shape):
    people = PerformanceSerializer(many=True)
    names = s.DictField(child=s.CharField())
    job = job_field()


class People(ProjectView):
    @endpoint(Access.REVIEWER, returns=PerformancesSerializer)
    def get(self) -> dict[str, Any]:
        """Each person's accuracy on known answers, and the wrong suggestions that they kept."""
        from annotator.review.people import performances

        return {
            "job": refresh_comparisons(self.project),
            "people": performances(self.project),
            "names": dict(self.project.author_set.values_list("pk", "name")),
        }


class GradedQuery(PageQuery):
    of = s.ChoiceField(["checks", "suggestions"])


class Graded(ProjectView):
    @endpoint(Access.REVIEWER, query=GradedQuery, returns=CasePageSerializer)
    def get(self, author_id: int, query: dict[str, Any]) -> dict[str, Any]:
        """A person's known-answer sentences, or those where they kept a wrong suggestion."""
        from annotator.review.agreement import describe_as_counted

        author = get_object_or_404(self.project.author_set, pk=author_id)
        checks = query["of"] == "checks"
        which = {"is_check": True} if checks else {"wrong_kept__gt": 0}
        grades = Grade.objects.filter(project=self.project, author=author, **which)
        ids = grades.order_by("-missed", "-spurious", "id").values_list("sentence", flat=True)
        shown = list(page_of(ids, query))
        record_seen(self.project, self.user, shown)
        cases = describe_as_counted(self.project, shown, checks=checks)
        return {"count": ids.count(), "cases": cases}
