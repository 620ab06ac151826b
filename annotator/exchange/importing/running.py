"""The work of the jobs that preview and import an upload."""

from collections.abc import Iterator
from contextlib import contextmanager
from tempfile import TemporaryFile
from typing import Any, NamedTuple

from annotator.accounts.audit import audit
from annotator.api.errors import Conflict
from annotator.corpus.models import Changeset
from annotator.exchange.bulk_writing import bulk_writing
from annotator.exchange.importing.disagreements import count_differing
from annotator.exchange.importing.pending_labels import pending_labels, publish_labels
from annotator.exchange.importing.plan import ImportPlan
from annotator.exchange.importing.planned_labels import PlannedLabels
from annotator.exchange.importing.planning import fill_plan
from annotator.exchange.importing.shortcuts import give_keys
from annotator.exchange.importing.storing import store_plan
from annotator.exchange.importing.summary import summarise
from annotator.exchange.models import Upload
from annotator.exchange.notes import whole_report
from annotator.jobs.running import RunningJob
from annotator.labelling.changesets import building
from annotator.labelling.import_details import ImportDetails
from annotator.projects.models import Project
from nermodels.messages import Message, UserError

_READING = Message("Reading and checking the files", "正在读取并检查文件")
_STORING = Message("Storing the sentences", "正在保存句子")
#: The share of an import's time that goes to planning it.
_PLANNING_SHARE = 0.3


class _ProjectVersion(NamedTuple):
    """What a plan depends on. It is out of date once either has changed."""

    import_ids: set[int]
    labels_version: int


class _PlanOutdated(Exception):
    pass


def preview_upload(upload: Upload, running: RunningJob) -> None:
    with _planned(upload, running, progress_share=1):
        pass


def import_upload(upload: Upload, running: RunningJob) -> None:
    """It starts again if another import came or went meanwhile, or the labels changed."""
    while upload.changeset_id is None:
        version = _version_of(upload.project)
        try:
            with _planned(upload, running, progress_share=_PLANNING_SHARE) as plan:
                if not plan.choices.create_labels:
                    plan.mapping.refuse_new_labels()
                _carry_out(plan, running, version)
        except _PlanOutdated:
            pass
        upload.refresh_from_db()


@contextmanager
def _planned(upload: Upload, running: RunningJob, *, progress_share: float) -> Iterator[ImportPlan]:
    """Plan the import and save its summary, also when a file is refused."""
    with TemporaryFile() as staging_file:
        plan = ImportPlan(upload, staging_file)
        try:
            running.report(0, _READING)
            fill_plan(plan, lambda fraction: running.report(fraction * progress_share))
            planned = PlannedLabels(plan)
        except UserError:
            _save_summary(upload, summarise(plan, None), [])
            raise
        plan.counts["differing"] = count_differing(plan, planned)
        _save_summary(upload, summarise(plan, planned), whole_report(plan.report))
        yield plan


def _save_summary(upload: Upload, summary: dict[str, Any], report: list[Message]) -> None:
    """Unless the upload has been imported meanwhile, or given to another job."""
    upload.summary = summary
    current = Upload.objects.filter(pk=upload.pk, changeset=None, job=upload.job_id)
    current.update(summary=summary, report=report)


def _version_of(project: Project, *, without_import: int = 0) -> _ProjectVersion:
    live = project.changeset_set.filter(kind=Changeset.Kind.IMPORT, state=Changeset.State.APPLIED)
    project.refresh_from_db(fields=["labels_version"])
    import_ids = set(live.values_list("pk", flat=True)) - {without_import}
    return _ProjectVersion(import_ids, project.labels_version)


def _carry_out(plan: ImportPlan, running: RunningJob, planned_at: _ProjectVersion) -> None:
    upload, mapping = plan.upload, plan.mapping
    project, by = upload.project, running.job.created_by

    def report(fraction: float) -> None:
        running.report(_PLANNING_SHARE + (1 - _PLANNING_SHARE) * fraction, _STORING)

    def publish(changeset: Changeset) -> None:
        running.confirm()
        if _version_of(project, without_import=changeset.pk) != planned_at:
            raise _PlanOutdated
        publish_labels(changeset, planned)
        give_keys(changeset, mapping.new_labels, mapping.requested_keys)
        summary = upload.summary | {"samples": []}
        if not Upload.objects.filter(pk=upload.pk, changeset=None).update(
            changeset=changeset, summary=summary
        ):
            raise Conflict("This upload was imported or discarded.", "此次上传已导入或已丢弃。")
        audit(by, project.pk, "import", f"Imported {upload.title}", f"导入了 {upload.title}")

    if _version_of(project) != planned_at:
        raise _PlanOutdated
    with (
        pending_labels(project, mapping.new_labels) as created,
        building(
            project, Changeset.Kind.IMPORT, upload.title, by=by, on_apply=publish
        ) as changeset,
        bulk_writing(),
    ):
        planned = PlannedLabels(plan, created)
        changeset.details = ImportDetails(gave_splits=any(file["split"] for file in plan.files))
        store_plan(plan, changeset, planned, report)
