from typing import Any

from django.db import transaction

from annotator.accounts.models import AuditEntry
from annotator.accounts.serializers import AuditEntrySerializer
from annotator.api.edits import resolve_edit
from annotator.api.fields import PageQuery, page_of
from annotator.api.views import Access, View, endpoint
from annotator.projects import serializers
from annotator.projects.access import ProjectView, projects_of
from annotator.projects.actions import change_project, create_project
from annotator.projects.models import Project
from annotator.projects.templates import TEMPLATES


class Templates(View):
    @endpoint(Access.USER, returns=serializers.TemplateSerializer, many=True)
    def get(self) -> Any:
        return list(TEMPLATES.values())


class Projects(View):
    @endpoint(Access.USER, returns=serializers.ProjectSerializer, many=True)
    def get(self) -> Any:
        """The projects that you may enter."""
        return projects_of(self.user).order_by("-id")

    @endpoint(
        Access.ADMIN,
        body=serializers.NewProjectSerializer,
        returns=serializers.ProjectSerializer,
        status=201,
    )
    def post(self, data: dict[str, Any]) -> Project:
        return projects_of(self.user).get(pk=create_project(**data, by=self.user).pk)


class OneProject(ProjectView):
    @endpoint(Access.ANNOTATOR, returns=serializers.ProjectSerializer)
    def get(self) -> Project:
        return self.project

    @endpoint(
        Access.MANAGER,
        body=serializers.ProjectEditSerializer,
        returns=serializers.ProjectSerializer,
    )
    def patch(self, data: dict[str, Any]) -> Project:
        with transaction.atomic():
            self.project.lock_and_refresh()
            changes = resolve_edit(serializers.ProjectSettingsSerializer(), self.project, data)
            change_project(self.project, changes, by=self.user)
        return self.project


class Audit(ProjectView):
    @endpoint(Access.MANAGER, query=PageQuery, returns=AuditEntrySerializer, many=True)
    def get(self, query: dict[str, int]) -> Any:
        """Exports, deletions and changes of role or settings, newest first."""
        return page_of(AuditEntry.objects.filter(project_id=self.project.pk).order_by("-id"), query)
