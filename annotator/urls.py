from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.urls import include, path, re_path
from django.utils.csp import CSP
from django.views.decorators.csp import csp_override
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_safe
from drf_spectacular.views import SpectacularJSONAPIView, SpectacularSwaggerSplitView

from annotator.api import handlers

APPS = [
    "accounts", "projects", "coding", "editor", "learning", "review", "search", "dashboard",
    "curation", "deletion", "exchange", "purging", "installation",
]  # fmt: skip


@require_safe
@ensure_csrf_cookie
def page(request: HttpRequest) -> HttpResponse:
    """Every page is the same shell, which the front end fills according to the address."""
    return HttpResponse((settings.BUNDLE_DIR / "index.html").read_bytes())


_policy: dict[str, Any] = {**settings.SECURE_CSP, "style-src": [CSP.SELF, CSP.UNSAFE_INLINE]}
swagger = csp_override(_policy)(SpectacularSwaggerSplitView.as_view(url_name="schema"))

urlpatterns = [
    *(path("api/", include(f"annotator.{app}.urls")) for app in APPS),
    path("api/schema", SpectacularJSONAPIView.as_view(), name="schema"),
    path("api/docs", swagger),
    re_path(r"^(?!api/|static/)", page),
]
handler400 = handlers.bad_request
handler404 = handlers.not_found
handler500 = handlers.server_error
