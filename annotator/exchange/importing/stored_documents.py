"""Finding the project's documents that have the same text as a file's."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property

from msgspec import Struct

from annotator.bulk import batched
from annotator.corpus.hashes import shuffle_key_of
from annotator.corpus.models import Document, Sentence
from annotator.corpus.reading import scan
from annotator.exchange.importing.documents import ImportDocument, ImportSentence
from annotator.exchange.importing.staging import MAX_COPIES
from annotator.labelling.consensus import Answer
from annotator.labelling.models import Annotation
from annotator.projects.label_set import LabelSet
from annotator.projects.models import Project
from annotator.suggestions.store import imported_candidates
from nermodels.markup import Markup
from nermodels.suggestions.proposals import map_candidates

#: The author's name under which a stored sentence's `annotations` have its accepted markup.
ACCEPTED = ""


class StoredAnswer(Struct, frozen=True, gc=False):
    """An annotation that the project has, or a sentence's accepted markup."""

    markup: Markup[int]
    labels_version: int
    #: An annotation's place in its sentence's history.
    place: int | None = None

    def answer(self) -> Answer:
        return Answer(self.markup, (self.labels_version,))


class StoredDocuments:
    def __init__(self, project: Project, labels: LabelSet) -> None:
        self._project, self._labels = project, labels
        self._is_empty = not Document.objects.of(project).exists()
        #: The document's id for each sentence that has been found, by the sentence's id.
        self.document_ids: dict[int, int] = {}
        #: The work on each sentence of the last batch that was found, by its id and the author.
        self.work: defaultdict[int, dict[str, StoredAnswer]] = defaultdict(dict)

    def find(self, documents: Sequence[ImportDocument]) -> dict[int, list[ImportDocument]]:
        """The stored documents that have the text of one of these, by its digest.

        A labelled one that matches no document is matched sentence by sentence, as when an export
        comes back.
        """
        if self._is_empty:
            return {}
        found = self._sentence_ids_by_digest({document.digest for document in documents})
        for document in documents:
            if document.digest not in found and not document.is_text_only:
                copies = [
                    self._ids_by_shuffle_key.get(shuffle_key_of(sentence.text), ())
                    for sentence in document.sentences
                ]
                if len(set(copies)) == len(copies):
                    found[document.digest] = [list(ids) for ids in zip(*copies, strict=False)]
        sentences, splits = self._load(pk for each in found.values() for ids in each for pk in ids)
        return {
            digest: [ImportDocument([sentences[pk] for pk in ids], splits[ids[0]]) for ids in each]
            for digest, each in found.items()
        }

    def _sentence_ids_by_digest(self, digests: set[int]) -> dict[int, list[list[int]]]:
        """For each digest, a list of sentence ids for each document that has it."""
        documents = Document.objects.of(self._project).filter(digest__in=digests)
        digest_of = dict(documents.values_list("pk", "digest"))
        sentence_ids: dict[int, list[int]] = defaultdict(list)
        for batch in batched(sorted(digest_of)):
            rows = Sentence.objects.filter(document__in=batch).order_by("pk")
            for pk, document in rows.values_list("pk", "document"):
                sentence_ids[document].append(pk)
        found: dict[int, list[list[int]]] = defaultdict(list)
        for document, ids in sentence_ids.items():
            found[digest_of[document]].append(ids)
        return found

    @cached_property
    def _ids_by_shuffle_key(self) -> dict[float, tuple[int, ...]]:
        """The shuffle key is a hash of a sentence's text, and is smaller to hold than the text."""
        ids: dict[float, tuple[int, ...]] = {}
        for pk, key in scan(Sentence.objects.of(self._project), "shuffle_key", size=20_000):
            ids[key] = (*ids.get(key, ())[: MAX_COPIES - 1], pk)
        return ids

    def _load(self, ids: Iterable[int]) -> tuple[dict[int, ImportSentence], dict[int, str]]:
        """Sentences with their current work, and their splits, by id."""
        labels, sentences, splits = self._labels, {}, {}
        self.work.clear()
        for batch in batched(set(ids)):
            for pk, document, text, split, markup, version in Sentence.objects.filter(
                pk__in=batch
            ).values_list("pk", "document", "text", "split", "markup", "labels_version"):
                sentence = sentences[pk] = ImportSentence(text, id=pk)
                self.document_ids[pk], splits[pk] = document, split
                if markup is not None:
                    sentence.annotations[ACCEPTED] = labels.named(markup)
                    self.work[pk][ACCEPTED] = StoredAnswer(markup, version)
            for pk, candidates in imported_candidates(batch).items():
                sentences[pk].suggestions = map_candidates(candidates, labels.names)
            current = Annotation.objects.filter(sentence__in=batch, is_current=True, is_check=False)
            columns = "sentence", "author__name", "markup", "labels_version", "place", "pk"
            for pk, author, markup, version, place, annotation_id in current.values_list(*columns):
                sentences[pk].annotations[author] = labels.named(markup)
                self.work[pk][author] = StoredAnswer(markup, version, place or annotation_id)
        return sentences, splits
