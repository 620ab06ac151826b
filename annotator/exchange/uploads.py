"""Keeping the files that were given for import."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from functools import partial
from pathlib import PurePosixPath
from typing import IO
from uuid import uuid4

from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction

from annotator.accounts.models import User
from annotator.exchange.models import Upload
from annotator.projects.models import Project
from annotator.storage import delete_stored
from nermodels.formats import ReadOptions, Report, limits
from nermodels.formats.source import Source
from nermodels.formats.sources import corpus_files, unpacked
from nermodels.formats.zips import CHUNK_BYTES
from nermodels.messages import UserError


def store_upload(project: Project, given: Sequence[Source], *, by: User | None) -> Upload:
    """Copy files into storage. A name with a slash is that of a file in a folder."""
    for source in given:
        limits.check_size(source.name, source.size, limits.FILE_BYTES)
    names = _distinct([_printable(source.name) for source in given])
    tops = list(dict.fromkeys(name.partition("/")[0] for name in names))
    title = ", ".join(tops[:3]) + (f" (+{len(tops) - 3})" if len(tops) > 3 else "")
    upload = Upload(project=project, title=title[:255], created_by=by)
    folder = f"projects/{project.pk}/exchange/uploads/{uuid4().hex}"
    try:
        for number, (name, source) in enumerate(zip(names, given, strict=True)):
            with source.open() as stream:
                path = default_storage.save(f"{folder}-{number}", File(stream))
            upload.files.append([name, path, source.size])
        upload.save()
    except BaseException:
        _delete_stored(upload)
        raise
    return upload


def _printable(name: str) -> str:
    """A relative name that is safe in the database, and in a zip that someone unpacks."""
    name = "".join(c if c.isprintable() else "_" for c in name.replace("\\", "/"))
    return "/".join(part for part in name.split("/") if part.strip("."))[-500:] or "file"


def _distinct(names: list[str]) -> list[str]:
    seen: dict[str, None] = {}
    for number, name in enumerate(names, 1):
        path = PurePosixPath(name)
        seen[str(path.with_stem(f"{path.stem} ({number})")) if name in seen else name] = None
    return list(seen)


def sources_of(
    upload: Upload, options: ReadOptions, report: Report
) -> AbstractContextManager[list[Source]]:
    if not upload.files:
        raise files_deleted_error()
    stored = {
        name: Source(name, partial(_open, path), size, options, report)
        for name, path, size in upload.files
    }
    named = [source for name, source in stored.items() if "/" not in name]
    in_folders = {name: source for name, source in stored.items() if "/" in name}
    return unpacked(named + (corpus_files(upload.title, in_folders) if in_folders else []))


def _open(path: str) -> IO[bytes]:
    return default_storage.open(path).file  # type: ignore[return-value]


def stored_chunks(path: str) -> Iterator[bytes]:
    with default_storage.open(path) as stream:
        yield from stream.chunks(CHUNK_BYTES)


def files_deleted_error() -> UserError:
    return UserError("The uploaded files have been deleted.", "上传的文件已被删除。")


@transaction.atomic
def delete_files(upload: Upload) -> None:
    upload.refresh_from_db(
        fields=["files", "summary"], from_queryset=Upload.objects.select_for_update()
    )
    _delete_stored(upload)
    upload.files = []
    upload.summary = upload.summary and upload.summary | {"samples": []}
    upload.save(update_fields=["files", "summary"])


def _delete_stored(upload: Upload) -> None:
    delete_stored(*(path for _, path, _ in upload.files))
