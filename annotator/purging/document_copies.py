"""Removing the copies of a purged document that other imports, previews and releases hold.

An import with other columns, or with its HTML, stored the same words in another shape. So a copy
is whatever holds all of the document's sentences. A sentence that another document also has, such
as a doctor's stock advice, is never enough to mark something as a copy.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from itertools import chain

from ahocorasick_rs import AhoCorasick
from django.db import transaction
from django.db.models import Model

from annotator.corpus.models import Changeset, Document, RepeatedDocument, Sentence
from annotator.corpus.reading import scan_unindexed
from annotator.exchange.models import Release, Upload
from annotator.jobs.models import Job
from annotator.jobs.registry import KINDS
from annotator.learning.versions import may_have_learnt, withdraw_all
from annotator.projects.models import Project
from annotator.purging.file_contents import Contents
from annotator.purging.matching import decoded, readings, strings_in
from annotator.purging.places import stored_files
from annotator.purging.places.base import Progress
from annotator.purging.places.documents import (
    WholeDocument,
    hide_documents,
    live_changesets,
    whole_documents,
)
from annotator.purging.places.masking import map_user_text
from annotator.review.guideline_examples import remove_examples
from annotator.storage import delete_stored
from nermodels.cleaning import mask_numbers
from nermodels.sentences import LONGEST, split_sentences

#: What files write in different ways: white space, and CSV's and JSON's quoting.
_IGNORED = re.compile(r'[\s"\\]+')
_GONE = "…"
#: A shorter text, such as a department's name, may well be other documents' own metadata.
_SHORTEST_IN_METADATA = 10
_METADATA: list[tuple[type[Model], str]] = [
    (Document, "meta"),
    (Sentence, "meta"),
    (RepeatedDocument, "meta"),
    (RepeatedDocument, "lines"),
]


def _comparable(text: str) -> str:
    return _IGNORED.sub("", mask_numbers(text)[0])


def _passages(text: str) -> set[str]:
    text = decoded(text)
    sentences = (_comparable(text[start:end]) for start, end in split_sentences(text))
    return {sentence[:LONGEST] for sentence in sentences if sentence}


class Passages:
    """A document's sentences, in the form in which any copy of it has them."""

    def __init__(self, document: WholeDocument) -> None:
        self.all = _passages(document.text())
        #: The passages of its first role: a question, which a file may hold without its answers.
        self._opening = _passages(document.text(document.sentences[0].role)) & self.all
        #: The passages that no other live document has. `_duplicates` narrows them down.
        self.own = set(self.all)
        self._automaton = AhoCorasick(list(self.all))

    def found_in(self, text: str) -> set[str]:
        find = self._automaton.find_matches_as_strings
        return {hit for each in readings(text) for hit in find(_comparable(each), overlapping=True)}

    def is_quoted(self, text: str) -> bool:
        return not self.own.isdisjoint(self.found_in(text))

    def blanked(self, text: str) -> str:
        return _GONE if self.is_quoted(text) else text

    def amount_to_copy(self, found: set[str]) -> bool:
        return bool(self.own) and found >= (self._opening if self._opening & self.own else self.all)

    def are_in(self, texts: Iterable[str]) -> bool:
        found: set[str] = set()
        for text in texts if self.own else ():
            found |= self.found_in(text)
            if self.amount_to_copy(found):
                return True
        return False


def remove_copies(purge: Changeset, report: Progress) -> None:
    """Remove all that holds the document which a purge has hidden. It is safe to repeat."""
    project = purge.project
    hidden = Document.objects.filter(changeset=purge)
    chosen = hidden.filter(pk=pk) if (pk := purge.details.get("document")) else hidden
    if not (document := next(whole_documents(chosen, report), None)):
        return
    passages = Passages(document)
    hide_documents(purge, _duplicates(project, document, passages, report))
    report(0.3)
    for upload in stored_files.uploads_of(project):
        brought_it = upload.changeset_id in purge.details["origins"]
        contents = stored_files.upload_contents(upload, report)
        if brought_it or passages.are_in(chain(strings_in(upload.summary), contents)):
            _remove_upload(upload, passages)
    hide_documents(purge, _undone_copies(project, passages, report))
    _blank_metadata(project, passages, report)
    report(0.6)
    sentences = dict(scan_unindexed(Sentence.objects.filter(changeset=purge), "text"))
    quoting = [text for text in sentences.values() if passages.is_quoted(text)]
    _remove_from_releases(project, set(sentences), passages, report)
    for path in stored_files.unlisted_files(project):
        if passages.are_in(stored_files.unlisted_contents(path, report)):
            delete_stored(path)
    if may_have_learnt(list(sentences)):
        withdraw_all(project)
    with transaction.atomic():
        project.lock_and_refresh()
        remove_examples(project, quoting)
    _blank_fix_titles(project, quoting)
    # Housekeeping jobs, such as trying a model on a text, may quote it.
    quiet = [kind.name for kind in KINDS.values() if kind.quiet]
    Job.objects.filter(project_id=project.pk, kind__in=quiet, finished_at__isnull=False).delete()


