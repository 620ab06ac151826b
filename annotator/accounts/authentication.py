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
    def authenticate(self, request: Request) -> tuple[Any, Any] | None:
        """Refuse a page that someone else opened, since a browser's windows share one login.

        Each page sends its user's id in `X-Zhupi-User`.
        """
        found = super().authenticate(request)
        expected = request.headers.get("X-Zhupi-User")
        if found and expected and expected != str(found[0].pk):
            raise exceptions.AuthenticationFailed(
                say("Someone else has signed in in this browser.", "其他人已在此浏览器中登录。")
            )
        return found

    def enforce_csrf(self, request: Request) -> None:
        try:
            super().enforce_csrf(request)
        except exceptions.PermissionDenied as error:
            raise exceptions.PermissionDenied(_explain_csrf(str(error))) from error


def _explain_csrf(reason: str) -> str:
    if "Origin" in reason or "Referer" in reason:
        return say(
            "The request did not come from this site's own address (CSRF check). Behind a proxy,"
            " an admin must set ZHUPI_URL to the address that people use.",
            "请求并非来自本站地址（CSRF 校验）。"
            "若使用了代理，管理员须将 ZHUPI_URL 设为实际访问地址。",
        )
    return say(
        "The page's security token is missing or out of date (CSRF check). Allow cookies for this"
        " site, and reload the page.",
        "页面的安全令牌缺失或已过期（CSRF 校验）。请允许本站使用 Cookie，然后刷新页面。",
    )


class TokenOpenApiScheme(TokenScheme):
    target_class = f"{__name__}.TokenAuthentication"
    priority = 1


class CookieOpenApiScheme(SessionScheme):
    target_class = f"{__name__}.CookieAuthentication"
    priority = 1


def locked_out(*_: Any, **__: Any) -> JsonResponse:
    detail = say(
        "Too many wrong passwords. Try again in 10 minutes.", "密码错误次数过多，请 10 分钟后再试。"
    )
    return JsonResponse({"detail": detail}, status=429)
