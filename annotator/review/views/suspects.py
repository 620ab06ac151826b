"""Accepted sentences that models contest."""

from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from rest_framework import serializers as s

from annotator.api.fields import PageQuery, Serializer, page_of
from annotator.api.views import Access, endpoint
from annotator.corpus.spans import MarkupValueField
from annotator.jobs.control import submit_unless_running
from annotator.jobs.models import Job
from annotator.jobs.serializers import JobSerializer
from annotator.labelling.exposure import record_seen
from annotator.labelling.views import AuthorView
from annotator.projects.label_set import LabelSet
from annotator.review.differences import Side, differences_between
from annotator.review.models import Suspect, review_state_of
from annotator.review.suspects import open_suspects
from annotator.review.tasks import search_suspects
from annotator.review.views.serializers import DifferenceSerializer


class SuspectSerializer(Serializer):
    id = s.IntegerField(help_text="The sentence's. To accept the proposal, decide its case.")
    text = s.CharField()
    revision = s.IntegerField()
    score = s.FloatField()
    spans = MarkupValueField()
    proposal = MarkupValueField()
    differences = DifferenceSerializer(many=True)


class SuspectsSerializer(Serializer):
    count = s.IntegerField()
    suspects = SuspectSerializer(many=True)
    searched_at = s.DateTimeField(allow_null=True)
    job = s.IntegerField(source="job.pk", allow_null=True, help_text="A search not yet done.")


class Suspects(AuthorView):
    @endpoint(Access.REVIEWER, query=PageQuery, returns=SuspectsSerializer)
    def get(self, query: dict[str, int]) -> dict[str, Any]:
        """Accepted sentences that models contest, most strongly first."""
        from annotator.review.merging import without_misfits

        project, labels = self.project, LabelSet(self.project)
        rows, suspects = open_suspects(project, labels), []
        shown = page_of(rows, query)
        record_seen(project, self.user, [row.pk for row in shown])
        for row in shown:
            assert row.sentence.markup is not None
            accepted, proposal = labels.resolve(row.sentence.markup), labels.resolve(row.proposal)
            proposal = without_misfits(project, row.sentence.text, proposal, labels, [accepted])
            suspects.append(
                {
                    "id": row.pk,
                    "text": row.sentence.text,
                    "revision": row.sentence.revision,
                    "score": row.score,
                    "spans": accepted,
                    "proposal": proposal,
                    "differences": differences_between([Side(accepted), Side(proposal)], labels),
                }
            )
        last = Job.objects.filter(project_id=project.pk, kind=search_suspects.name).last()
        return {
            "count": len(rows),
            "suspects": suspects,
            "searched_at": review_state_of(project).suspects_at,
            "job": last if last and last.state != Job.State.DONE else None,
        }

    @endpoint(Access.REVIEWER, returns=JobSerializer, status=202)
    def post(self) -> Job:
        """Search again."""
        return submit_unless_running(search_suspects, self.project.pk, by=self.user)


class Dismissal(AuthorView):
    def suspect(self, sentence_id: int) -> QuerySet[Suspect]:
        found = get_object_or_404(Suspect, project=self.project, pk=sentence_id)
        return Suspect.objects.filter(pk=found.pk)

    @endpoint(Access.REVIEWER)
    def put(self, sentence_id: int) -> None:
        """Say that a suspect is right as it is. No later search lists it."""
        self.suspect(sentence_id).update(dismissed=True)

    @endpoint(Access.REVIEWER)
    def delete(self, sentence_id: int) -> None:
        self.suspect(sentence_id).update(dismissed=False)
