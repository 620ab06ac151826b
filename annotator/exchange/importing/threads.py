"""A thread that comes again with more answers, as in a later crawl of the same site."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from annotator.bulk import batched
from annotator.corpus.models import Sentence
from annotator.corpus.reading import scan
from annotator.exchange.importing.drafts import Draft, Part, squeezed
from annotator.projects.models import Project


class Known(NamedTuple):
    """Where a question or answer is already. The ids are none if this upload brings it."""

    document: int = 0
    sentences: Sequence[int] = ()


_IN_THIS_UPLOAD = Known()


class Thread(NamedTuple):
    """Texts are known by their hashes, which last only as long as the import."""

    question: int
    question_parts: list[Part]
    #: Each answer's hash, together with its question's, and its sentences.
    answers: list[tuple[int, list[Part]]]


def thread_of(parts: Sequence[Part]) -> Thread | None:
    """None unless the sentences are one question and its answers."""
    asked = [part for part in parts if part.role == "question"]
    if not asked or any(part.role != "answer" for part in parts[len(asked) :]):
        return None
    answers: list[list[Part]] = []
    for part in parts[len(asked) :]:
        if not answers or part.offset <= answers[-1][-1].offset:
            answers.append([])
        answers[-1].append(part)
    question = _hash(part.text for part in asked)
    keys = [hash((question, _hash(part.text for part in answer))) for answer in answers]
    return Thread(question, asked, list(zip(keys, answers, strict=True)))


def _hash(texts: Iterable[str]) -> int:
    return hash(squeezed("".join(texts)))


class KnownThreads:
    """The questions and answers that the project has, or that an upload has brought so far."""

    def __init__(self, project: Project) -> None:
        self._project = project
        #: By the hash of a question or an answer.
        self._known: dict[int, Known] = {}
        self._splits: dict[int, str] = {}
        #: The ids of each fetched document's question.
        self.questions: dict[int, list[int]] = {}

    def look_up(self, threads: Iterable[Thread]) -> None:
        """Fetch the project's answers to these questions."""
        ids = [pk for thread in threads for pk in self._unfetched.pop(thread.question, ())]
        for batch in batched(ids):
            rows = Sentence.objects.filter(document__in=batch).order_by("document", "pk")
            fields = rows.values_list("document", "split", "pk", "text", "offset", "role")
            for (document, split), group in groupby(fields, key=itemgetter(0, 1)):
                if thread := thread_of([Part(*row[3:], id=row[2]) for row in group]):
                    self._splits.setdefault(thread.question, split)
                    self.questions[document] = [part.id for part in thread.question_parts]
                    for key, parts in [(thread.question, thread.question_parts), *thread.answers]:
                        self._known.setdefault(key, Known(document, [part.id for part in parts]))

    def add(self, thread: Thread) -> None:
        self._known.setdefault(thread.question, _IN_THIS_UPLOAD)
        for key, _ in thread.answers:
            self._known.setdefault(key, _IN_THIS_UPLOAD)

    def trim(self, draft: Draft, thread: Thread) -> list[tuple[Known, Part]]:
        """Take the known answers out of a draft. Return where each is, and its first sentence.

        New answers keep their question, to be read with it, and join its side of the split. With
        no new answer, the draft is left empty.
        """
        known = self._known
        if thread.question not in known:
            return []
        new = [part for key, answer in thread.answers if key not in known for part in answer]
        draft.set_parts(thread.question_parts + new if new else [])
        if new:  # only once, or a file with one fixed prompt would be all on one side
            draft.split = draft.split or self._splits.pop(thread.question, None)
        messages = thread.answers or [(thread.question, thread.question_parts)]
        return [(known[key], parts[0]) for key, parts in messages if key in known]

    @cached_property
    def _unfetched(self) -> dict[int, list[int]]:
        """The ids of the project's documents, by their question."""
        rows = Sentence.objects.of(self._project).filter(role="question")
        found = defaultdict(list)
        for document, group in groupby(scan(rows, "document", "text", size=20_000), itemgetter(1)):
            found[_hash(text for _, _, text in group)].append(document)
        return found
