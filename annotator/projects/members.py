"""Joining a project by link, changing roles and leaving."""

from typing import Any

from django.db import transaction

from annotator.accounts import people
from annotator.accounts.audit import audit
from annotator.accounts.models import Link, User
from annotator.accounts.secrets import create_link, find_link
from annotator.api.wording import CHOICE_NAMES
from annotator.projects.access import projects_of
from annotator.projects.models import Invitation, Membership, Project, Role
from annotator.projects.signals import rules_changed
from nermodels.messages import UserError

ROLE_NAMES = CHOICE_NAMES["role"]


def _manages(user: User, project: Project) -> bool:
    projects: Any = projects_of(user)
    return bool(projects.filter(pk=project.pk, role=Role.MANAGER).exists())


@transaction.atomic
def invite(project: Project, role: str, *, by: User) -> tuple[Invitation, str]:
    people.lock_accounts(actor=by)
    if not _manages(by, project):
        raise UserError("You no longer manage this project.", "您已不再是该项目的负责人。")
    link, path = create_link(Link.Kind.INVITATION, by=by)
    en, zh = ROLE_NAMES[role]
    audit(by, project.pk, "invite", f"Made a link for one {en}", f"生成了{zh}邀请链接")
    return Invitation.objects.create(link=link, project=project, role=role), path


@transaction.atomic
def withdraw(invitation: Invitation, *, by: User) -> None:
    invitation.link.delete()
    en, zh = ROLE_NAMES[invitation.role]
    project_id = invitation.project_id
    audit(by, project_id, "withdraw", f"Withdrew a link for one {en}", f"撤回了{zh}邀请链接")


@transaction.atomic
def follow_link(secret: str, signed_in: User | None, username: str, password: str) -> User:
    """Use up a link. An invitation goes to whoever is signed in, unless a new name is given."""
    # Ending a person's access locks accounts before links. The same order here avoids a deadlock.
    people.lock_accounts(*filter(None, [find_link(secret).user, signed_in]))
    link = find_link(secret, lock=True)
    if link.user:
        user = link.user
        people.set_password(user, password)
        people.revoke_secrets(user)
    elif link.kind == Link.Kind.ADMIN:
        user = people.create_user(username, password, is_admin=True)
        audit(user, None, "role", "Became an admin by link", "通过链接成为管理员")
    else:
        user = signed_in if signed_in and not username else people.create_user(username, password)
        project, role = link.invitation.project, link.invitation.role
        held = Membership.objects.filter(project=project, user=user).first()
        if held is None or Role.values.index(held.role) < Role.values.index(role):
            set_role(project, user, role, by=user)
    link.delete()
    return user


@transaction.atomic
def set_role(project: Project, user: User, role: str, *, by: User | None) -> Membership:
    people.lock_accounts(user)
    membership, is_new = Membership.objects.update_or_create(
        project=project, user=user, defaults={"role": role}
    )
    name, (en, zh) = user.username, ROLE_NAMES[role]
    audit(by, project.pk, "role", f"{name} is now {en}", f"{name} 已设为{zh}")
    # Joining does not apply the rules again. While only the first of a team has joined, they would
    # ask for one person, and accept the shared sentences that are waiting for a second.
    if not is_new:
        _apply_new_rights(project, user)
    return membership


@transaction.atomic
def remove_member(membership: Membership, *, by: User) -> None:
    """The person loses access. Their annotations, decisions and comments stay."""
    project, user = membership.project, membership.user
    people.lock_accounts(user)
    membership.delete()
    audit(by, project.pk, "role", f"Removed {user.username}", f"移除了 {user.username}")
    _apply_new_rights(project, user)


def _apply_new_rights(project: Project, user: User) -> None:
    if not _manages(user, project):
        Link.objects.filter(invitation__project=project, created_by=user).delete()
    rules_changed.send(Project, project=project)
