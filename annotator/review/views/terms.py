"""Inconsistently labelled or coded terms, and their bulk fixes."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema_serializer
from rest_framework import serializers as s

from annotator.api.fields import IdField, PageQuery, Serializer, page_of
from annotator.api.views import Access, endpoint
from annotator.corpus.clock import read_clock
from annotator.corpus.models import Changeset, Split
from annotator.labelling.changesets import undo_changeset
from annotator.labelling.views import AuthorView
from annotator.projects.models import Project
from annotator.review.models import InconsistentTerm
from annotator.review.tasks import refresh_terms
from annotator.review.views.serializers import job_field
from nermodels.messages import UserError
from nermodels.spans import CODE_CHARACTERS, CODES_OF_A_SPAN

#: Characters shown on each side of a term.
CONTEXT = 30


def codes_field(help_text: str) -> s.ListField:
    code = s.CharField(max_length=CODE_CHARACTERS)
    return s.ListField(child=code, max_length=CODES_OF_A_SPAN, required=False, help_text=help_text)


class TermsQuery(PageQuery):
    of = s.ChoiceField(["labels", "codes"], default="labels")


class TreatmentSerializer(Serializer):
    label = s.IntegerField(allow_null=True, help_text="Null is unlabelled, or that `codes` counts.")  # type: ignore[assignment]
    codes = codes_field("Only where codes are compared. Empty is uncoded.")
    count = s.IntegerField()


@extend_schema_serializer(component_name="VariedTerm")
class InconsistentTermSerializer(Serializer):
    term = s.CharField()
    uses = TreatmentSerializer(many=True)


@extend_schema_serializer(component_name="VariedTerms")
class InconsistentTermsSerializer(Serializer):
    count = s.IntegerField()
    terms = InconsistentTermSerializer(many=True)
    job = job_field()


def _treatments(counts: Iterable[tuple[Any, int]], of_codes: bool) -> list[dict[str, Any]]:
    if of_codes:
        return [{"label": None, "codes": sorted(codes), "count": n} for codes, n in counts]
    return [{"label": label, "count": n} for label, n in counts]


class Terms(AuthorView):
    @endpoint(Access.REVIEWER, query=TermsQuery, returns=InconsistentTermsSerializer)
    def get(self, query: dict[str, Any]) -> dict[str, Any]:
        """Strings labelled, or else coded, in several ways, likeliest slips first."""
        job, of_codes = refresh_terms(self.project), query["of"] == "codes"
        rows = InconsistentTerm.objects.filter(project=self.project, of_codes=of_codes)
        fields = rows.order_by("id").values_list("sentence__text", "start", "end", "uses")
        terms = [
            {"term": text[start:end], "uses": _treatments(uses, of_codes)}
            for text, start, end, uses in page_of(fields, query)
        ]
        return {"count": rows.count(), "terms": terms, "job": job}


class UsesQuery(TermsQuery):
    term = s.CharField(max_length=200, trim_whitespace=False)
    unlike = IdField(
        required=False, help_text="List only uses without this label; 0 is unlabelled."
    )
    unlike_codes = codes_field("With `of=codes`, only uses with other codes than these are listed.")


class UseInContextSerializer(Serializer):
    sentence = s.IntegerField()
    start = s.IntegerField()
    before = s.CharField()
    after = s.CharField()
    label = s.IntegerField(allow_null=True)  # type: ignore[assignment]
    codes = s.ListField(child=s.CharField())
    has_details = s.BooleanField(help_text="Its span has attributes, codes or relations.")
    held_out = s.BooleanField()


class UsesInContextSerializer(Serializer):
    revision = s.IntegerField(help_text="Send it with a fix.")
    treatments = TreatmentSerializer(many=True)
    count = s.IntegerField()
    held_out = s.IntegerField(help_text="How many of `count` are in held-out sentences.")
    several_labels = s.IntegerField(
        help_text="Places where the term has several labels. A fix of labels leaves them alone."
    )
    uses = UseInContextSerializer(many=True)


class Uses(AuthorView):
    @endpoint(Access.REVIEWER, query=UsesQuery, returns=UsesInContextSerializer)
    def get(self, query: dict[str, Any]) -> dict[str, Any]:
        """A string's places in accepted sentences."""
        from annotator.review.term_fixes import GiveCodes, GiveLabel

        revision, of_codes = read_clock(self.project).revision, query["of"] == "codes"
        codes, label = frozenset(query.get("unlike_codes", ())), query.get("unlike")
        change = GiveCodes(codes) if of_codes else GiveLabel(label or None)
        every = list(change.uses(self.project, query["term"]))
        uses = [use for use in every if change.edits(use) or not (of_codes or "unlike" in query)]
        treatments = Counter(use.codes if of_codes else use.label for use in every)
        return {
            "revision": revision,
            "treatments": _treatments(treatments.most_common(), of_codes),
            "count": len(uses),
            "held_out": sum(use.sentence.split == Split.TEST for use in uses),
            "several_labels": len({(use.sentence.pk, use.start) for use in every if use.has_twin}),
            "uses": [
                {
                    "sentence": use.sentence.pk,
                    "start": use.start,
                    "before": use.sentence.text[max(0, use.start - CONTEXT) : use.start],
                    "after": use.sentence.text[use.end : use.end + CONTEXT],
                    "label": use.label,
                    "codes": sorted(use.codes),
                    "has_details": use.has_details,
                    "held_out": use.sentence.split == Split.TEST,
                }
                for use in page_of(uses, query)
            ],
        }


