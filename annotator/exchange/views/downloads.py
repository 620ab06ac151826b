from collections.abc import Iterable

from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header


def download(name: str, chunks: Iterable[bytes], size: int | None = None) -> StreamingHttpResponse:
    response = StreamingHttpResponse(chunks, content_type="application/octet-stream")
    response["Content-Disposition"] = str(content_disposition_header(True, name))
    if size is not None:
        response["Content-Length"] = size
    return response
