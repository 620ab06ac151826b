"""Previewing and storing an import."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, partial
from tempfile import TemporaryFile
from typing import Any

from annotator.accounts.audit import audit
from annotator.api.errors import Conflict
from annotator.bulk import batched
from annotator.corpus.models import Changeset
from annotator.exchange.importing.drafts import Draft, Spans
from annotator.exchange.importing.keys import give_keys
from annotator.exchange.importing.labels import pending_labels, publish_labels
from annotator.exchange.importing.spool import Spool
from annotator.exchange.importing.suggestions import show_suggestions, store_suggestions
from annotator.exchange.importing.survey import Survey
from annotator.exchange.importing.tuning import batch_sizes, bulk_writing, collect_garbage_seldom
from annotator.exchange.models import Upload
from annotator.exchange.notes import whole_report
from annotator.jobs.running import Running
from annotator.labelling.authors import imported_author
from annotator.labelling.changesets import building
from annotator.labelling.intake import Intake, NewAnnotation, NewDocument, NewSentence
from annotator.projects.label_set import LabelSet
from annotator.projects.models import Project
from nermodels.messages import Message, UserError

_READING = Message("Reading and checking the files", "正在读取并检查文件")
_STORING = Message("Storing the sentences", "正在保存句子")
#: The share of an import's time that goes to its survey.
_SURVEY_SHARE = 0.3


class _Overtaken(Exception):
    """An import came or went meanwhile, or the labels changed, so the survey is out of date."""


@contextmanager
def _surveyed(upload: Upload, running: Running, share: float) -> Iterator[Survey]:
    collect_garbage_seldom()
    with TemporaryFile() as file:
        survey = Survey(upload, Spool(file))
        try:
            running.report(0, _READING)
            survey.run(lambda fraction: running.report(fraction * share))
        except UserError:
            _keep(upload, survey.summary() | {"is_whole": False}, [])
            raise
        _keep(upload, survey.summary() | {"is_whole": True}, whole_report(survey.report))
        yield survey


def _keep(upload: Upload, summary: dict[str, Any], report: list[Message]) -> None:
    upload.summary = summary
    current = Upload.objects.filter(pk=upload.pk, changeset=None, job=upload.job_id)
    current.update(summary=summary, report=report)


def preview_upload(upload: Upload, running: Running) -> None:
    with _surveyed(upload, running, 1):
        pass


def import_upload(upload: Upload, running: Running) -> None:
    while upload.changeset_id is None:
        basis = _basis(upload.project)
        try:
            with _surveyed(upload, running, _SURVEY_SHARE) as survey:
                survey.mapping.refuse_unknown()
                _store(survey, running, basis)
        except _Overtaken:
            pass
        upload.refresh_from_db()
    show_suggestions(upload)


def _basis(project: Project, *, without: int = 0) -> tuple[set[int], int]:
    """What a survey rests on: the project's imports, and the version of its labels."""
    live = project.changeset_set.filter(kind=Changeset.Kind.IMPORT, state=Changeset.State.APPLIED)
    project.refresh_from_db(fields=["labels_version"])
    return set(live.values_list("pk", flat=True)) - {without}, project.labels_version


def _store(survey: Survey, running: Running, basis: object) -> None:
    upload, project, by = survey.upload, survey.upload.project, running.job.created_by

    def publish(changeset: Changeset) -> None:
        running.confirm()
        if _basis(project, without=changeset.pk) != basis:
            raise _Overtaken
        publish_labels(project, created)
        give_keys(changeset, [label.name for label in created], survey.mapping.keys)
        summary = upload.summary | {"samples": []}
        if not Upload.objects.filter(pk=upload.pk, changeset=None).update(
            changeset=changeset, summary=summary
        ):
            raise Conflict("This upload was imported or discarded.", "此次上传已导入或已丢弃。")
        audit(by, project.pk, "import", f"Imported {upload.title}", f"导入了 {upload.title}")

    if _basis(project) != basis:
        raise _Overtaken
    with (
        pending_labels(project, survey.mapping, survey.gaps.delays()) as (labels, created),
        building(
            project, Changeset.Kind.IMPORT, upload.title, by=by, on_apply=publish
        ) as changeset,
        bulk_writing(),
    ):
        label_ids = labels.ids | survey.mapping.merged
        named = {*survey.mapping.targets.values(), *survey.mapping.merged}
        changeset.details = {
            "named": sorted(pk for name, pk in label_ids.items() if name in named),
            "gave_splits": any(file["split"] for file in survey.files),
            "created": [label.pk for label in created],
        }
        _write(survey, Intake(changeset, labels=labels), labels, running)


def _write(survey: Survey, intake: Intake, labels: LabelSet, running: Running) -> None:
    upload, is_trusted = survey.upload, survey.choices.mode == "accepted"
    author_named = cache(partial(imported_author, upload.project))
    label_ids = labels.ids | survey.mapping.merged
    versions = survey.gaps.versions(labels.since_versions())

    def annotation(
        author: str, spans: Spans, unknown: Sequence[str], *repeat: Any
    ) -> NewAnnotation:
        stored = [[start, end, label_ids[label]] for start, end, label in spans]
        version = versions.get(frozenset(unknown))
        return NewAnnotation(author_named(author).pk, stored, is_trusted, version, *repeat)

    def suggestions(spans: Spans) -> Spans:
        return [[start, end, label_ids[label], sure] for start, end, label, sure in spans]

    def document(draft: Draft) -> NewDocument:
        sentences = [
            NewSentence(
                part.text,
                part.offset,
                part.role,
                [annotation(by, s, part.unknown.get(by, ())) for by, s in part.annotations.items()],
                part.suggestions and suggestions(part.suggestions),
                part.meta,
            )
            for part in draft.parts
        ]
        return NewDocument(
            sentences, draft.name, draft.source, draft.meta, draft.split, draft.digest
        )

    done, total = 0, survey.counts["sentences"] + len(survey.annotations)

    def advance(count: int) -> None:
        nonlocal done
        done += count
        running.report(_SURVEY_SHARE + (1 - _SURVEY_SHARE) * done / total, _STORING)

    for drafts in _in_batches(survey.spool):
        advance(len(intake.add_documents([document(draft) for draft in drafts])))
    for batch in batched(survey.annotations.items()):
        intake.add_annotations([(pk, annotation(author, *work)) for (pk, author), work in batch])
        advance(len(batch))
    for repeated in batched(survey.repeated.items()):
        intake.add_repeats(repeated)
        running.report()
    store_suggestions(upload, ((pk, suggestions(s)) for pk, s in survey.suggestions.items()))


def _in_batches(drafts: Iterable[Draft]) -> Iterator[list[Draft]]:
    sizes = batch_sizes()
    batch, room = [], next(sizes)
    for draft in drafts:
        batch.append(draft)
        if (room := room - len(draft.parts)) <= 0:
            yield batch
            batch, room = [], next(sizes)
    if batch:
        yield batch