class SparedUseSerializer(Serializer):
    sentence = IdField()
    start = IdField()


class TermFixSerializer(Serializer):
    term = s.CharField(max_length=200, trim_whitespace=False)
    label = IdField(allow_null=True, required=False, help_text="Null removes the spans.")  # type: ignore[assignment]
    codes = codes_field("In place of `label`: the codes that each span of the term is to have.")
    revision = IdField()
    spare = s.ListField(child=SparedUseSerializer(), max_length=10_000, default=[])
    held_out = s.BooleanField(default=False, help_text="Change held-out sentences too.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if ("label" in attrs) == ("codes" in attrs):
            raise UserError("Send either `label` or `codes`.", "请发送 `label` 或 `codes` 之一。")
        return attrs


class MadeFixSerializer(Serializer):
    id = s.IntegerField()
    term = s.CharField(source="title")
    label = s.IntegerField(source="details.label", allow_null=True)  # type: ignore[assignment]
    codes = s.ListField(
        source="details.codes", child=s.CharField(), required=False, help_text="Of a fix of codes."
    )
    uses = s.IntegerField(source="details.uses")
    by = s.CharField(source="created_by.username", allow_null=True)
    created_at = s.DateTimeField()


def _term_fixes(project: Project) -> QuerySet[Changeset]:
    applied = project.changeset_set.filter(kind=Changeset.Kind.FIX, state=Changeset.State.APPLIED)
    return applied.filter(details__has_key="uses").select_related("created_by")


class Fixes(AuthorView):
    @endpoint(Access.REVIEWER, query=PageQuery, returns=MadeFixSerializer, many=True)
    def get(self, query: dict[str, int]) -> Any:
        return page_of(_term_fixes(self.project).order_by("-id"), query)

    @endpoint(Access.REVIEWER, body=TermFixSerializer, returns=MadeFixSerializer, status=201)
    def post(self, data: dict[str, Any]) -> Changeset:
        """Give every use of a string one label, or the same codes, as one step to undo."""
        from annotator.review.term_fixes import GiveCodes, GiveLabel, fix_term

        spare = {(use["sentence"], use["start"]) for use in data.pop("spare")}
        codes = data.pop("codes", None)
        change = GiveLabel(data.pop("label")) if codes is None else GiveCodes(frozenset(codes))
        return fix_term(self.author, **data, change=change, spare=spare)


class Fix(AuthorView):
    @endpoint(Access.REVIEWER)
    def delete(self, fix_id: int) -> None:
        undo_changeset(get_object_or_404(_term_fixes(self.project), pk=fix_id), by=self.user)
