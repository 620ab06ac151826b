"""Inconsistently labelled terms, and their bulk fixes."""

from collections import Counter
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

#: Characters shown on each side of a term.
CONTEXT = 30


class TreatmentSerializer(Serializer):
    label = s.IntegerField(allow_null=True, help_text="Null is unlabelled.")  # type: ignore[assignment]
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


class Terms(AuthorView):
    @endpoint(Access.REVIEWER, query=PageQuery, returns=InconsistentTermsSerializer)
    def get(self, query: dict[str, int]) -> dict[str, Any]:
        """Strings labelled in several ways or sometimes left unlabelled, likeliest slips first."""
        job = refresh_terms(self.project)
        rows = InconsistentTerm.objects.filter(project=self.project).order_by("id")
        fields = rows.values_list("sentence__text", "start", "end", "uses")
        terms = [
            {"term": text[start:end], "uses": [{"label": a, "count": n} for a, n in uses]}
            for text, start, end, uses in page_of(fields, query)
        ]
        return {"count": rows.count(), "terms": terms, "job": job}


class UsesQuery(PageQuery):
    term = s.CharField(max_length=200, trim_whitespace=False)
    unlike = IdField(
        required=False, help_text="List only uses without this label; 0 is unlabelled."
    )


class UseInContextSerializer(Serializer):
    sentence = s.IntegerField()
    start = s.IntegerField()
    before = s.CharField()
    after = s.CharField()
    label = s.IntegerField(allow_null=True)  # type: ignore[assignment]
    held_out = s.BooleanField()


class UsesInContextSerializer(Serializer):
    revision = s.IntegerField(help_text="Send it with a fix.")
    treatments = TreatmentSerializer(many=True)
    count = s.IntegerField()
    held_out = s.IntegerField(help_text="How many of `count` are in held-out sentences.")
    uses = UseInContextSerializer(many=True)


class Uses(AuthorView):
    @endpoint(Access.REVIEWER, query=UsesQuery, returns=UsesInContextSerializer)
    def get(self, query: dict[str, Any]) -> dict[str, Any]:
        """A string's places in accepted sentences."""
        from annotator.review.terms import uses_of

        revision = read_clock(self.project).revision
        every = list(uses_of(self.project, query["term"]))
        uses = [use for use in every if (use.label or 0) != query.get("unlike")]
        treatments = Counter(use.label for use in every).most_common()
        return {
            "revision": revision,
            "treatments": [{"label": label, "count": count} for label, count in treatments],
            "count": len(uses),
            "held_out": sum(use.sentence.split == Split.TEST for use in uses),
            "uses": [
                {
                    "sentence": sentence.pk,
                    "start": start,
                    "before": sentence.text[max(0, start - CONTEXT) : start],
                    "after": sentence.text[end : end + CONTEXT],
                    "label": label,
                    "held_out": sentence.split == Split.TEST,
                }
                for sentence, start, end, label in page_of(uses, query)
            ],
        }


class SparedUseSerializer(Serializer):
    sentence = IdField()
    start = IdField()


class TermFixSerializer(Serializer):
    term = s.CharField(max_length=200, trim_whitespace=False)
    label = IdField(allow_null=True, help_text="Null removes the spans.")  # type: ignore[assignment]
    revision = IdField()
    spare = s.ListField(child=SparedUseSerializer(), max_length=10_000, default=[])
    held_out = s.BooleanField(default=False, help_text="Change held-out sentences too.")


class MadeFixSerializer(Serializer):
    id = s.IntegerField()
    term = s.CharField(source="title")
    label = s.IntegerField(source="details.label", allow_null=True)  # type: ignore[assignment]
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
        """Give every use of a string one label, or none, as one step that can be undone."""
        from annotator.review.terms import fix_term

        spare = {(use["sentence"], use["start"]) for use in data.pop("spare")}
        return fix_term(self.author, **data, spare=spare)


class Fix(AuthorView):
    @endpoint(Access.REVIEWER)
    def delete(self, fix_id: int) -> None:
        undo_changeset(get_object_or_404(_term_fixes(self.project), pk=fix_id), by=self.user)
