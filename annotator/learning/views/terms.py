from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser

from annotator.api.fields import PageQuery, Serializer, page_of
from annotator.api.views import Access, endpoint
from annotator.learning.models import TermList
from annotator.learning.serializers import TermListSerializer, TermUploadSerializer
from annotator.learning.terms import add_term_list, listed_terms, remove_term_list
from annotator.projects.access import ProjectView


class ListedTermsQuery(PageQuery):
    text = serializers.CharField(default="", allow_blank=True, help_text="Part of a term.")


class ListedTermSerializer(Serializer):
    term = serializers.CharField()
    label = serializers.IntegerField(allow_null=True)  # type: ignore[assignment]


class ListedTermsSerializer(Serializer):
    count = serializers.IntegerField(help_text="How many match, on all pages.")
    terms = ListedTermSerializer(many=True)


class TermLists(ProjectView):
    parser_classes = [MultiPartParser]

    @endpoint(Access.MANAGER, returns=TermListSerializer, many=True)
    def get(self) -> QuerySet[TermList]:
        return TermList.objects.filter(project=self.project).defer("terms").order_by("id")

    @endpoint(Access.MANAGER, body=TermUploadSerializer, returns=TermListSerializer, status=201)
    def post(self, data: dict[str, Any]) -> TermList:
        """Labelled terms are suggested at once. All terms help the models from their next run."""
        return add_term_list(self.project, **data)


class OneTermList(ProjectView):
    @endpoint(Access.MANAGER, query=ListedTermsQuery, returns=ListedTermsSerializer)
    def get(self, query: dict[str, Any], list_id: int) -> dict[str, Any]:
        """The terms as they were read from the file."""
        found = get_object_or_404(TermList, project=self.project, pk=list_id)
        terms = listed_terms(found, query["text"])
        return {"count": len(terms), "terms": page_of(terms, query)}

    @endpoint(Access.MANAGER)
    def delete(self, list_id: int) -> None:
        found = get_object_or_404(TermList.objects.defer("terms"), project=self.project, pk=list_id)
        remove_term_list(found, by=self.user)
