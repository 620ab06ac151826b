"""Every failure reaches the caller as `{"detail": sentence}`, in the caller's language."""

import logging
from collections.abc import Callable
from itertools import islice
from typing import Any

from django.conf import settings
from django.core.exceptions import (
    DisallowedHost,
    RequestDataTooBig,
    TooManyFieldsSent,
    TooManyFilesSent,
)
from django.db import InterfaceError, OperationalError
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.utils.translation import get_language_from_request
from rest_framework import exceptions
from rest_framework.exceptions import NotFound
from rest_framework.response import Response
from rest_framework.views import exception_handler

from annotator.api.errors import Conflict, say
from annotator.api.wording import FIELD_NAMES
from nermodels.messages import Message, UserError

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
    if isinstance(error, Http404) or getattr(error, "detail", None) == NotFound.default_detail:
        detail = say(
            "That does not exist. Someone may have just removed it.", "该内容不存在，可能刚被删除。"
        )
        error = NotFound(detail)
    return exception_handler(error, context)


def describe_invalid(problems: Any) -> str:
    """A serializer's errors, for people: those of the first field, under the name that they see."""
    if isinstance(problems, dict):
        problems = dict(islice(problems.items(), 1))
    return " ".join(_sentences(problems, _shown_name)[:3])


def _invalid(problems: Any) -> dict[str, Any]:
    by_field = problems if isinstance(problems, dict) else {"non_field_errors": problems}
    fields = {name: _sentences(inner, str) for name, inner in by_field.items()}
    return {"detail": describe_invalid(problems), "fields": fields}


def _shown_name(field: str) -> str:
    return say(*FIELD_NAMES[field]) if field in FIELD_NAMES else ""


def _sentences(problems: Any, name_of: Callable[[str], str]) -> list[str]:
    if isinstance(problems, list):
        return [text for inner in problems for text in _sentences(inner, name_of)]
    if not isinstance(problems, dict):
        return [str(problems)]
    sentences = []
    for key, inner in problems.items():
        name = say(f"Item {key + 1}", f"第 {key + 1} 项") if isinstance(key, int) else name_of(key)
        prefix = name and name + say(": ", "：")
        sentences += [prefix + text for text in _sentences(inner, name_of)]
    return sentences


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    """What Django itself refuses, which may be before it has chosen the request's language."""
    detail = _refusal(exception).in_language(get_language_from_request(request))
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": detail}, status=400)
    return HttpResponse(detail, content_type="text/plain; charset=utf-8", status=400)


def _refusal(error: Exception) -> Message:
    match error:
        case TooManyFilesSent():
            most = f"{settings.DATA_UPLOAD_MAX_NUMBER_FILES:,}"
            return Message(
                f"An upload holds at most {most} files. Put them in a zip, or send them in parts.",
                f"一次最多上传 {most} 个文件。请打包为 zip，或分批上传。",
            )
        case TooManyFieldsSent():
            most = f"{settings.DATA_UPLOAD_MAX_NUMBER_FIELDS:,}"
            return Message(
                f"A request holds at most {most} fields or parameters.",
                f"一次请求最多包含 {most} 个字段或参数。",
            )
        case RequestDataTooBig():
            most = f"{settings.DATA_UPLOAD_MAX_MEMORY_SIZE // 2**20} MB"
            return Message(
                f"Apart from its files, a request holds at most {most}.",
                f"除文件外，一次请求最多 {most}。",
            )
        case DisallowedHost():
            return Message(
                "This site does not answer to that address. Use the one that it printed when it"
                " started, or ask an admin to add this one to ZHUPI_HOSTS.",
                "本站不响应此地址。请使用启动时显示的地址，或请管理员将此地址加入 ZHUPI_HOSTS。",
            )
    return Message("The request is damaged. Send it again.", "请求已损坏，请重新发送。")


def not_found(request: HttpRequest, exception: Exception) -> JsonResponse:
    detail = say("There is no such address. See /api/docs.", "该地址不存在，请参阅 /api/docs。")
    return JsonResponse({"detail": detail}, status=404)


def server_error(request: HttpRequest) -> JsonResponse:
    return JsonResponse({"detail": str(exceptions.APIException.default_detail)}, status=500)
