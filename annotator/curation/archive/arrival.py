"""An uploaded archive becomes a project, which stays hidden until all of it is there."""

from django.core.files.storage import default_storage
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction

from annotator.accounts.audit import audit
from annotator.accounts.models import User
from annotator.curation.archive import schema
from annotator.curation.archive.header import create_hidden_project
from annotator.curation.archive.loading import load_archive
from annotator.curation.archive.reading import Reader, too_large
from annotator.curation.deletion import hide
from annotator.jobs.running import Running
from annotator.projects.models import Membership, Project, Role
from annotator.storage import delete_stored


def _stored_name(project: Project) -> str:
    return f"projects/{project.pk}/curation/arriving.zhupi"


def receive_archive(file: "UploadedFile[bytes]", name: str, *, link_accounts: bool) -> Project:
    """Check the header, and keep the file for `unpack_archive`."""
    if (file.size or 0) > schema.MAX_FILE_BYTES:
        limit = f"{schema.MAX_FILE_BYTES // 10**9} GB"
        raise too_large(limit, f" {limit}")
    project = create_hidden_project(Reader(file).header, name, link_accounts=link_accounts)
    file.seek(0)
    try:
        default_storage.save(_stored_name(project), file)
    except Exception:
        hide(project)  # so that its name is free for the next try
        raise
    return project


def unpack_archive(project: Project, running: Running, *, by: User | None) -> int:
    with default_storage.open(_stored_name(project)) as file:
        sentences = load_archive(project, Reader(file), running.report)
    delete_stored(_stored_name(project))
    with transaction.atomic():
        running.confirm()
        Project.objects.filter(pk=project.pk).update(is_hidden=False)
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
