"""Compression of static files, and no caching of anything else."""

from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.middleware.gzip import GZipMiddleware

Handler = Callable[[HttpRequest], HttpResponseBase]


class StaticGZipMiddleware(GZipMiddleware):
    """Compress only the bundle: on a LAN, compressing an export costs more than it saves."""

    def process_response(
        self, request: HttpRequest, response: HttpResponseBase
    ) -> HttpResponseBase:
        if request.path.startswith(settings.STATIC_URL):
            return super().process_response(request, response)
        return response


def never_cache(get_response: Handler) -> Handler:
    """Keep answers out of the browser's disk cache, since ward computers are shared."""

    def respond(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        response.setdefault("Cache-Control", "no-store")
        return response

    return respond
