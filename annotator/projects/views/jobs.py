from typing import Any

from django.db.models import Q, QuerySet
from django.shortcuts import get_object_or_404

from annotator.api.fields import page_of
from annotator.api.views import Access, endpoint
from annotator.jobs import control
from annotator.jobs.models import Job
from annotator.jobs.registry import KINDS
from annotator.jobs.serializers import JobSerializer
from annotator.projects.access import ProjectView
from annotator.projects.serializers import JobQuery


class JobView(ProjectView):
    def jobs(self) -> QuerySet[Job]:
        """A manager sees every job. A reviewer sees their own, and kinds marked `for_reviewers`."""
        jobs = Job.objects.filter(project_id=self.project.pk)
        if self.level >= Access.MANAGER:
            return jobs
        shared = [kind.name for kind in KINDS.values() if kind.for_reviewers]
        return jobs.filter(Q(created_by=self.user) | Q(kind__in=shared))


class Jobs(JobView):
    @endpoint(Access.REVIEWER, query=JobQuery, returns=JobSerializer, many=True)
    def get(self, query: dict[str, Any]) -> Any:
        """Background jobs, newest first."""
        quiet = [kind.name for kind in KINDS.values() if kind.quiet]
        wanted = ~Q(kind__in=quiet) | Q(state=Job.State.FAILED)
        if "kind" in query:
            wanted = Q(kind=query["kind"])
        return page_of(self.jobs().filter(wanted).order_by("-id"), query)


class OneJob(JobView):
    @endpoint(Access.REVIEWER, returns=JobSerializer)
    def get(self, job_id: int) -> Job:
        return get_object_or_404(self.jobs(), pk=job_id)


class CancelJob(JobView):
    @endpoint(Access.REVIEWER, returns=JobSerializer)
    def post(self, job_id: int) -> Job:
        job = get_object_or_404(self.jobs(), pk=job_id)
        control.cancel(job)
        return job


class RetryJob(JobView):
    @endpoint(Access.REVIEWER, returns=JobSerializer)
    def post(self, job_id: int) -> Job:
        """Run a failed or cancelled job again."""
        job = get_object_or_404(self.jobs(), pk=job_id)
        control.retry(job)
        return job
