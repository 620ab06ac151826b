"""Makes and deletes releases. A release is an export stored as a zip, so it never changes."""

import hashlib
from collections.abc import Iterable, Iterator
from tempfile import TemporaryFile
from uuid import uuid4

import orjson
from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction

from annotator.accounts.audit import audit
from annotator.accounts.models import AuditEntry, User
from annotator.api.errors import Conflict
from annotator.corpus.clock import lock
from annotator.corpus.models import Changeset
from annotator.exchange.exporting.card_markdown import card_to_markdown
from annotator.exchange.exporting.cards import make_card
from annotator.exchange.exporting.files import parts_of
from annotator.exchange.exporting.selection import SelectedCorpus, Selection
from annotator.exchange.models import Release
from annotator.exchange.notes import notes_of
from annotator.jobs.running import RunningJob
from annotator.projects.models import Project
from annotator.snapshots import snapshot
from annotator.storage import delete_stored
from nermodels.formats import Report, WriteOptions
from nermodels.formats.writing import part_entries
from nermodels.formats.zips import Entry, in_chunks, zip_stream
from nermodels.messages import Message, UserError


def check_name(project: Project, name: str) -> None:
    if Release.objects.filter(project=project, name=name).exists():
        raise Conflict(f"There is already a release named {name}.", f"已有名为“{name}”的版本。")


def make_release(project: Project, name: str, selection: Selection, running: RunningJob) -> Release:
    from annotator.review.comparisons import update_comparisons  # it loads NumPy

    check_name(project, name)
    running.report(0, Message("Measuring agreement", "正在计算一致性"))
    update_comparisons(project, on_progress=lambda fraction: running.report(0.2 * fraction))
    running.report(0.2, Message("Gathering the accepted sentences", "正在收集已采纳的句子"))
    report = Report()
    with snapshot():
        purges = _purges_begun(project)
        if Changeset.objects.filter(project=project, kind=Changeset.Kind.PURGE).exists():
            raise _purged_meanwhile()
        selected = SelectedCorpus(project, selection)
        records = list(selected.records())
        if not records:
            raise UserError("No accepted sentence matches.", "没有符合条件的已采纳句子。")
        parts = parts_of(records, selection, report)
        card, options = make_card(name, selected, parts), WriteOptions(selected.schema())
    running.report(0.6, Message("Writing the files", "正在写入文件"))

    def entries() -> Iterator[Entry]:
        yield from part_entries(parts.items(), selection.format, report, options)
        card["notes"] = notes_of(report)
        yield "data-card.md", [card_to_markdown(card).encode()]
        yield "data-card.json", [orjson.dumps(card, default=list, option=orjson.OPT_INDENT_2)]

    with TemporaryFile() as file:
        digest = hashlib.sha256()
        for chunk in zip_stream(_with_checksums(entries())):
            running.report()
            digest.update(chunk)
            file.write(chunk)
        release = Release(project=project, name=name, size=file.tell(), card=card)
        release.sha256, release.created_by = digest.hexdigest(), running.job.created_by
        release.sentence_ids = sorted({r.id or 0 for part in parts.values() for r in part})
        path = f"projects/{project.pk}/exchange/releases/{uuid4().hex}.zip"
        release.path = default_storage.save(path, File(file))
    try:
        with transaction.atomic():
            lock(project)  # a purge may be beginning, or another release of this name ending
            running.confirm()
            check_name(project, name)
            if _purges_begun(project) != purges:
                raise _purged_meanwhile()
            release.save()
            audit(release.created_by, project.pk, "release", f"Released {name}", f"发布了 {name}")
    except BaseException:
        delete_stored(release.path)
        raise
    return release


def _purges_begun(project: Project) -> int:
    return AuditEntry.objects.filter(project_id=project.pk, action=Changeset.Kind.PURGE).count()


def _purged_meanwhile() -> Conflict:
    return Conflict(
        "Text was being purged from the project, and this release might have kept it. "
        "Try again when the purge is done.",
        "项目中有文本正在被彻底清除，此版本可能会保留它。请在清除完成后重试。",
    )


def _with_checksums(entries: Iterable[Entry]) -> Iterator[Entry]:
    """Add the SHA256SUMS that `sha256sum -c` reads."""
    lines = []

    def summed(name: str, pieces: Iterable[bytes]) -> Iterator[bytes]:
        digest = hashlib.sha256()
        for chunk in in_chunks(pieces):
            digest.update(chunk)
            yield chunk
        lines.append(f"{digest.hexdigest()}  {name}\n".encode())

    yield from ((name, summed(name, pieces)) for name, pieces in entries)
    yield "SHA256SUMS", lines


@transaction.atomic
def delete_release(release: Release, *, by: User) -> None:
    name = release.name
    if Release.objects.filter(pk=release.pk).delete()[0]:  # unless a second click came first
        audit(by, release.project_id, "delete", f"Deleted the release {name}", f"删除了版本 {name}")
        delete_stored(release.path)
