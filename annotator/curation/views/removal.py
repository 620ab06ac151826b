from django.db import transaction
from django.shortcuts import get_object_or_404

from annotator.api.views import Access, View, endpoint
from annotator.curation import serializers as shapes
from annotator.curation import tasks
from annotator.curation.deletion import begin_deletion
from annotator.jobs.models import Job
from annotator.jobs.serializers import JobSerializer
from annotator.projects.access import ProjectView


class Deletion(ProjectView):
    @endpoint(
        Access.ADMIN, body=shapes.ProjectDeletionSerializer, returns=JobSerializer, status=202
    )
    def post(self, data: dict[str, str]) -> Job:
        """Delete the project for good. Follow the job at `/api/project-jobs/{job_id}`."""
        with transaction.atomic():
            begin_deletion(self.project, data["name"], by=self.user)
            return tasks.submit_deletion(self.project.pk, by=self.user)


class ProjectJob(View):
    @endpoint(Access.ADMIN, returns=JobSerializer)
    def get(self, job_id: int) -> Job:
        """A job that deletes a project, or makes one from an archive."""
        kinds = [tasks.delete_project.name, tasks.open_archive.name]
        return get_object_or_404(Job, kind__in=kinds, pk=job_id)
