"""Creating and changing a project."""

from collections.abc import Sequence
from typing import Any

from django.db import transaction

from annotator.accounts.audit import audit, audit_settings
from annotator.accounts.models import User
from annotator.projects.labels import add_labels
from annotator.projects.models import Guidelines, Membership, Project, Role
from annotator.projects.signals import rules_changed
from annotator.projects.templates import TEMPLATES
from nermodels.messages import Message, UserError

RULES_OF_WORK = {"overlap_people", "overlap_share", "require_review"}


@transaction.atomic
def create_project(
    name: str, *, by: User | None = None, template: str = "", labels: Sequence[dict[str, Any]] = ()
) -> Project:
    """Create a project with a template's guidelines, and its labels unless others are given."""
    _check_name(name)
    chosen = TEMPLATES[template] if template else None
    project = Project.objects.create(
        name=name, guidelines=chosen.guidelines if chosen else "", labels_version=0
    )
    add_labels(project, labels or (chosen.labels + chosen.layer_labels if chosen else ()))
    if by:
        Membership.objects.create(project=project, user=by, role=Role.MANAGER)
    return project


@transaction.atomic
def change_project(project: Project, changes: dict[str, Any], *, by: User | None = None) -> None:
    project.lock_and_refresh()
    changes = {name: value for name, value in changes.items() if getattr(project, name) != value}
    if "name" in changes:
        _check_name(changes["name"])
    others = {name: value for name, value in changes.items() if name != "guidelines"}
    audit_settings(by, project.pk, Message("the project", "项目设置"), project, others)
    if "guidelines" in changes:
        version = project.guidelines_version
        en, zh = (
            f"Changed the guidelines, now version {version + 1}",
            f"修改了标注规范，现为第 {version + 1} 版",
        )
        audit(by, project.pk, "settings", en, zh)
        Guidelines.objects.create(project=project, version=version, text=project.guidelines)
        changes["guidelines_version"] = version + 1
    if "several_categories" in changes:  # open editors must fetch the rule
        changes["labels_version"] = project.labels_version + 1
    for name, value in changes.items():
        setattr(project, name, value)
    project.save(update_fields=list(changes))
    if RULES_OF_WORK & changes.keys():
        rules_changed.send(Project, project=project, changed=changes.keys())


def _check_name(name: str) -> None:
    if not name.strip() or len(name) > 100:
        raise UserError(
            "A project's name is 1 to 100 characters.", "项目名称须为 1 至 100 个字符。"
        )
    if Project.objects.filter(name=name).exists():
        raise UserError(f"There is already a project named {name}.", f"已有名为“{name}”的项目。")
