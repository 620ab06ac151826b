"""Sending files, so that one which is cut short never looks whole."""

from collections.abc import Iterable
from tempfile import TemporaryFile
from wsgiref.util import FileWrapper

from django.http import HttpRequest, StreamingHttpResponse
from django.http.response import HttpResponseBase
from django.utils.http import content_disposition_header

from annotator.middleware import Handler
from nermodels.formats.zips import CHUNK_BYTES


def download(name: str, chunks: Iterable[bytes], size: int | None = None) -> StreamingHttpResponse:
    response = StreamingHttpResponse(chunks, content_type="application/octet-stream")
    response["Content-Disposition"] = str(content_disposition_header(True, name))
    if size is not None:
        response["Content-Length"] = size
    return response


def measure_downloads(get_response: Handler) -> Handler:
    """Over HTTP/1.0, which nginx speaks to us by default, finish a download before sending it.

    Without a length or HTTP/1.1's chunks, nothing tells a failure from the end of the file.
    """

    def respond(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        if (
            request.META["SERVER_PROTOCOL"] != "HTTP/1.0"
            or not isinstance(response, StreamingHttpResponse)
            or "Content-Length" in response
        ):
            return response
        file = TemporaryFile()  # noqa: SIM115 (the response closes it)
        file.writelines(response)
        response["Content-Length"] = file.tell()
        file.seek(0)
        response.streaming_content = FileWrapper(file, CHUNK_BYTES)
        return response

    return respond
