from typing import Any

from django.shortcuts import get_object_or_404
from django.utils import timezone

from annotator.accounts.models import Link
from annotator.accounts.secrets import find_link
from annotator.accounts.serializers import SessionSerializer
from annotator.accounts.views import SigningView, full_url
from annotator.api.views import Access, endpoint
from annotator.projects import members
from annotator.projects import serializers as shapes
from annotator.projects.access import ProjectView
from annotator.projects.models import Membership


class Members(ProjectView):
    @endpoint(Access.REVIEWER, returns=shapes.MemberSerializer, many=True)
    def get(self) -> Any:
        return self.project.membership_set.select_related("user").order_by("user__username")


class OneMember(ProjectView):
    @endpoint(Access.MANAGER, body=shapes.RoleSerializer, returns=shapes.MemberSerializer)
    def put(self, user_id: int, data: dict[str, str]) -> Membership:
        user = get_object_or_404(self.project.membership_set, user=user_id).user
        return members.set_role(self.project, user, data["role"], by=self.user)

    @endpoint(Access.MANAGER)
    def delete(self, user_id: int) -> None:
        """Remove a person. Their work stays."""
        membership = get_object_or_404(self.project.membership_set, user=user_id)
        members.remove_member(membership, by=self.user)


class Invitations(ProjectView):
    @endpoint(Access.MANAGER, returns=shapes.InvitationSerializer, many=True)
    def get(self) -> Any:
        """The invitations that can still be used."""
        invitations = self.project.invitation_set.filter(link__expires_at__gt=timezone.now())
        return invitations.select_related("link").order_by("id")

    @endpoint(
        Access.MANAGER,
        body=shapes.RoleSerializer,
        returns=shapes.NewInvitationSerializer,
        status=201,
    )
    def post(self, data: dict[str, str]) -> dict[str, Any]:
        invitation, path = members.invite(self.project, data["role"], by=self.user)
        return {"id": invitation.pk, "role": invitation.role, "url": full_url(self.request, path)}


class OneInvitation(ProjectView):
    @endpoint(Access.MANAGER)
    def delete(self, invitation_id: int) -> None:
        get_object_or_404(self.project.invitation_set, pk=invitation_id).link.delete()


class Join(SigningView):
    @endpoint(Access.ANYONE, returns=shapes.LinkPurposeSerializer)
    def get(self, secret: str) -> Link:
        """What a one-time link is for."""
        return find_link(secret)

    @endpoint(Access.ANYONE, body=shapes.JoinSerializer, returns=SessionSerializer)
    def post(self, secret: str, data: dict[str, str]) -> dict[str, Any]:
        """Use a link and sign in. Send nothing to take an invitation as the signed-in user."""
        signed_in = self.user if self.user.is_authenticated else None
        name, password = data.get("username", ""), data.get("password", "")
        return self.sign_in(members.follow_link(secret, signed_in, name, password))
