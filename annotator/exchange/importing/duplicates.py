"""Adding a file's documents to a plan: as new ones, or as more work on texts that are known.

A text is known if the project has it, or if the upload has brought it already.
"""

from collections.abc import Sequence
from itertools import zip_longest
from typing import Any

from annotator.exchange.importing.alignment import align
from annotator.exchange.importing.documents import ImportDocument, ImportSentence
from annotator.exchange.importing.file_defaults import FileDefaults
from annotator.exchange.importing.plan import ImportPlan, PlannedAnnotation
from annotator.exchange.importing.qa_threads import KnownThreads, Thread, thread_of
from annotator.exchange.importing.stored_documents import ACCEPTED, StoredDocuments
from annotator.labelling.intake import NewRepeat
from annotator.labelling.models import Annotation
from nermodels.formats.report import Kind, Place
from nermodels.markup import Markup


class Deduplicator:
    def __init__(self, plan: ImportPlan) -> None:
        project = plan.upload.project
        self._plan, self._counts = plan, plan.counts
        self._stored = StoredDocuments(project, plan.labels)
        self._threads = KnownThreads(project)
        self._accounts = set(project.author_set.exclude(user=None).values_list("name", flat=True))
        #: The author who stands for the present file, if that is not a person.
        self._anonymous_author: str | None = None
        #: How often each author has labelled each text in the present file, by its digest.
        self._copies: dict[str, dict[int, int]] = {}

    def start_file(self, defaults: FileDefaults) -> None:
        self._anonymous_author = defaults.author if defaults.is_anonymous else None
        self._copies = {}

    def add(self, batch: Sequence[tuple[Place, ImportDocument]]) -> None:
        stored = self._stored.find([document for _, document in batch])
        threads = [
            None if stored.get(document.digest) else thread_of(document.sentences)
            for _, document in batch
        ]
        self._threads.fetch(filter(None, threads))
        staged = self._plan.new_documents
        for (place, document), thread in zip(batch, threads, strict=True):
            known = [*stored.get(document.digest, ()), *staged.with_digest(document.digest)]
            if self._merge_into_known(document, known, place):
                continue
            if thread:
                self._leave_out_known_answers(document, thread, place)
            if document.sentences:
                self._add_new(document)

    def _add_new(self, document: ImportDocument) -> None:
        counts = self._counts
        counts["documents"] += 1
        counts["sentences"] += len(document.sentences)
        for sentence in document.sentences:
            if annotations := sentence.annotations:
                counts["labelled"] += 1
                for markup in annotations.values():
                    counts["spans"] += len(markup.spans)
                counts["added_to_known"] += len(annotations) - 1
            if sentence.suggestions:
                counts["suggested"] += 1
        self._plan.new_documents.add(document)

    def _merge_into_known(
        self, document: ImportDocument, known: list[ImportDocument], place: Place
    ) -> bool:
        """Give the document's work to a known one with its text. False if none can take it."""
        authors = document.authors
        copy = self._count_copy(document.digest, authors)
        if not known:
            return False
        if document.is_text_only:
            self._note_duplicate(place, is_stored=known[0].is_stored)
            self._record_repeat(known[0], document)
            return True
        if document.split and authors:  # a split that the user gave is kept record for record
            if any(other.split not in (document.split, None) for other in known):
                self._plan.report.note(Kind.SPLIT_OVERLAP, place)
            shape = document.split, len(document.sentences)
            known = [other for other in known if (other.split, len(other.sentences)) == shape]
        if copy >= len(known) or (aligned := align(document, known[copy])) is None:
            return False
        target = known[copy]
        pairs = list(zip(aligned, target.sentences, strict=True))
        if not target.is_stored and any(self._contradicts(new, old) for new, old in pairs):
            return False
        self._record_repeat(target, document)
        added = [self._merge_sentence(new, old) for new, old in pairs]
        if not any(added):
            self._note_duplicate(place, is_stored=target.is_stored)
        elif authors:
            self._plan.report.note(Kind.RELABELLED, place)
        return True

    def _count_copy(self, digest: int, authors: set[str]) -> int:
        """Return how often this file has had the text before, from one of these authors.

        An author's nth copy of a text in a file is matched with the nth copy that is known.
        """
        copy = 0
        for author in authors:
            earlier = self._copies.setdefault(author, {}).get(digest, 0)
            self._copies[author][digest], copy = earlier + 1, max(copy, earlier)
        return copy

    def _contradicts(self, new: ImportSentence, old: ImportSentence) -> bool:
        """Whether one author labelled a text twice, differently. Both records are then kept."""
        return any(
            author in old.annotations and not self._same(old.annotations[author], markup)
            for author, markup in new.annotations.items()
        )

    def _same(self, first: Markup | None, second: Markup) -> bool:
        resolve = self._plan.mapping.resolve
        return first is not None and resolve(first) == resolve(second)

    def _merge_sentence(self, new: ImportSentence, old: ImportSentence) -> bool:
        """Return whether `new` has any work that `old` lacks."""
        added = [self._merge_annotation(new, old, author) for author in new.annotations]
        return self._merge_suggestions(new, old) or any(added)

    def _merge_annotation(self, new: ImportSentence, old: ImportSentence, author: str) -> bool:
        markup, unknown = new.annotations[author], new.unknown_labels.get(author, ())
        # A person's annotation repeats only their own. One from nobody in particular, anyone's.
        is_anonymous = old.id and author == self._anonymous_author
        rivals = old.annotations if is_anonymous else [author]
        if repeated := [name for name in rivals if self._same(old.annotations.get(name), markup)]:
            if old.id:
                self._add_repeat(new, old, author, repeated)
            return False
        counts = self._counts
        counts["added_to_known" if old.id or old.annotations else "labelled"] += 1
        counts["spans"] += len(markup.spans)
        if not old.id:
            old.annotations[author], old.unknown_labels[author] = markup, unknown
            return True
        if work := self._stored.work.get(old.id):
            self._plan.stored_work[old.id] = work
        revised = work.get(author) if work and self._is_own(author) else None
        self._plan.annotations[old.id, author] = PlannedAnnotation(
            markup, unknown, original=revised
        )
        return True

    def _is_own(self, author: str) -> bool:
        """Whether stored work under this name is the author's, and not an account's namesake."""
        return author != self._anonymous_author and author not in self._accounts

    def _add_repeat(
        self, new: ImportSentence, old: ImportSentence, author: str, repeated: list[str]
    ) -> None:
        """`repeated` are the authors whose stored work has the same markup."""
        markup, work = new.annotations[author], self._stored.work[old.id]
        repeats = Annotation.Repeats.OWN if self._is_own(author) else Annotation.Repeats.ANY
        is_accepted = ACCEPTED in repeated or self._same(old.annotations.get(ACCEPTED), markup)
        planned = PlannedAnnotation(
            markup,
            new.unknown_labels.get(author, ()),
            repeats.value,
            min(filter(None, (work[name].place for name in repeated)), default=None),
            work[repeated[0]] if is_accepted else None,
        )
        self._plan.annotations.setdefault((old.id, author), planned)

    def _merge_suggestions(self, new: ImportSentence, old: ImportSentence) -> bool:
        if not new.suggestions:
            return False
        if old.id:  # even the same ones are stored again, to stay if the earlier import is undone
            self._plan.suggestions[old.id] = new.suggestions
        resolve = self._plan.mapping.resolve_suggestions
        if resolve(old.suggestions) == resolve(new.suggestions):
            return False
        self._counts["suggested"] += bool(old.id) or not old.suggestions
        old.suggestions = new.suggestions
        return True

    def _leave_out_known_answers(
        self, document: ImportDocument, thread: Thread, place: Place
    ) -> None:
        threads = self._threads
        found = threads.remove_known_answers(document, thread) if document.is_text_only else []
        threads.add(thread)
        for location, sentence in found:
            if pk := location.document_id:
                self._add_repeated_sentences(pk, document, location.sentence_ids, sentence.meta)
                self._add_repeated_sentences(pk, document, threads.question_ids[pk], None)
        if found:
            self._note_duplicate(place, is_stored=any(each.document_id for each, _ in found))

    def _record_repeat(self, known: ImportDocument, document: ImportDocument) -> None:
        """Record that this import has a stored document too, so that it stays if another goes."""
        if not known.is_stored:
            return
        has_meta = any(sentence.meta for sentence in document.sentences)
        metas = [sentence.meta for sentence in (has_meta and align(document, known)) or ()]
        for sentence, meta in zip_longest(known.sentences, metas):
            pk = self._stored.document_ids[sentence.id]
            self._add_repeated_sentences(pk, document, [sentence.id], meta)

    def _add_repeated_sentences(
        self,
        document_id: int,
        document: ImportDocument,
        sentence_ids: Sequence[int],
        meta: dict[str, Any] | None,
    ) -> None:
        first = NewRepeat(document.name, document.source, document.meta, document.split, {})
        by_id = self._plan.repeated_documents.setdefault(document_id, first).sentence_meta
        by_id.update({pk: meta or by_id.get(pk) for pk in sentence_ids})

    def _note_duplicate(self, place: Place, *, is_stored: bool) -> None:
        self._counts["known"] += 1
        self._plan.report.note(Kind.KNOWN if is_stored else Kind.DUPLICATE, place)
