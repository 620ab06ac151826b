"""Fetching a project and checking access to it are one step."""

from typing import Any

from django.db.models import OuterRef, QuerySet, Subquery, Value
from rest_framework.exceptions import NotFound

from annotator.accounts.models import User
from annotator.api.errors import say
from annotator.api.views import Access, View
from annotator.jobs.running import RunningJob
from annotator.prepared import prepared
from annotator.projects.models import Membership, Project, Role
from nermodels.messages import UserError


def projects_of(user: User) -> QuerySet[Project]:
    """The projects that a person may enter, each with their `role` there."""
    return _projects(user, is_admin=user.is_admin)


def _projects(user: User, *, is_admin: bool) -> QuerySet[Project]:
    shown = Project.objects.filter(state=Project.State.ACTIVE)
    if is_admin:
        return shown.annotate(role=Value(Role.MANAGER.value))
    membership = Membership.objects.filter(project=OuterRef("pk"), user=user)
    projects = shown.annotate(role=Subquery(membership.values("role")))
    return projects.filter(role__isnull=False)


@prepared
def _project(project_id: int, user: User, *, is_admin: bool) -> QuerySet[Project]:
    return _projects(user, is_admin=is_admin).filter(pk=project_id)


def project_of(running: RunningJob) -> Project:
    return Project.objects.get(pk=running.job.project_id or 0)


def project_named(name: str) -> Project:
    """Find a project for a command, with no access check: its user owns the data folder anyway."""
    shown = Project.objects.filter(state=Project.State.ACTIVE)
    project = shown.filter(name=name).first()
    if project is None:
        known = ", ".join(shown.values_list("name", flat=True)) or "-"
        raise UserError(
            f"There is no project named {name!r}. Projects: {known}",
            f"没有名为“{name}”的项目。现有项目：{known}",
        )
    return project


class ProjectView(View):
    """A view under `projects/<int:project_id>/`. To an outsider, the project does not exist."""

    project: Project
    level: Access

    def access(self, address: dict[str, Any]) -> Access:
        found = _project(address.pop("project_id"), self.user, is_admin=self.user.is_admin)
        if not found:
            raise NotFound(
                say(
                    "You are not a member of this project, or it does not exist. If you worked in"
                    " it, you have been removed or it has been deleted. Ask its manager.",
                    "您不是该项目的成员，或该项目不存在。如果您曾在其中工作，说明您已被移出，"
                    "或项目已被删除。请联系项目负责人。",
                )
            )
        project: Any = found[0]
        self.project = project
        self.level = Access.ADMIN if self.user.is_admin else Access[project.role.upper()]
        return self.level
