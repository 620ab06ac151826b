"""Listing and deleting stored files.

A deletion can fail: Windows refuses while any program has the file open, and a bucket may be out
of reach. So each is recorded with the change that asks for it, and `delete_due` tries it again.
"""

import logging
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import timedelta

from django.core.files.storage import default_storage
from django.db.transaction import on_commit
from django.utils import timezone

from annotator.bulk import BATCH, batched
from annotator.trash.models import PendingDeletion
from nermodels.messages import UserError

logger = logging.getLogger(__name__)


def stored_files(folder: str = "") -> Iterator[str]:
    """Name every file under a folder, whose own name is empty or ends in a slash."""
    with suppress(FileNotFoundError):
        folders, files = default_storage.listdir(folder)
        yield from (folder + name for name in files)
        for name in folders:
            yield from stored_files(f"{folder}{name}/")


def delete_stored(*paths: str, after: timedelta = timedelta()) -> None:
    """Delete files when the transaction commits, or later if they cannot go then.

    Call it in the transaction in which their rows stop naming them. Empty paths are ignored.
    With `after`, the files stay for that long.
    """
    named = list(dict.fromkeys(filter(None, paths)))
    due_at = timezone.now() + after
    PendingDeletion.objects.bulk_create(
        [PendingDeletion(path=path, due_at=due_at) for path in named],
        batch_size=BATCH,
        update_conflicts=True,
        update_fields=["due_at"],
        unique_fields=["path"],
    )
    if not after:
        on_commit(lambda: _delete(named), robust=True)


def delete_due(folder: str = "") -> int:
    """Try again the deletions under a folder. Return how many files still have to go."""
    due = PendingDeletion.objects.filter(path__startswith=folder, due_at__lte=timezone.now())
    _delete(list(due.values_list("path", flat=True)))
    return due.count()


def confirm_deleted(folder: str) -> None:
    """Fail unless the deletions under a folder are done, so that the calling job is run again."""
    if left := delete_due(folder):
        raise UserError(
            f"Stored files ({left}) could not be deleted yet: another program has them open, or "
            "the store cannot be reached. This will be tried again in a few minutes.",
            f"有 {left} 个已存储的文件暂时无法删除：它们正被其他程序打开，或存储服务无法连接。"
            "几分钟后将自动重试。",
        )


def _delete(paths: Iterable[str]) -> None:
    gone = []
    for path in paths:
        try:
            default_storage.delete(path)
        except Exception as error:
            logger.warning("%s will be deleted later (%s)", path, type(error).__name__)
            if not isinstance(error, OSError):  # the bucket is down, and each try would wait
                break
        else:
            gone.append(path)
    for batch in batched(gone):
        PendingDeletion.objects.filter(path__in=batch).delete()


def delete_empty_folders(folder: str) -> None:
    with suppress(OSError):
        for name in default_storage.listdir(folder)[0]:
            delete_empty_folders(f"{folder}{name}/")
        default_storage.delete(folder)
