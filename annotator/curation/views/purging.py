from typing import Any

from django.db import transaction
from django.shortcuts import get_object_or_404
from rest_framework import serializers

from annotator.api.errors import Conflict
from annotator.api.fields import MessageField, Shape
from annotator.api.views import Access, endpoint
from annotator.corpus.models import Document
from annotator.curation import tasks
from annotator.curation.purging import searching
from annotator.curation.purging.matching import Phrase
from annotator.curation.purging.running import begin_document_purge, begin_string_purge
from annotator.curation.purging.search import SEARCH
from annotator.jobs.control import submit
from annotator.jobs.models import Job
from annotator.jobs.serializers import JobSerializer
from annotator.projects.access import ProjectView


class StringSearchSerializer(Shape):
    text = serializers.CharField(max_length=200)


class ExcerptSerializer(Shape):
    before = serializers.CharField()
    match = serializers.CharField()
    after = serializers.CharField()


class HitSerializer(Shape):
    title = MessageField()
    excerpt = ExcerptSerializer(allow_null=True)
    sentence = serializers.IntegerField(allow_null=True, help_text="One whose page shows it.")


class FoundPlaceSerializer(Shape):
    name = serializers.CharField()
    title = MessageField()
    effect = MessageField(help_text="What a purge does there.")
    count = serializers.IntegerField()
    hits = HitSerializer(many=True, help_text=f"The first {searching.LISTED}.")


class FindingsSerializer(Shape):
    places = FoundPlaceSerializer(many=True, help_text="Only those that hold the string.")


class PurgeDocument(ProjectView):
    @endpoint(Access.MANAGER, returns=JobSerializer, status=202)
    def post(self, document_id: int) -> Job:
        """Remove a document, its copies and all work on them from everything, for good."""
        document = get_object_or_404(Document.objects.of(self.project), pk=document_id)
        with transaction.atomic():
            begin_document_purge(document, by=self.user)
            return tasks.submit_purge(self.project.pk, by=self.user)


class StringSearches(ProjectView):
    @endpoint(Access.MANAGER, body=StringSearchSerializer, returns=JobSerializer, status=202)
    def post(self, data: dict[str, str]) -> Job:
        """Search all that the project stores. Once the job is done, its id gives the findings."""
        path = searching.keep_phrase(self.project, Phrase(data["text"]))
        return submit(tasks.find_everywhere, self.project.pk, by=self.user, path=path)


class SearchView(ProjectView):
    def search(self, job_id: int) -> Job:
        job = Job.objects.filter(project_id=self.project.pk, kind=SEARCH, pk=job_id).first()
        if job is None:
            raise searching.ended()
        if job.state != Job.State.DONE:
            raise Conflict("This search has not finished.", "此次查找尚未完成。")
        return job


class Findings(SearchView):
    @endpoint(Access.MANAGER, returns=FindingsSerializer)
    def get(self, job_id: int) -> dict[str, Any]:
        """Where the string is, and what purging it would do there. They are kept for an hour."""
        return searching.findings_of(self.search(job_id))


class PurgeString(SearchView):
    @endpoint(Access.MANAGER, returns=JobSerializer, status=202)
    def post(self, job_id: int) -> Job:
        """Remove the string from every place, for good."""
        with transaction.atomic():
            begin_string_purge(self.project, self.search(job_id), by=self.user)
            return tasks.submit_purge(self.project.pk, by=self.user)
