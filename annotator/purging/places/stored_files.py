"""Stored files as places. None can be edited safely, so one that holds the words is deleted."""

from collections.abc import Iterator

from django.db import transaction
from django.db.models import QuerySet

from annotator.exchange.models import Release, Upload
from annotator.exchange.uploads import delete_files
from annotator.learning.models import Version
from annotator.learning.versions import withdraw_all
from annotator.projects.models import Project
from annotator.purging.file_contents import Contents
from annotator.purging.places.base import Hit, Progress, Search, purging_folder
from annotator.storage import delete_stored, stored_files
from nermodels.messages import Message


def uploads_of(project: Project) -> QuerySet[Upload]:
    return Upload.objects.filter(project=project).defer("report").order_by("pk")


def upload_contents(upload: Upload, report: Progress) -> Contents:
    paths = [path for _, path, _ in upload.files]
    return Contents(paths, report, encoding=upload.choices.get("encoding"))


def is_unreadable(upload: Upload, contents: Contents) -> bool:
    """Whether it can be neither searched nor imported. It may hold the string, so it must go."""
    return contents.is_opaque and not (
        upload.changeset_id or (upload.summary or {}).get("is_whole")
    )


@transaction.atomic
def delete_upload(pk: int) -> None:
    """Delete its files. If it was imported its row stays, so that the import can be undone."""
    for upload in Upload.objects.select_for_update().filter(pk=pk).defer("report"):
        delete_files(upload)
        if not upload.changeset_id:
            upload.delete()


def stored_releases(project: Project) -> Iterator[Release]:
    """Releases that have a file, fetched one at a time since each lists all its sentences."""
    stored = Release.objects.filter(project=project).exclude(path="").order_by("pk")
    for pk in list(stored.values_list("pk", flat=True)):
        yield from stored.filter(pk=pk)


@transaction.atomic
def withdraw_release(pk: int) -> None:
    release = Release.objects.filter(pk=pk)
    delete_stored(*release.values_list("path", flat=True))
    release.update(path="", sentence_ids=[])


def unlisted_files(project: Project) -> list[str]:
    """Files that no row names, as a worker that was killed may leave."""
    own = purging_folder(project.pk)
    files = [path for path in stored_files(f"projects/{project.pk}/") if not path.startswith(own)]
    uploads = uploads_of(project).values_list("files", flat=True)
    listed = {path for each in uploads for _, path, _ in each}
    listed.update(Release.objects.filter(project=project).values_list("path", flat=True))
    listed.update(Version.objects.filter(project=project).values_list("weights", flat=True))
    return [path for path in files if path not in listed]


def unlisted_contents(path: str, report: Progress) -> Contents:
    return Contents([path], report, is_corpus="/learning/" not in path)


class Uploads:
    name = "uploads"
    title = Message("Uploaded files", "上传的文件")
    effect = Message(
        "All of the upload's files are deleted, but its import is not undone.",
        "删除该次上传的全部文件，但不撤销导入。",
    )

    def find(self, search: Search) -> Iterator[Hit]:
        for upload in uploads_of(search.project):
            title, contents = upload.title, upload_contents(upload, search.report)
            names = [name for name, *_ in upload.files]
            if excerpt := search.phrase.first_in(names) or search.phrase.first_in(contents):
                yield Hit(upload.pk, Message(title, title), excerpt)
            elif is_unreadable(upload, contents):
                yield Hit(
                    upload.pk,
                    Message(
                        f"{title} (it cannot be read, so it may hold the string)",
                        f"{title}（无法读取，可能含有该字符串）",
                    ),
                )

    def remove(self, search: Search, hits: list[Hit]) -> None:
        for hit in hits:
            delete_upload(hit.key)


class Releases:
    name = "releases"
    title = Message("Releases", "发布版本")
    effect = Message(
        "Each is withdrawn, and can no longer be downloaded.", "撤回该版本，此后无法下载。"
    )

    def find(self, search: Search) -> Iterator[Hit]:
        for release in stored_releases(search.project):
            excerpt = search.phrase.first_in(Contents([release.path], search.report))
            # A release may have parted the sentences across which the string runs.
            if excerpt or not search.sentences.isdisjoint(release.sentence_ids):
                yield Hit(release.pk, Message(release.name, release.name), excerpt)

    def remove(self, search: Search, hits: list[Hit]) -> None:
        for hit in hits:
            withdraw_release(hit.key)


class Models:
    name = "models"
    title = Message("Models", "模型")
    effect = Message(
        "They may have learnt it, so all are withdrawn. New ones are trained without it.",
        "模型可能已学到该字符串，因此全部撤回，之后会重新训练。",
    )

    def find(self, search: Search) -> Iterator[Hit]:
        stored = Version.objects.filter(project=search.project).exclude(weights="")
        versions = dict(stored.order_by("number").values_list("number", "weights"))
        # A model outlives the import or the term list from which it took a word.
        contents = Contents(list(versions.values()), search.report, is_corpus=False)
        if versions and (search.is_learnt or search.phrase.first_in(contents)):
            yield from (Hit(n, Message(f"Version {n}", f"版本 {n}")) for n in versions)

    def remove(self, search: Search, hits: list[Hit]) -> None:
        if hits or search.is_learnt:  # a first model may be in training
            withdraw_all(search.project)


class UnlistedFiles:
    name = "unlisted_files"
    title = Message("Files left by interrupted work", "中断的任务遗留的文件")
    effect = Message("They are deleted.", "删除这些文件。")

    def find(self, search: Search) -> Iterator[Hit]:
        for path in unlisted_files(search.project):
            if excerpt := search.phrase.first_in(unlisted_contents(path, search.report)):
                yield Hit(path, excerpt=excerpt)

    def remove(self, search: Search, hits: list[Hit]) -> None:
        delete_stored(*(hit.key for hit in hits))
