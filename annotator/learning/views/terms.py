from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from rest_framework.parsers import MultiPartParser

from annotator.api.views import Access, endpoint
from annotator.learning.models import TermList
from annotator.learning.serializers import TermListSerializer, TermUploadSerializer
from annotator.learning.terms import add_term_list, remove_term_list
from annotator.projects.access import ProjectView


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
    @endpoint(Access.MANAGER)
    def delete(self, list_id: int) -> None:
        found = get_object_or_404(TermList.objects.defer("terms"), project=self.project, pk=list_id)
        remove_term_list(found, by=self.user)
