"""Importing files from this machine's disk, with no site or worker."""

import os
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path

from annotator.exchange import tasks
from annotator.exchange.importing.choices import Choices
from annotator.exchange.models import Upload
from annotator.exchange.uploads import delete_files, store_upload
from annotator.jobs.models import Job
from annotator.jobs.running import run_here
from annotator.projects.access import project_named
from annotator.projects.actions import create_project
from annotator.projects.models import Project
from nermodels.formats import ReadOptions, Report
from nermodels.formats.source import Source
from nermodels.formats.sources import path_sources


def import_paths(name: str, paths: Sequence[Path], choices: Choices, *, preview: bool) -> Upload:
    """With `create_labels` a missing project is created too. A failure leaves nothing behind."""
    given = _named_sources(paths, choices.read_options())
    is_new = choices.create_labels and not Project.objects.filter(name=name).exists()
    project = create_project(name) if is_new else project_named(name)
    upload = None
    try:
        upload = store_upload(project, given, by=None)
        upload.choices = asdict(choices)
        upload.save(update_fields=["choices"])
        run_here(tasks.preview if preview else tasks.run_import, project.pk, upload=upload.pk)
        upload.refresh_from_db()
        return upload
    finally:
        if not upload or Upload.objects.filter(pk=upload.pk, changeset=None).exists():
            if upload:
                delete_files(upload)
                Upload.objects.filter(pk=upload.pk).delete()
            if is_new:
                Job.objects.filter(project_id=project.pk).delete()
                project.delete()


def _named_sources(paths: Sequence[Path], options: ReadOptions) -> list[Source]:
    """Name each file as an upload would: by itself, or from the folder that was given."""
    named: dict[str, Source] = {}
    names_clash = len({path.name for path in paths}) < len(paths)
    for path in paths:
        base = Path(os.path.abspath(path)).parent  # noqa: PTH100 (a link keeps its own name)
        for file in [path] if not path.is_dir() else sorted(path.rglob("*")):
            for source in path_sources([file], options, Report()) if not file.is_dir() else ():
                for each in filter(None, (source, source.companion)):
                    whole = os.path.abspath(each.name)  # noqa: PTH100
                    name = Path(whole).relative_to(base.parent if names_clash else base).as_posix()
                    named[whole] = replace(each, name=name)
    return list(named.values()) or path_sources(paths, options, Report())
