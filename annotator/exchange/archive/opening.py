"""An uploaded archive becomes a project, which stays hidden until all of it is there."""

from django.core.files.storage import default_storage
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction

from annotator.accounts.audit import audit
from annotator.accounts.models import User
from annotator.deletion.projects import hide_project
from annotator.exchange.archive import schema
from annotator.exchange.archive.header import create_hidden_project
from annotator.exchange.archive.loading import load_archive
from annotator.exchange.archive.reading import ArchiveReader, too_large
from annotator.jobs.running import RunningJob
from annotator.projects.models import Membership, Project, Role
from annotator.storage import delete_stored


def _storage_path(project: Project) -> str:
    """It says `curation`, as it always has, so that a job from before an upgrade finds it."""
    return f"projects/{project.pk}/curation/arriving.zhupi"


def receive_archive(file: UploadedFile[bytes], name: str, *, link_accounts: bool) -> Project:
    """Check the header, and keep the file for `unpack_archive`."""
    if (file.size or 0) > schema.MAX_FILE_BYTES:
        limit = f"{schema.MAX_FILE_BYTES // 10**9} GB"
        raise too_large(limit, f" {limit}")
    project = create_hidden_project(ArchiveReader(file).header, name, link_accounts=link_accounts)
    file.seek(0)
    try:
        default_storage.save(_storage_path(project), file)
    except Exception:
        hide_project(project)  # so that its name is free for the next try
        raise
    return project


def unpack_archive(project: Project, running: RunningJob, *, by: User | None) -> int:
    """Fill the hidden project, and show it. Return how many sentences it has."""
    with default_storage.open(_storage_path(project)) as file:
        sentences = load_archive(project, ArchiveReader(file), running.report)
    delete_stored(_storage_path(project))
    with transaction.atomic():
        running.confirm()
        Project.objects.filter(pk=project.pk).update(state=Project.State.ACTIVE)
        if by:
            Membership.objects.create(project=project, user=by, role=Role.MANAGER)
        audit(
            by,
            project.pk,
            "open-archive",
            f"Created the project {project.name} from an archive",
            f"从归档创建了项目“{project.name}”",
        )
    return sentences
