"""A purged document leaves no copy among the uploads and releases."""

from collections.abc import Sequence
from typing import Any

from django.core.files.storage import default_storage

from annotator.exchange.importing.choices import Choices
from annotator.exchange.models import Release, Upload
from annotator.exchange.uploads import delete_files, sources_of
from annotator.projects.models import Project
from nermodels.cleaning import mask_numbers, strip_html
from nermodels.formats import Report
from nermodels.formats.reading import read_source
from nermodels.formats.report import Kind
from nermodels.messages import UserError


def forget_document(
    project: Project, texts: Sequence[str], sentence_ids: Sequence[int], changeset_id: int, **_: Any
) -> None:
    telling = max(map(_comparable, texts), key=len, default="")
    for upload in Upload.objects.filter(project=project).defer("report"):
        if upload.files and (upload.changeset_id == changeset_id or _may_hold(upload, telling)):
            delete_files(upload)
    for release in Release.objects.filter(project=project).exclude(path=""):
        is_example = telling in _comparable(release.card["guidelines"])
        if is_example or not set(sentence_ids).isdisjoint(release.sentence_ids):
            default_storage.delete(release.path)
            release.path, release.sentence_ids = "", []
            release.card["guidelines"] = ""
            release.save()


def _comparable(text: str) -> str:
    return "".join(mask_numbers(strip_html(text))[0].split())


def _may_hold(upload: Upload, telling: str) -> bool:
    """A file may hold the text though it was left out as a duplicate, or was never imported."""
    report = Report()
    try:
        with sources_of(upload, Choices(**upload.choices).read_options(), report) as sources:
            found = any(
                telling in _comparable(record.text)
                for source in sources
                for _, record in read_source(source)
            )
    except (UserError, OSError):
        return True
    return found or Kind.FAULTY in report.counts  # what cannot be read cannot be cleared
