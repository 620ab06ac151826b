from typing import Any

from rest_framework import serializers as s

from annotator.api.fields import Serializer
from annotator.api.views import Access, endpoint
from annotator.projects.access import ProjectView
from annotator.review.rounds import begin_round, rounds_of


class RoundSerializer(Serializer):
    number = s.IntegerField(read_only=True)
    name = s.CharField(max_length=100, allow_blank=True)
    guidelines_versions = s.ListField(
        child=s.IntegerField(), read_only=True, help_text="Those that its work was done under."
    )
    guidelines_version = s.IntegerField(read_only=True, help_text="The last of them.")
    started_at = s.DateTimeField(read_only=True)


class Rounds(ProjectView):
    @endpoint(Access.REVIEWER, returns=RoundSerializer, many=True)
    def get(self) -> list[dict[str, Any]]:
        return rounds_of(self.project)

    @endpoint(Access.MANAGER, body=RoundSerializer, returns=RoundSerializer, status=201)
    def post(self, data: dict[str, str]) -> dict[str, Any]:
        """Start a round. Work saved from now on counts in it."""
        return begin_round(self.project, data["name"])
