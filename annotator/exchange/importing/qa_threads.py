"""A question that comes again with more answers, as in a later crawl of the same site."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from annotator.bulk import batched
from annotator.corpus.models import Sentence
from annotator.corpus.reading import scan
from annotator.exchange.importing.documents import (
    ImportDocument,
    ImportSentence,
    without_white_space,
)
from annotator.projects.models import Project


class Location(NamedTuple):
    """Where a known question or answer is stored. It has no ids if this upload brings it."""

    document_id: int = 0
    sentence_ids: Sequence[int] = ()


_IN_THIS_UPLOAD = Location()


class Thread(NamedTuple):
    """A question and its answers. Their texts' hashes hold only within this process."""

    question: int
    question_sentences: list[ImportSentence]
    #: Each answer's hash, together with its question's, and its sentences.
    answers: list[tuple[int, list[ImportSentence]]]


def thread_of(sentences: Sequence[ImportSentence]) -> Thread | None:
    """None unless the sentences are one question and its answers."""
    asked = [sentence for sentence in sentences if sentence.role == "question"]
    if not asked or any(sentence.role != "answer" for sentence in sentences[len(asked) :]):
        return None
    answers: list[list[ImportSentence]] = []
    for sentence in sentences[len(asked) :]:
        if not answers or sentence.offset <= answers[-1][-1].offset:
            answers.append([])
        answers[-1].append(sentence)
    question = _hash(sentence.text for sentence in asked)
    keys = [hash((question, _hash(sentence.text for sentence in answer))) for answer in answers]
    return Thread(question, asked, list(zip(keys, answers, strict=True)))


def _hash(texts: Iterable[str]) -> int:
    return hash(without_white_space("".join(texts)))


class KnownThreads:
    """The questions and answers that the project has, or that an upload has brought so far."""

    def __init__(self, project: Project) -> None:
        self._project = project
        #: By the hash of a question or an answer.
        self._known: dict[int, Location] = {}
        #: The split of each fetched question, by its hash.
        self._splits: dict[int, str] = {}
        #: The ids of the sentences of each fetched document's question.
        self.question_ids: dict[int, list[int]] = {}

    def fetch(self, threads: Iterable[Thread]) -> None:
        """Fetch the project's answers to these questions."""
        ids = [
            pk for thread in threads for pk in self._unfetched_by_question.pop(thread.question, ())
        ]
        for batch in batched(ids):
            rows = Sentence.objects.filter(document__in=batch).order_by("document", "pk")
            fields = rows.values_list("document", "split", "pk", "text", "offset", "role")
            for (document, split), group in groupby(fields, key=itemgetter(0, 1)):
                if thread := thread_of([ImportSentence(*row[3:], id=row[2]) for row in group]):
                    self._add_stored(thread, document, split)

    def _add_stored(self, thread: Thread, document_id: int, split: str) -> None:
        self._splits.setdefault(thread.question, split)
        self.question_ids[document_id] = [each.id for each in thread.question_sentences]
        for key, sentences in [(thread.question, thread.question_sentences), *thread.answers]:
            self._known.setdefault(key, Location(document_id, [each.id for each in sentences]))

    def add(self, thread: Thread) -> None:
        self._known.setdefault(thread.question, _IN_THIS_UPLOAD)
        for key, _ in thread.answers:
            self._known.setdefault(key, _IN_THIS_UPLOAD)

    def remove_known_answers(
        self, document: ImportDocument, thread: Thread
    ) -> list[tuple[Location, ImportSentence]]:
        """Take the known answers out of a document. Return where each is, and its first sentence.

        New answers keep their question, to be read with it, and join its side of the split. With
        no new answer, the document is left empty.
        """
        known = self._known
        if thread.question not in known:
            return []
        new = [
            sentence for key, answer in thread.answers if key not in known for sentence in answer
        ]
        document.set_sentences(thread.question_sentences + new if new else [])
        if new:  # a split is passed on once, or a file with one fixed prompt would be all in it
            document.split = document.split or self._splits.pop(thread.question, None)
        messages = thread.answers or [(thread.question, thread.question_sentences)]
        return [(known[key], sentences[0]) for key, sentences in messages if key in known]

    @cached_property
    def _unfetched_by_question(self) -> dict[int, list[int]]:
        """The ids of the project's documents, by their question's hash."""
        rows = Sentence.objects.of(self._project).filter(role="question")
        found = defaultdict(list)
        for document, group in groupby(scan(rows, "document", "text", size=20_000), itemgetter(1)):
            found[_hash(text for _, _, text in group)].append(document)
        return found
