"""The agreement report, its sentences, and the download of two people's work."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from rest_framework import serializers as s

from annotator.accounts.audit import audit
from annotator.api.errors import say
from annotator.api.fields import IdField, PageQuery, Serializer, page_of
from annotator.api.views import Access, endpoint
from annotator.labelling.exposure import record_seen
from annotator.projects.access import ProjectView
from annotator.projects.models import Label
from annotator.projects.serializers import LayerLabelSerializer
from annotator.review.models import review_state_of
from annotator.review.tasks import refresh_comparisons
from annotator.review.views.serializers import (
    CasePageSerializer,
    interval_field,
    job_field,
    layer_field,
)
from nermodels.messages import UserError
from nermodels.quality.differences import KINDS


class EstimateSerializer(Serializer):
    value = s.FloatField(allow_null=True, help_text="Null where it is not defined.")
    interval = interval_field()


class SpanAgreementSerializer(Serializer):
    sentences = s.IntegerField()
    spans = s.IntegerField()
    exact = EstimateSerializer(help_text="F1 of spans with the same offsets and label.")
    boundary = EstimateSerializer(help_text="F1 of spans with the same offsets.")


class CoefficientsSerializer(Serializer):
    characters = s.IntegerField()
    cohen = EstimateSerializer()
    fleiss = EstimateSerializer()
    krippendorff = EstimateSerializer()


class CoupleSerializer(Serializer):
    first = s.IntegerField()
    second = s.IntegerField()
    agreement = SpanAgreementSerializer()
    cohen = EstimateSerializer()


class ConfusedLabelsSerializer(Serializer):
    first = s.IntegerField()
    second = s.IntegerField()
    count = s.IntegerField()


class DisputedTermSerializer(Serializer):
    term = s.CharField()
    sentences = s.IntegerField()


class FactAgreementSerializer(Serializer):
    sentences = s.IntegerField(help_text="Those in which either person marked something of it.")
    facts = s.IntegerField(help_text="Both people's in each pair, added up.")
    f1 = EstimateSerializer()


class AttributeAgreementSerializer(Serializer):
    name = s.CharField()
    agreement = FactAgreementSerializer()
    kappa = EstimateSerializer(allow_null=True, help_text="Cohen's. Null for a flag.")


class LayerCoupleSerializer(Serializer):
    first = s.IntegerField()
    second = s.IntegerField()
    agreement = FactAgreementSerializer()


class LayerAgreementSerializer(Serializer):
    layer = layer_field()
    overall = FactAgreementSerializer(help_text="On the spans that both people marked.")
    kappa = EstimateSerializer(allow_null=True, help_text="Cohen's, for categories only.")
    by_label = s.DictField(
        child=FactAgreementSerializer(), help_text="Codes count under their span's label."
    )
    by_attribute = AttributeAgreementSerializer(many=True)
    by_person = s.DictField(child=FactAgreementSerializer())
    by_round = s.DictField(child=FactAgreementSerializer())
    couples = LayerCoupleSerializer(many=True)
    confused_labels = ConfusedLabelsSerializer(many=True)


class AgreementSerializer(Serializer):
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
    layers = LayerAgreementSerializer(
        many=True, help_text="Those besides spans that were compared."
    )
    names = s.DictField(child=s.CharField(), help_text="Of the people, by id.")
    retired_labels = LayerLabelSerializer(many=True, help_text="A past round may have used them.")
    threshold = s.FloatField()
    job = job_field()


class AgreementQuery(Serializer):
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
            "retired_labels": self.project.all_labels.filter(state=Label.State.RETIRED),
            "threshold": review_state_of(self.project).threshold,
        }


class CountedSentencesQuery(AgreementQuery, PageQuery):
    people = s.ListField(child=IdField(), max_length=2, required=False)
    layer = layer_field(required=False, help_text="Spans, unless another is named.")
    labels = s.ListField(child=IdField(), max_length=2, required=False)
    attribute = s.CharField(max_length=100, required=False, help_text="With `layer=attribute`.")
    kind = s.ChoiceField(KINDS, required=False)
    term = s.CharField(max_length=2000, trim_whitespace=False, required=False)


class CountedSentences(ProjectView):
    @endpoint(Access.REVIEWER, query=CountedSentencesQuery, returns=CasePageSerializer)
    def get(self, query: dict[str, Any]) -> dict[str, Any]:
        """The sentences behind a figure, with the answers that it counted, differences first."""
        from annotator.review.agreement import counted_sentences, describe_as_counted

        refresh_comparisons(self.project)
        wanted = {name: value for name, value in query.items() if name not in ("offset", "limit")}
        ids = counted_sentences(self.project, **wanted)
        shown = page_of(ids, query)
        record_seen(self.project, self.user, shown)
        read_as = {name: query[name] for name in ("round", "layer") if name in query}
        cases = describe_as_counted(self.project, shown, **read_as)
        return {"count": len(ids), "cases": cases}


class PairQuery(AgreementQuery):
    first = IdField()
    second = IdField()
    language = s.ChoiceField(["en", "zh"], required=False)


class PairReport(ProjectView):
    @endpoint(Access.REVIEWER, query=PairQuery, file=True)
    def get(self, query: dict[str, Any]) -> HttpResponse:
        """Two people's scores and sentences, as one HTML file."""
        from annotator.review.agreement import counted_sentences, pair_report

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
        ids = counted_sentences(self.project, people=[first.pk, second.pk], **scope)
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
