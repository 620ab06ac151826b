"""Giving sentences to people."""

from typing import Any

from django.shortcuts import get_object_or_404
from rest_framework import serializers as s

from annotator.api.fields import IdField, Serializer
from annotator.api.views import Access, endpoint
from annotator.labelling.views import AuthorView
from annotator.review.assignments import (
    assign_batch,
    members_as_authors,
    withdraw_assignments,
    workloads,
)
from annotator.review.views.serializers import ChangedCountSerializer


class WorkloadSerializer(Serializer):
    user = s.IntegerField()
    name = s.CharField()
    assigned = s.IntegerField(help_text="Given to them and not yet saved.")


class AssignBatchSerializer(Serializer):
    users = s.ListField(child=IdField(), min_length=1, max_length=50)
    count = s.IntegerField(min_value=1, max_value=1000, help_text="For each person.")
    shared = s.BooleanField(default=True, help_text="Give everyone the same sentences.")
    note = s.CharField(max_length=5000, allow_blank=True, default="")


class Assignments(AuthorView):
    @endpoint(Access.MANAGER, returns=WorkloadSerializer, many=True)
    def get(self) -> list[dict[str, Any]]:
        return workloads(self.project)

    @endpoint(Access.MANAGER, body=AssignBatchSerializer, returns=ChangedCountSerializer)
    def post(self, data: dict[str, Any]) -> dict[str, int]:
        """Put unlabelled sentences at the head of people's queues."""
        authors = members_as_authors(self.project, data.pop("users"))
        return {"count": assign_batch(self.project, authors, **data)}


class PersonsAssignments(AuthorView):
    @endpoint(Access.MANAGER)
    def delete(self, user_id: int) -> None:
        """Take back whatever a person was given and has not saved."""
        withdraw_assignments(get_object_or_404(self.project.author_set, user=user_id))
