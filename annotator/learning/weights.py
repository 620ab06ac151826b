"""Weights live in Django's storage, which may be on another machine. Models need a local folder."""

import json
import shutil
import tempfile
import time
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO
from uuid import uuid4

from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage

from annotator.jobs.models import Job
from annotator.learning.models import Version
from nermodels.messages import UserError
from nermodels.taggers.storage import MANIFEST, with_label_names

#: In the data folder. It holds each run's `scratch_folder`.
IN_USE = "models-in-use"
LEFT_BEHIND_SECONDS = 600


class WeightsGone(UserError):
    def __init__(self, version: Version) -> None:
        super().__init__(
            f"The weights of version {version.number} are gone or damaged. Train a new version.",
            f"版本 {version.number} 的权重已被清理或已损坏。请训练新版本。",
        )


def store(project_id: int, archive: Path) -> str:
    with archive.open("rb") as file:
        return default_storage.save(f"projects/{project_id}/learning/{uuid4().hex}.zip", File(file))


def unpack(version: Version, folder: Path) -> None:
    with _opened(version) as archive:
        archive.extractall(folder)


def for_download(version: Version, names: Mapping[str, str]) -> IO[bytes]:
    """Open the zip, or a temporary copy whose model gives its labels the `names` of today."""
    with _opened(version) as archive:
        trained = json.loads(archive.read(MANIFEST))
        manifest = with_label_names(trained, names)
        if manifest == trained:
            return default_storage.open(version.weights)
        file = tempfile.TemporaryFile(dir=settings.DATA_DIR)  # noqa: SIM115 (the response closes it)
        with zipfile.ZipFile(file, "w") as copy:  # compressing would keep the person waiting
            copy.writestr(MANIFEST, json.dumps(manifest, ensure_ascii=False))
            for member in archive.infolist():
                if member.filename != MANIFEST and not member.is_dir():
                    with (
                        archive.open(member) as source,
                        copy.open(member.filename, "w", force_zip64=True) as target,
                    ):
                        shutil.copyfileobj(source, target)
    file.seek(0)
    return file


@contextmanager
def _opened(version: Version) -> Iterator[zipfile.ZipFile]:
    if not version.weights:
        raise WeightsGone(version)
    try:
        with default_storage.open(version.weights) as file, zipfile.ZipFile(file) as archive:
            yield archive
    except (FileNotFoundError, zipfile.BadZipFile, zlib.error) as error:
        raise WeightsGone(version) from error


@contextmanager
def scratch_folder(job_id: int = 0) -> Iterator[Path]:
    """A folder inside the private data folder, since weights hold words from the corpus."""
    parent = settings.DATA_DIR / IN_USE
    parent.mkdir(exist_ok=True)
    clear_left_behind()
    with tempfile.TemporaryDirectory(
        prefix=f"{job_id}-", dir=parent, ignore_cleanup_errors=True
    ) as folder:
        yield Path(folder)


def clear_left_behind() -> None:
    """Remove the folders of workers that were killed. One that names no job goes by its age."""
    folders = list((settings.DATA_DIR / IN_USE).glob("*"))
    # The jobs are read second, so that one which has just made its folder is among them.
    running = set(Job.objects.filter(state=Job.State.RUNNING).values_list("pk", flat=True))
    for folder in folders:
        job_id = folder.name.partition("-")[0]
        with suppress(FileNotFoundError):
            is_old = time.time() - folder.stat().st_mtime > LEFT_BEHIND_SECONDS
            if is_old if job_id == "0" else job_id not in map(str, running):
                shutil.rmtree(folder, ignore_errors=True)
