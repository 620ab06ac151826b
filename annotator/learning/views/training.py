from typing import Any

from django.db import transaction
from rest_framework import exceptions

from annotator.accounts.audit import audit_settings
from annotator.api.edits import resolve_edit
from annotator.api.errors import say
from annotator.api.fields import PageQuery, page_of
from annotator.api.views import Access, endpoint
from annotator.jobs.control import submit
from annotator.jobs.models import Job
from annotator.jobs.serializers import JobSerializer
from annotator.learning import serializers, tasks
from annotator.learning.effort import measure_effort
from annotator.learning.preannotation import pool_progress
from annotator.learning.reports import overview, run_report
from annotator.learning.schedule import change_plan, plan_of, starts_download
from annotator.projects.access import ProjectView
from nermodels.messages import Message


class Learning(ProjectView):
    @endpoint(Access.MANAGER, returns=serializers.LearningSerializer)
    def get(self) -> dict[str, Any]:
        return overview(self.project)

    @endpoint(
        Access.MANAGER,
        body=serializers.TrainingPlanEditSerializer,
        returns=serializers.LearningSerializer,
    )
    def patch(self, data: dict[str, Any]) -> dict[str, Any]:
        """Change the main model or its schedule. Only an admin chooses a pretrained encoder."""
        with transaction.atomic():
            self.project.lock_and_refresh()
            plan = plan_of(self.project)
            changes = resolve_edit(serializers.TrainingPlanSerializer(), plan, data)
            if self.level < Access.ADMIN and starts_download(plan, changes):
                raise exceptions.PermissionDenied(
                    say(
                        "Only an admin can choose a pretrained encoder: the server downloads it.",
                        "预训练编码器须由服务器下载，因此只有管理员可以选择。",
                    )
                )
            subject = Message("the model settings", "模型设置")
            audit_settings(self.user, self.project.pk, subject, plan, changes)
            change_plan(self.project, changes)
        return overview(self.project)


class Training(ProjectView):
    @endpoint(Access.MANAGER, query=PageQuery, returns=serializers.TrainingRunSerializer, many=True)
    def get(self, query: dict[str, int]) -> list[dict[str, Any]]:
        """The main model's runs, newest first, each with its curve and log so far."""
        jobs = Job.objects.filter(project_id=self.project.pk, kind=tasks.train_main.name)
        return [run_report(job) for job in page_of(jobs.order_by("-id"), query)]

    @endpoint(Access.MANAGER, returns=JobSerializer, status=202)
    def post(self) -> Job:
        """Train the main model now. If a run is already waiting, that one is returned."""
        return tasks.start_training(self.project, by=self.user)


class Pool(ProjectView):
    @endpoint(Access.MANAGER, returns=serializers.PoolSerializer)
    def get(self) -> dict[str, int]:
        """How much of the pool has been pre-annotated."""
        return pool_progress(self.project)


class LearningCurve(ProjectView):
    @endpoint(Access.MANAGER, returns=JobSerializer, status=202)
    def post(self) -> Job:
        """Score the quick model on nested parts of the data. The job's result has the points."""
        key = f"learning-curve-{self.project.pk}"
        return submit(tasks.learning_curve, self.project.pk, by=self.user, key=key)


class Effort(ProjectView):
    @endpoint(Access.MANAGER, returns=serializers.EffortSerializer)
    def get(self) -> dict[str, Any]:
        """What became of the suggestions in the latest 2,000 answers, and the time they took."""
        return measure_effort(self.project)
