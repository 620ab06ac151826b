from typing import Any

from django.http import JsonResponse
from drf_spectacular.authentication import SessionScheme, TokenScheme
from rest_framework import authentication, exceptions
from rest_framework.request import Request

from annotator.accounts.models import Token, User
from annotator.accounts.secrets import digest_of
from annotator.api.errors import say


class TokenAuthentication(authentication.TokenAuthentication):
    keyword = "Bearer"

    def authenticate_credentials(self, key: str) -> tuple[User, Token]:
        tokens = Token.objects.select_related("user").filter(user__is_active=True)
        token = tokens.filter(digest=digest_of(key)).first()
        if token is None:
            raise exceptions.AuthenticationFailed
        return token.user, token


class CookieAuthentication(authentication.SessionAuthentication):
    def enforce_csrf(self, request: Request) -> None:
        try:
            super().enforce_csrf(request)
        except exceptions.PermissionDenied as error:
            raise exceptions.PermissionDenied(
                say(f"Reload the page. {error}", f"请刷新页面。{error}")
            ) from error


class DocumentedToken(TokenScheme):
    target_class = f"{__name__}.TokenAuthentication"
    priority = 1


class DocumentedCookie(SessionScheme):
    target_class = f"{__name__}.CookieAuthentication"
    priority = 1


def locked_out(*_: Any, **__: Any) -> JsonResponse:
    detail = say(
        "Too many wrong passwords. Try again in 10 minutes.", "密码错误次数过多，请 10 分钟后再试。"
    )
    return JsonResponse({"detail": detail}, status=429)
