"""One declaration gives an endpoint its access check, its parsing and its documentation."""

from collections.abc import Callable
from enum import IntEnum
from functools import cache, wraps
from typing import Any

from django.http.response import HttpResponseBase
from django.utils.translation import get_language
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import exceptions, serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotator.api.fields import MAX_ID

SerializerClass = type[serializers.Serializer[Any]]
Handler = Callable[..., Any]


class Access(IntEnum):
    """Who may call an endpoint. Each level may call all that the lower ones may."""

    ANYONE = 0
    USER = 1
    ANNOTATOR = 2
    REVIEWER = 3
    MANAGER = 4
    ADMIN = 5


class ErrorSerializer(serializers.Serializer[Any]):
    detail = serializers.CharField()


class View(APIView):
    @property
    def user(self) -> Any:
        return self.request.user

    def authorise(self, needed: Access, address: dict[str, Any]) -> None:
        if needed > Access.ANYONE and not self.user.is_authenticated:
            raise exceptions.NotAuthenticated
        if any(isinstance(value, int) and value > MAX_ID for value in address.values()):
            raise exceptions.NotFound  # the database would fail on it
        if self.access(address) < needed:
            raise exceptions.PermissionDenied

    def access(self, address: dict[str, Any]) -> Access:
        """The caller's level. `address` holds the URL's parameters."""
        if not self.user.is_authenticated:
            return Access.ANYONE
        return Access.ADMIN if self.user.is_admin else Access.USER


@cache
def _shared_serializer(
    serializer_class: SerializerClass, language: str, *, partial: bool = False
) -> serializers.Serializer[Any]:
    """Reuse one serializer for many requests, since making one copies all its fields.

    Each language needs its own, since a field caches its error messages once they are translated.
    """
    return serializer_class(partial=partial)


def endpoint(
    access: Access,
    *,
    body: SerializerClass | None = None,
    query: SerializerClass | None = None,
    returns: SerializerClass | None = None,
    many: bool = False,
    file: bool = False,
    status: int = 200,
) -> Callable[[Handler], Handler]:
    """Declare a method of a `View`.

    The method gets the address's parameters, with `data` (the valid `body`, partial for PATCH) and
    `query` where those are declared. What it returns is serialised by `returns`. None answers 204,
    and a response, such as the download of a `file`, passes as it is.
    """

    def decorate(method: Handler) -> Handler:
        writer = returns(many=many) if returns else None

        @wraps(method)
        def handle(view: View, request: Request, **arguments: Any) -> HttpResponseBase:
            view.authorise(access, arguments)
            if body:
                reader = _shared_serializer(
                    body, get_language(), partial=method.__name__ == "patch"
                )
                arguments["data"] = reader.run_validation(request.data)
            if query:
                reader = _shared_serializer(query, get_language())
                arguments["query"] = reader.run_validation(request.query_params)
            result = method(view, **arguments)
            if isinstance(result, HttpResponseBase):
                return result
            if writer is None or result is None:
                return Response(status=204)
            return Response(writer.to_representation(result), status=status)

        handle.access = access  # type: ignore[attr-defined]  # read by the test of every address
        success: dict[Any, Any] = {204: None}
        if file:
            success = {(200, "application/octet-stream"): OpenApiTypes.BINARY}
        elif returns:
            success = {status: returns(many=many)}
        return extend_schema(
            request=body,
            parameters=[query] if query else None,
            responses={**success, "4XX": ErrorSerializer},
        )(handle)

    return decorate
