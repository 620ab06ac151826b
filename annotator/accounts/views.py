from typing import Any

from django.conf import settings
from django.contrib import auth
from django.middleware.csrf import get_token
from django.shortcuts import get_object_or_404
from rest_framework.request import Request

from annotator.accounts import people, serializers
from annotator.accounts.authentication import CookieAuthentication
from annotator.accounts.models import AuditEntry, Token, User
from annotator.api.fields import PageQuery, page_of
from annotator.api.views import Access, View, endpoint
from nermodels.messages import UserError


def full_url(request: Request, path: str) -> str:
    return settings.PUBLIC_URL + path if settings.PUBLIC_URL else request.build_absolute_uri(path)


class SignInView(View):
    """Signs people in. It checks CSRF for anonymous requests too, which DRF does not."""

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        if not request.user.is_authenticated:
            CookieAuthentication().enforce_csrf(request)

    def sign_in(self, user: User) -> dict[str, Any]:
        auth.login(self.request._request, user, backend=settings.AUTHENTICATION_BACKENDS[-1])
        return {"user": user, "needs_admin": False}


class Session(SignInView):
    @endpoint(Access.ANYONE, returns=serializers.SessionSerializer)
    def get(self) -> dict[str, Any]:
        """Who is signed in. It also sets the CSRF cookie."""
        get_token(self.request._request)
        if self.user.is_authenticated:
            return {"user": self.user, "needs_admin": False}
        return {"user": None, "needs_admin": not User.objects.exists()}

    @endpoint(
        Access.ANYONE, body=serializers.SignInSerializer, returns=serializers.SessionSerializer
    )
    def post(self, data: dict[str, str]) -> dict[str, Any]:
        """Sign in."""
        # One spelling, so that changing a name's case does not reset its count of failures.
        username = User.normalize_username(data["username"])
        known = User.objects.filter(username__iexact=username).first()
        user = auth.authenticate(
            self.request._request,
            username=known.username if known else username,
            password=data["password"],
        )
        if not isinstance(user, User):
            raise UserError("Wrong name or password.", "用户名或密码错误。")
        if not user.is_active:
            raise UserError(
                "This account is disabled. An admin can enable it.",
                "此账号已停用，可联系管理员重新启用。",
            )
        return self.sign_in(user)

    @endpoint(Access.ANYONE)
    def delete(self) -> None:
        """Sign out."""
        auth.logout(self.request._request)


class Password(View):
    @endpoint(Access.USER, body=serializers.PasswordChangeSerializer)
    def post(self, data: dict[str, str]) -> None:
        """Change your password, which signs out your other browsers."""
        people.change_password(self.user, data["old_password"], data["password"])
        auth.update_session_auth_hash(self.request._request, self.user)


class Tokens(View):
    @endpoint(Access.USER, returns=serializers.TokenSerializer, many=True)
    def get(self) -> Any:
        return Token.objects.filter(user=self.user).order_by("id")

    @endpoint(
        Access.USER,
        body=serializers.TokenSerializer,
        returns=serializers.NewTokenSerializer,
        status=201,
    )
    def post(self, data: dict[str, str]) -> dict[str, Any]:
        """Make a personal token, to be sent as `Authorization: Bearer …`."""
        token, secret = people.issue_token(self.user, data["name"])
        return {"id": token.pk, "name": token.name, "token": secret}


class OneToken(View):
    @endpoint(Access.USER)
    def delete(self, token_id: int) -> None:
        get_object_or_404(Token, user=self.user, pk=token_id).delete()


class Users(View):
    @endpoint(Access.ADMIN, returns=serializers.UserSerializer, many=True)
    def get(self) -> Any:
        return User.objects.order_by("username")


class OneUser(View):
    @endpoint(Access.ADMIN, body=serializers.UserSerializer, returns=serializers.UserSerializer)
    def patch(self, user_id: int, data: dict[str, bool]) -> User:
        """Make or unmake an admin, or disable an account. The person's work stays.

        Disabling ends their password, logins, tokens and links. Once enabled, they need a reset.
        """
        user = get_object_or_404(User, pk=user_id)
        people.change_access(user, by=self.user, **data)
        return user


class PasswordReset(View):
    @endpoint(Access.ADMIN, returns=serializers.LinkSerializer, status=201)
    def post(self, user_id: int) -> dict[str, str]:
        """End the password, logins, tokens and links, and make a link that sets a new password."""
        path = people.create_reset_link(get_object_or_404(User, pk=user_id), by=self.user)
        return {"url": full_url(self.request, path)}


class Audit(View):
    @endpoint(Access.ADMIN, query=PageQuery, returns=serializers.AuditEntrySerializer, many=True)
    def get(self, query: dict[str, int]) -> Any:
        """The whole installation's audit log, newest first."""
        return page_of(AuditEntry.objects.order_by("-id"), query)
