from typing import Any

from django.db import transaction
from django.shortcuts import get_object_or_404

from annotator.accounts.audit import audit, audit_settings
from annotator.accounts.models import AuditEntry
from annotator.accounts.serializers import AuditEntrySerializer
from annotator.api.edits import resolve_edit
from annotator.api.fields import PageQuery, page_of
from annotator.api.views import Access, View, endpoint
from annotator.projects import serializers
from annotator.projects.access import ProjectView, projects_of
from annotator.projects.actions import change_project, create_project
from annotator.projects.labels import add_labels, change_label
from annotator.projects.models import Label, Project
from annotator.projects.templates import TEMPLATES
from nermodels.messages import Message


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


class Labels(ProjectView):
    @endpoint(
        Access.MANAGER,
        body=serializers.NewLabelSerializer,
        returns=serializers.LabelSerializer,
        status=201,
    )
    def post(self, data: dict[str, Any]) -> Label:
        """Add a label. In sentences that are already labelled, it counts as unknown."""
        with transaction.atomic():
            (label,) = add_labels(self.project, [data])
            en, zh = f"Added the label {label.name}", f"添加了标签“{label.name}”"
            audit(self.user, self.project.pk, "settings", en, zh)
        return label


class OneLabel(ProjectView):
    @endpoint(
        Access.MANAGER, body=serializers.LabelEditSerializer, returns=serializers.LabelSerializer
    )
    def patch(self, label_id: int, data: dict[str, Any]) -> Label:
        with transaction.atomic():
            self.project.lock_and_refresh()
            label = get_object_or_404(
                self.project.all_labels, pk=label_id, state=Label.State.ACTIVE
            )
            changes = resolve_edit(serializers.NewLabelSerializer(), label, data)
            subject = Message(f"the label {label.name}", f"标签“{label.name}”")
            audit_settings(self.user, self.project.pk, subject, label, changes)
            change_label(label, changes)
        return label


class Audit(ProjectView):
    @endpoint(Access.MANAGER, query=PageQuery, returns=AuditEntrySerializer, many=True)
    def get(self, query: dict[str, int]) -> Any:
        """Exports, deletions and changes of role or settings, newest first."""
        return page_of(AuditEntry.objects.filter(project_id=self.project.pk).order_by("-id"), query)
