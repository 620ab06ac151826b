"""Joining a project by link, changing roles and leaving."""

from django.db import transaction

from annotator.accounts import people
from annotator.accounts.audit import audit
from annotator.accounts.models import Link, User
from annotator.accounts.secrets import create_link, find_link
from annotator.projects.models import Invitation, Membership, Project, Role
from annotator.projects.signals import rules_changed

ROLES_ZH = {"annotator": "标注员", "reviewer": "审核员", "manager": "负责人"}


@transaction.atomic
def invite(project: Project, role: str, *, by: User) -> tuple[Invitation, str]:
    link, path = create_link(Link.Kind.INVITATION)
    audit(
        by, project.pk, "invite", f"Made a link for one {role}", f"生成了{ROLES_ZH[role]}邀请链接"
    )
    return Invitation.objects.create(link=link, project=project, role=role), path


@transaction.atomic
def follow_link(secret: str, signed_in: User | None, username: str, password: str) -> User:
    """Use up a link. An invitation goes to whoever is signed in, unless a new name is given."""
    link = find_link(secret, lock=True)
    if link.user:
        user = link.user
        people.reset_password(user, password)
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
    membership, _ = Membership.objects.update_or_create(
        project=project, user=user, defaults={"role": role}
    )
    name = user.username
    audit(by, project.pk, "role", f"{name} is now {role}", f"{name} 已设为{ROLES_ZH[role]}")
    rules_changed.send(Project, project=project)
    return membership


@transaction.atomic
def remove_member(membership: Membership, *, by: User) -> None:
    """The person loses access. Their annotations, decisions and comments stay."""
    project, name = membership.project, membership.user.username
    membership.delete()
    audit(by, project.pk, "role", f"Removed {name}", f"移除了 {name}")
    rules_changed.send(Project, project=project)
