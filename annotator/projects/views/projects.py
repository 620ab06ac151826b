from typing import Any

from django.shortcuts import get_object_or_404

from annotator.accounts.models import AuditEntry
from annotator.accounts.serializers import AuditEntrySerializer
from annotator.api.fields import PageQuery, page_of
from annotator.api.views import Access, View, endpoint
from annotator.projects import serializers as shapes
from annotator.projects.access import ProjectView, projects_of
from annotator.projects.actions import change_project, create_project
from annotator.projects.labels import add_labels, change_label
from annotator.projects.models import Label, Project
from annotator.projects.templates import TEMPLATES


class Templates(View):
    @endpoint(Access.USER, returns=shapes.TemplateSerializer, many=True)
    def get(self) -> Any:
        return list(TEMPLATES.values())


class Projects(View):
    @endpoint(Access.USER, returns=shapes.ProjectSerializer, many=True)
    def get(self) -> Any:
        """The projects that you may enter."""
        return projects_of(self.user).order_by("-id")

    @endpoint(
        Access.ADMIN, body=shapes.NewProjectSerializer, returns=shapes.ProjectSerializer, status=201
    )
    def post(self, data: dict[str, Any]) -> Project:
        return projects_of(self.user).get(pk=create_project(**data, by=self.user).pk)


class OneProject(ProjectView):
    @endpoint(Access.ANNOTATOR, returns=shapes.ProjectSerializer)
    def get(self) -> Project:
        return self.project

    @endpoint(
        Access.MANAGER, body=shapes.ProjectSettingsSerializer, returns=shapes.ProjectSerializer
    )
    def patch(self, data: dict[str, Any]) -> Project:
        change_project(self.project, data)
        return self.project


class Labels(ProjectView):
    @endpoint(
        Access.MANAGER, body=shapes.NewLabelSerializer, returns=shapes.LabelSerializer, status=201
    )
    def post(self, data: dict[str, Any]) -> Label:
        """Add a label. In sentences that are already labelled, it counts as unknown."""
        return add_labels(self.project, [data])[0]


class OneLabel(ProjectView):
    @endpoint(Access.MANAGER, body=shapes.NewLabelSerializer, returns=shapes.LabelSerializer)
    def patch(self, label_id: int, data: dict[str, Any]) -> Label:
        label = get_object_or_404(self.project.all_labels, pk=label_id, retired=False)
        change_label(label, data)
        return label


class Audit(ProjectView):
    @endpoint(Access.MANAGER, query=PageQuery, returns=AuditEntrySerializer, many=True)
    def get(self, query: dict[str, int]) -> Any:
        """Exports, deletions and changes of role, newest first."""
        return page_of(AuditEntry.objects.filter(project_id=self.project.pk).order_by("-id"), query)
