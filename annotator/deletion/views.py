from django.db import transaction
from django.shortcuts import get_object_or_404

from annotator.api.views import Access, View, endpoint
from annotator.deletion import serializers, tasks
from annotator.deletion.projects import JOB_KEY_PREFIX, begin_deletion
from annotator.jobs.models import Job
from annotator.jobs.serializers import JobSerializer
from annotator.projects.access import ProjectView


class ProjectDeletion(ProjectView):
    @endpoint(
        Access.ADMIN, body=serializers.ProjectDeletionSerializer, returns=JobSerializer, status=202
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
        return get_object_or_404(Job, key__startswith=JOB_KEY_PREFIX, pk=job_id)
