"""Folders of stored files, which Django's storage API can only list one level at a time."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from django.core.files.storage import default_storage
from django.db.transaction import on_commit


def stored_files(folder: str = "") -> Iterator[str]:
    """Name every file under a folder, whose own name is empty or ends in a slash."""
    with suppress(FileNotFoundError):
        folders, files = default_storage.listdir(folder)
        yield from (folder + name for name in files)
        for name in folders:
            yield from stored_files(f"{folder}{name}/")


def delete_folder(folder: str) -> None:
    with suppress(FileNotFoundError):
        folders, files = default_storage.listdir(folder)
        for name in files:
            default_storage.delete(folder + name)
        for name in folders:
            delete_folder(f"{folder}{name}/")
        default_storage.delete(folder)


def delete_stored(*paths: str) -> None:
    """Delete files when the transaction commits. Call it where their rows stop naming them."""
    for path in filter(None, paths):
        on_commit(partial(default_storage.delete, path), robust=True)
