"""A release is written once, so it downloads the same for ever."""

import hashlib
from collections.abc import Iterable, Iterator
from tempfile import TemporaryFile
from uuid import uuid4

import orjson
from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction

from annotator.accounts.audit import audit
from annotator.accounts.models import User
from annotator.api.errors import Conflict
from annotator.exchange.exporting.cards import card_to_markdown, make_card
from annotator.exchange.exporting.files import parts_of
from annotator.exchange.exporting.selection import Selected, Selection
from annotator.exchange.models import Release
from annotator.exchange.notes import notes_of
from annotator.jobs.running import Running
from annotator.projects.models import Project
from nermodels.formats import Report
from nermodels.formats.writing import part_entries
from nermodels.formats.zips import Entry, in_chunks, zip_stream
from nermodels.messages import Message, UserError


def check_name(project: Project, name: str) -> None:
    if Release.objects.filter(project=project, name=name).exists():
        raise Conflict(f"There is already a release named {name}.", f"已有名为“{name}”的版本。")


def make_release(project: Project, name: str, selection: Selection, running: Running) -> Release:
    check_name(project, name)
    running.report(0, Message("Gathering the accepted sentences", "正在收集已采纳的句子"))
    selected, report = Selected(project, selection), Report()
    records = list(selected.records())
    if not records:
        raise UserError("No accepted sentence matches.", "没有符合条件的已采纳句子。")
    parts = parts_of(records, selection, report)
    running.report(0.3, Message("Measuring agreement", "正在计算一致性"))
    card = make_card(name, selected, parts)
    running.report(0.6, Message("Writing the files", "正在写入文件"))

    def entries() -> Iterator[Entry]:
        yield from part_entries(parts.items(), selection.format, report)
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
        release.sentence_ids = [record.id for record in records]
        path = f"projects/{project.pk}/exchange/releases/{uuid4().hex}.zip"
        release.path = default_storage.save(path, File(file))
    try:
        with transaction.atomic():
            project.lock_and_refresh()  # another release of this name may be ending too
            running.confirm()
            check_name(project, name)
            release.save()
            audit(release.created_by, project.pk, "release", f"Released {name}", f"发布了 {name}")
    except BaseException:
        default_storage.delete(release.path)
        raise
    return release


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


def delete_release(release: Release, *, by: User) -> None:
    with transaction.atomic():
        name = release.name
        audit(by, release.project_id, "delete", f"Deleted the release {name}", f"删除了版本 {name}")
        release.delete()
    if release.path:
        default_storage.delete(release.path)
