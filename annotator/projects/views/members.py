from typing import Any

from django.db import transaction
from django.shortcuts import get_object_or_404
from django.utils import timezone

from annotator.accounts.models import Link
from annotator.accounts.people import lock_accounts
from annotator.accounts.secrets import find_link
from annotator.accounts.serializers import SessionSerializer
from annotator.accounts.views import SignInView, full_url
from annotator.api.edits import resolve_edit
from annotator.api.views import Access, endpoint
from annotator.projects import members, serializers
from annotator.projects.access import ProjectView
from annotator.projects.models import Membership


class Members(ProjectView):
    @endpoint(Access.REVIEWER, returns=serializers.MemberSerializer, many=True)
    def get(self) -> Any:
        return self.project.membership_set.select_related("user").order_by("user__username")


class OneMember(ProjectView):
    def member(self, user_id: int) -> Membership:
        return get_object_or_404(self.project.membership_set, user=user_id)

    @endpoint(
        Access.MANAGER, body=serializers.RoleEditSerializer, returns=serializers.MemberSerializer
    )
    def put(self, user_id: int, data: dict[str, Any]) -> Membership:
        with transaction.atomic():
            lock_accounts(self.member(user_id).user)
            member = self.member(user_id)
            if resolve_edit(serializers.RoleSerializer(), member, data):
                return members.set_role(self.project, member.user, data["role"], by=self.user)
        return member

    @endpoint(Access.MANAGER)
    def delete(self, user_id: int) -> None:
        """Remove a person. Their work stays."""
        members.remove_member(self.member(user_id), by=self.user)


class Invitations(ProjectView):
    @endpoint(Access.MANAGER, returns=serializers.InvitationSerializer, many=True)
    def get(self) -> Any:
        """The invitations that can still be used."""
        invitations = self.project.invitation_set.filter(link__expires_at__gt=timezone.now())
        return invitations.select_related("link__created_by").order_by("id")

    @endpoint(
        Access.MANAGER,
        body=serializers.RoleSerializer,
        returns=serializers.NewInvitationSerializer,
        status=201,
    )
    def post(self, data: dict[str, str]) -> dict[str, Any]:
        invitation, path = members.invite(self.project, data["role"], by=self.user)
        return {"id": invitation.pk, "role": invitation.role, "url": full_url(self.request, path)}


class OneInvitation(ProjectView):
    @endpoint(Access.MANAGER)
    def delete(self, invitation_id: int) -> None:
        invitation = get_object_or_404(self.project.invitation_set, pk=invitation_id)
        members.withdraw(invitation, by=self.user)


class Join(SignInView):
    @endpoint(Access.ANYONE, returns=serializers.LinkPurposeSerializer)
    def get(self, secret: str) -> Link:
        """What a one-time link is for."""
        return find_link(secret)

    @endpoint(Access.ANYONE, body=serializers.JoinSerializer, returns=SessionSerializer)
    def post(self, secret: str, data: dict[str, str]) -> dict[str, Any]:
        """Use a link and sign in. Send nothing to take an invitation as the signed-in user."""
        signed_in = self.user if self.user.is_authenticated else None
        name, password = data.get("username", ""), data.get("password", "")
        return self.sign_in(members.follow_link(secret, signed_in, name, password))
