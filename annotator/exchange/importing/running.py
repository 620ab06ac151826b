"""Previewing, storing and undoing an import."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, partial
from tempfile import TemporaryFile
from typing import Any

from django.db import transaction
from django.db.models import OuterRef, Subquery

from annotator.accounts.audit import audit
from annotator.accounts.models import User
from annotator.api.errors import Conflict
from annotator.bulk import as_json, batched, insert_rows
from annotator.corpus.clock import tick
from annotator.corpus.models import Changeset, Sentence
from annotator.exchange.importing.drafts import Draft, Spans
from annotator.exchange.importing.labels import pending_labels
from annotator.exchange.importing.spool import Spool
from annotator.exchange.importing.survey import Survey
from annotator.exchange.importing.tuning import batch_sizes, bulk_writing, collect_garbage_seldom
from annotator.exchange.models import ReplacedSuggestions, Upload
from annotator.exchange.notes import whole_report
from annotator.jobs.running import Running
from annotator.labelling.authors import imported_author
from annotator.labelling.changesets import building, undo_changeset
from annotator.labelling.intake import Intake, NewAnnotation, NewDocument, NewSentence
from annotator.projects.models import Label, Project
from nermodels.messages import Message, UserError

_READING = Message("Reading and checking the files", "正在读取并检查文件")
_STORING = Message("Storing the sentences", "正在保存句子")
#: The share of an import's time that goes to its survey.
_SURVEY_SHARE = 0.3


class _Overtaken(Exception):
    """Another import came or went meanwhile, so duplicates have to be judged again."""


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
        imports = _applied_imports(upload.project)
        try:
            with _surveyed(upload, running, _SURVEY_SHARE) as survey:
                survey.mapping.refuse_unknown()
                _store(survey, running, imports)
        except _Overtaken:
            pass
        upload.refresh_from_db()
    _give_suggestions(upload)


def _applied_imports(project: Project) -> set[int]:
    imports = Changeset.objects.filter(project=project, kind="import")
    return set(imports.filter(state=Changeset.State.APPLIED).values_list("pk", flat=True))


def _store(survey: Survey, running: Running, imports: set[int]) -> None:
    upload, project, by = survey.upload, survey.upload.project, running.job.created_by

    def publish(changeset: Changeset) -> None:
        running.confirm()
        if _applied_imports(project) != imports | {changeset.pk}:
            raise _Overtaken
        Label.objects.filter(pk__in=[label.pk for label in new_labels]).update(retired=False)
        summary = upload.summary | {"samples": []}
        if not Upload.objects.filter(pk=upload.pk, changeset=None).update(
            changeset=changeset, summary=summary
        ):
            raise Conflict("This upload was imported or discarded.", "此次上传已导入或已丢弃。")
        audit(by, project.pk, "import", f"Imported {upload.title}", f"导入了 {upload.title}")

    if _applied_imports(project) != imports:
        raise _Overtaken
    with (
        pending_labels(project, survey.mapping, survey.gaps.delays()) as new_labels,
        building(project, "import", upload.title, by=by, on_apply=publish) as changeset,
        bulk_writing(),
    ):
        _write(survey, Intake(changeset), survey.labels.active + new_labels, running)


def _write(survey: Survey, intake: Intake, labels: list[Label], running: Running) -> None:
    upload, is_trusted = survey.upload, survey.choices.mode == "accepted"
    author_named = cache(partial(imported_author, upload.project))
    label_ids = {label.name: label.pk for label in labels}
    versions = survey.gaps.versions({label.name: label.since_version for label in labels})

    def annotation(author: str, spans: Spans, unknown: Sequence[str]) -> NewAnnotation:
        stored = [[start, end, label_ids[label]] for start, end, label in spans]
        version = versions.get(frozenset(unknown))
        return NewAnnotation(author_named(author).pk, stored, is_trusted, version)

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
    ReplacedSuggestions.objects.filter(upload=upload).delete()  # an earlier attempt's
    for given in batched(survey.suggestions.items()):
        rows = Sentence.objects.filter(pk__in=[pk for pk, _ in given])
        before = dict(rows.values_list("pk", "suggestions"))
        insert_rows(
            ReplacedSuggestions,
            "upload_id sentence_id before after",
            ((upload.pk, pk, as_json(before[pk]), as_json(suggestions(s))) for pk, s in given),
        )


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


def _give_suggestions(upload: Upload, *, undo: bool = False) -> None:
    """Put an import's suggestions on sentences that others brought, or take them off again."""
    replaced = ReplacedSuggestions.objects.filter(upload=upload)
    if undo:  # unless a later import has replaced them in turn
        rows = replaced.values_list("sentence", "after", "sentence__suggestions")
        ids = [pk for pk, given, now in rows if given == now]
    else:
        ids = list(replaced.values_list("sentence", flat=True))
    value = replaced.filter(sentence=OuterRef("pk")).values("before" if undo else "after")
    for batch in batched(ids):
        with transaction.atomic():
            tick(upload.project, bulk=True)
            Sentence.objects.filter(pk__in=batch).update(suggestions=Subquery(value))


def undo_import(upload: Upload, *, by: User | None) -> int:
    """Return how many of its documents stay, because people have worked on them."""
    if upload.changeset is None:
        raise Conflict("This upload has not been imported.", "此次上传尚未导入。")
    kept = undo_changeset(upload.changeset, by=by)
    _give_suggestions(upload, undo=True)
    return kept
