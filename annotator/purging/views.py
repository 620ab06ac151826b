from typing import Any

from django.db import transaction
from django.shortcuts import get_object_or_404

from annotator.api.errors import Conflict
from annotator.api.views import Access, endpoint
from annotator.corpus.models import Document
from annotator.jobs.control import submit
from annotator.jobs.models import Job
from annotator.jobs.serializers import JobSerializer
from annotator.projects.access import ProjectView
from annotator.purging import string_search, tasks
from annotator.purging.matching import Phrase
from annotator.purging.places.base import SEARCH_JOB
from annotator.purging.purges import begin_document_purge, begin_string_purge
from annotator.purging.serializers import FindingsSerializer, StringSearchSerializer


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
        path = string_search.store_phrase(self.project, Phrase(data["text"]))
        return submit(tasks.search_for_string, self.project.pk, by=self.user, path=path)


class SearchView(ProjectView):
    def finished_search(self, job_id: int) -> Job:
        job = Job.objects.filter(project_id=self.project.pk, kind=SEARCH_JOB, pk=job_id).first()
        if job is None:
            raise string_search.search_expired()
        if job.state != Job.State.DONE:
            raise Conflict("This search has not finished.", "此次查找尚未完成。")
        return job


class Findings(SearchView):
    @endpoint(Access.MANAGER, returns=FindingsSerializer)
    def get(self, job_id: int) -> dict[str, Any]:
        """Where the string is, and what purging it would do there. They are kept for an hour."""
        return string_search.findings_of(self.finished_search(job_id))


class PurgeString(SearchView):
    @endpoint(Access.MANAGER, returns=JobSerializer, status=202)
    def post(self, job_id: int) -> Job:
        """Remove the string from every place, for good."""
        with transaction.atomic():
            begin_string_purge(self.project, self.finished_search(job_id), by=self.user)
            return tasks.submit_purge(self.project.pk, by=self.user)