def _duplicates(
    project: Project, document: WholeDocument, passages: Passages, report: Progress
) -> list[int]:
    """The live documents with the same text. Passages that others share leave `passages.own`."""
    wanted, same = _comparable(decoded(document.text())), []
    for other in whole_documents(Document.objects.of(project), report):
        if found := passages.found_in(other.text()):
            if _comparable(decoded(other.text())) == wanted:
                same.append(other.pk)
            else:
                passages.own -= found
    return same


def _undone_copies(project: Project, passages: Passages, report: Progress) -> list[int]:
    """The documents of undone imports that hold a copy.

    An import with the wrong column has the text in its metadata, and one in the wrong format has it
    spread over several documents. So each import is judged as a whole.
    """
    undone = Document.objects.filter(project=project).exclude(
        changeset__state=Changeset.State.PURGING
    )
    undone = undone.exclude(changeset__in=live_changesets(project))
    found: dict[int, set[str]] = defaultdict(set)
    quoting = defaultdict(list)
    for other in whole_documents(undone, report, with_metadata=True):
        held = passages.found_in("\0".join([other.text(), *strings_in(other.metadata)]))
        found[other.changeset] |= held
        if held & passages.own:
            quoting[other.changeset].append(other.pk)
    return [pk for key, ids in quoting.items() if passages.amount_to_copy(found[key]) for pk in ids]


def _blank_metadata(project: Project, passages: Passages, report: Progress) -> None:
    """Blank the text where an import with the wrong column stored it as metadata.

    Such rows can outlive their import: people worked on them, or a later import repeated them.
    """
    is_long = sum(map(len, passages.own)) >= _SHORTEST_IN_METADATA
    owners = Changeset.objects.filter(project=project).exclude(state=Changeset.State.PURGING)
    if not is_long:
        owners = owners.exclude(state=Changeset.State.APPLIED)
    for model, column in _METADATA:
        rows = model._base_manager.filter(changeset__in=owners, **{f"{column}__isnull": False})
        for pk, meta in scan_unindexed(rows, column):
            report()
            if passages.are_in(["\0".join(strings_in(meta))]):
                rows.filter(pk=pk).update(**{column: map_user_text(meta, passages.blanked, column)})


@transaction.atomic
def _remove_upload(upload: Upload, passages: Passages) -> None:
    """Delete an upload's files, and clear what quotes them.

    That is its report, its failed jobs' errors, and its summary and choices, in which the first row
    of a table may stand as the names of columns.
    """
    stored_files.delete_upload(upload.pk)
    jobs = Job.objects.filter(project_id=upload.project_id, params__upload=upload.pk)
    jobs.filter(state=Job.State.FAILED).delete()
    for row in Upload.objects.filter(pk=upload.pk).defer("report"):
        for name in ("summary", "choices"):
            setattr(row, name, map_user_text(getattr(row, name), passages.blanked, name))
        for note in (row.summary or {}).get("notes", ()):
            note["places"] = [_GONE, _GONE]
        row.report = []
        row.save(update_fields=["summary", "choices", "report"])


def _remove_from_releases(
    project: Project, sentence_ids: set[int], passages: Passages, report: Progress
) -> None:
    """Withdraw the releases that hold the document, and take its examples out of data cards.

    Ids are not enough: a release may have it from an undone import whose rows have been deleted.
    """

    def without_examples(guidelines: str) -> str:
        lines = guidelines.splitlines(keepends=True)
        return "".join(a for a in lines if not (a.startswith("▸") and passages.is_quoted(a)))

    for release in stored_files.stored_releases(project):
        if (
            not sentence_ids.isdisjoint(release.sentence_ids)
            or without_examples(release.card["guidelines"]) != release.card["guidelines"]
            or passages.are_in(Contents([release.path], report))
        ):
            stored_files.withdraw_release(release.pk)
    for release in Release.objects.filter(project=project, path="").only("card"):
        release.card["guidelines"] = without_examples(release.card["guidelines"])
        release.save(update_fields=["card"])


def _blank_fix_titles(project: Project, texts: list[str]) -> None:
    """A bulk fix is titled with its term, which may be the patient's name."""
    fixes = Changeset.objects.filter(project=project, kind=Changeset.Kind.FIX)
    for pk, term in fixes.values_list("pk", "title"):
        is_elsewhere = Sentence.objects.of(project).filter(text__contains=term).exists
        if any(term in text for text in texts) and not is_elsewhere():
            fixes.filter(pk=pk).update(title=_GONE)
