"""Every failure reaches the caller as `{"detail": sentence}`, in the caller's language."""

import logging
from typing import Any

from django.db import InterfaceError, OperationalError
from django.http import Http404, HttpRequest, JsonResponse
from rest_framework import exceptions
from rest_framework.response import Response
from rest_framework.views import exception_handler

from annotator.api.errors import Conflict, say
from nermodels.messages import UserError

logger = logging.getLogger(__name__)


def error_response(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, Conflict):
        return Response({"detail": say(*error.message), **error.facts}, status=409)
    if isinstance(error, UserError):
        return Response({"detail": say(*error.message)}, status=400)
    if isinstance(error, exceptions.ValidationError):
        return Response(_invalid(error.detail), status=400)
    if isinstance(error, OperationalError | InterfaceError | OSError):
        logger.error("Storage failed", exc_info=error)
        detail = say(
            "The server cannot reach its database or files, or its disk is full. Try again.",
            "服务器无法访问数据库或文件，或磁盘已满。请重试。",
        )
        return Response({"detail": detail}, status=503)
    if isinstance(error, Http404):
        error = exceptions.NotFound()
    return exception_handler(error, context)


def _invalid(detail: Any) -> dict[str, Any]:
    by_field = detail if isinstance(detail, dict) else {"non_field_errors": detail}
    fields = {name: _sentences(problems) for name, problems in by_field.items()}
    name, sentences = next(iter(fields.items()))
    prefix = "" if name == "non_field_errors" else f"{name}: "
    return {"detail": prefix + " ".join(sentences[:3]), "fields": fields}


def _sentences(problems: Any) -> list[str]:
    if isinstance(problems, dict):
        return [f"{key}: {text}" for key, inner in problems.items() for text in _sentences(inner)]
    if isinstance(problems, list):
        return [text for inner in problems for text in _sentences(inner)]
    return [str(problems)]


def not_found(request: HttpRequest, exception: Exception) -> JsonResponse:
    return JsonResponse({"detail": str(exceptions.NotFound.default_detail)}, status=404)


def server_error(request: HttpRequest) -> JsonResponse:
    return JsonResponse({"detail": str(exceptions.APIException.default_detail)}, status=500)
