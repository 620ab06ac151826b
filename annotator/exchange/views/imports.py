from contextlib import nullcontext
from functools import partial
from pathlib import PurePosixPath
from typing import Any

from django.db.models import QuerySet
from django.http import StreamingHttpResponse
from django.shortcuts import get_object_or_404
from rest_framework.parsers import MultiPartParser

from annotator.accounts.audit import audit
from annotator.api.errors import say
from annotator.api.fields import PageQuery, page_of
from annotator.api.views import Access, endpoint
from annotator.exchange.importing import control
from annotator.exchange.importing.undoing import preview_undo
from annotator.exchange.models import Upload
from annotator.exchange.serializers import (
    ImportChoicesSerializer,
    NewUploadSerializer,
    UndoPreviewSerializer,
    UploadSerializer,
)
from annotator.exchange.uploads import files_deleted_error, store_upload, stored_chunks
from annotator.exchange.views.downloads import download
from annotator.projects.access import ProjectView
from nermodels.formats.source import Source
from nermodels.formats.zips import zip_stream


class UploadView(ProjectView):
    def uploads(self) -> QuerySet[Upload]:
        rows = Upload.objects.filter(project=self.project).defer("report")
        return rows.select_related("job", "changeset", "created_by")

    def upload(self, upload_id: int) -> Upload:
        return get_object_or_404(self.uploads(), pk=upload_id)


class Imports(UploadView):
    parser_classes = [MultiPartParser]

    @endpoint(Access.MANAGER, query=PageQuery, returns=UploadSerializer, many=True)
    def get(self, query: dict[str, Any]) -> Any:
        """Uploads, newest first."""
        return page_of(self.uploads().order_by("-id"), query)

    @endpoint(Access.MANAGER, body=NewUploadSerializer, returns=UploadSerializer, status=202)
    def post(self, data: dict[str, Any]) -> Upload:
        """Upload files or zips, and import or preview them in the background. Follow `job`."""
        given = [
            Source(path, partial(nullcontext, file), file.size)  # type: ignore[arg-type]
            for path, file in zip(data["paths"], data["files"], strict=True)
        ]
        upload = store_upload(self.project, given, by=self.user)
        control.start(upload, data.get("choices", {}), preview=data["preview"], by=self.user)
        return upload


class OneImport(UploadView):
    @endpoint(Access.MANAGER, returns=UploadSerializer)
    def get(self, upload_id: int) -> Upload:
        return self.upload(upload_id)

    @endpoint(Access.MANAGER)
    def delete(self, upload_id: int) -> None:
        """Delete the uploaded files. What was imported from them stays."""
        control.discard(self.upload(upload_id), by=self.user)


class PreviewImport(UploadView):
    @endpoint(Access.MANAGER, body=ImportChoicesSerializer, returns=UploadSerializer, status=202)
    def post(self, upload_id: int, data: dict[str, Any]) -> Upload:
        """Check the files again with other choices."""
        control.start(upload := self.upload(upload_id), data, preview=True, by=self.user)
        return upload


class ConfirmImport(UploadView):
    @endpoint(Access.MANAGER, body=ImportChoicesSerializer, returns=UploadSerializer, status=202)
    def post(self, upload_id: int, data: dict[str, Any]) -> Upload:
        """Import the files with these choices."""
        control.start(upload := self.upload(upload_id), data, preview=False, by=self.user)
        return upload


class UndoImport(UploadView):
    @endpoint(Access.MANAGER, returns=UndoPreviewSerializer)
    def get(self, upload_id: int) -> dict[str, Any]:
        """What taking the import back would do."""
        return preview_undo(self.upload(upload_id))

    @endpoint(Access.MANAGER, returns=UploadSerializer, status=202)
    def post(self, upload_id: int) -> Upload:
        """Take an import back. Documents that people worked on, or another import has, stay."""
        control.start_undo(upload := self.upload(upload_id), by=self.user)
        return upload


class ImportReport(UploadView):
    @endpoint(Access.MANAGER, file=True)
    def get(self, upload_id: int) -> StreamingHttpResponse:
        """Every repair and its place, as text."""
        lines = "".join(f"{say(*line)}\n" for line in self.upload(upload_id).report)
        return download(f"import-{upload_id}.txt", [lines.encode("utf-8-sig")])


class UploadedFiles(UploadView):
    @endpoint(Access.MANAGER, file=True)
    def get(self, upload_id: int) -> StreamingHttpResponse:
        """The file as it was uploaded, or a zip if there were several."""
        upload = self.upload(upload_id)
        if not upload.files:
            raise files_deleted_error()
        what = upload.title
        audit(self.user, self.project.pk, "export", f"Downloaded {what}", f"下载了 {what}")
        if len(upload.files) == 1:
            ((name, path, size),) = upload.files
            return download(PurePosixPath(name).name, stored_chunks(path), size)
        entries = ((name, stored_chunks(path)) for name, path, _ in upload.files)
        return download(f"import-{upload_id}.zip", zip_stream(entries))
