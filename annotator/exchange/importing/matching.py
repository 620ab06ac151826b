"""Finding a draft's text among a project's, and carrying its spans over."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache, cached_property

from annotator.bulk import batched
from annotator.corpus.hashes import lot_of
from annotator.corpus.models import Document, Sentence
from annotator.corpus.reading import scan
from annotator.exchange.importing.drafts import Draft, Part, Spans, squeezed
from annotator.labelling.models import Annotation
from annotator.projects.label_set import LabelSet
from annotator.projects.models import Project
from nermodels.quality.items import move_spans
from nermodels.spans import Span

#: Stands for the accepted spans among a stored sentence's annotations.
ACCEPTED = ""


class Stored:
    """The project's documents, in the shape of drafts."""

    def __init__(self, project: Project, labels: LabelSet) -> None:
        self._project, self._labels = project, labels
        self._is_empty = not Document.objects.of(project).exists()
        #: The document of each sentence that has been matched.
        self.documents: dict[int, int] = {}
        #: Where each author's annotation of such a sentence stands in its history.
        self.places: dict[tuple[int, str], int] = {}

    def matches(self, drafts: Sequence[Draft]) -> dict[int, list[Draft]]:
        """By digest, the documents with a draft's text. Failing that, the sentences with it."""
        if self._is_empty:
            return {}
        digests = {draft.digest for draft in drafts}
        documents = Document.objects.of(self._project).filter(digest__in=digests)
        digest_of = dict(documents.values_list("pk", "digest"))
        members: dict[int, list[int]] = defaultdict(list)
        for batch in batched(sorted(digest_of)):
            rows = Sentence.objects.filter(document__in=batch).order_by("pk")
            for pk, document in rows.values_list("pk", "document"):
                members[document].append(pk)
        found: dict[int, list[list[int]]] = defaultdict(list)
        for document, ids in members.items():
            found[digest_of[document]].append(ids)
        for draft in drafts:
            if draft.digest not in found and not draft.is_raw:  # as when an export comes back
                copies = [self._ids_by_lot.get(lot_of(part.text), ()) for part in draft.parts]
                if len(set(copies)) == len(copies):
                    found[draft.digest] = [list(ids) for ids in zip(*copies, strict=False)]
        stored = self._load(pk for groups in found.values() for ids in groups for pk in ids)
        return {
            digest: [Draft([stored[pk][0] for pk in ids], stored[ids[0]][1]) for ids in groups]
            for digest, groups in found.items()
        }

    @cached_property
    def _ids_by_lot(self) -> dict[float, tuple[int, ...]]:
        ids: dict[float, tuple[int, ...]] = {}
        for pk, lot in scan(Sentence.objects.of(self._project), "lot", size=20_000):
            ids[lot] = (*ids.get(lot, ())[:99], pk)
        return ids

    def _load(self, ids: Iterable[int]) -> dict[int, tuple[Part, str]]:
        named, names, loaded = self._labels.named, self._labels.names, {}
        unknown_at = cache(lambda version: tuple(self._labels.unknown_at(version)))
        for batch in batched(set(ids)):
            rows = Sentence.objects.filter(pk__in=batch)
            for pk, document, text, split, spans, version, suggestions in rows.values_list(
                "pk", "document", "text", "split", "spans", "labels_version", "suggestions"
            ):
                self.documents[pk] = document
                part = Part(text)
                if spans is not None:
                    part.annotations[ACCEPTED] = named(spans)
                    part.unknown[ACCEPTED] = unknown_at(version)
                part.suggestions = [(a, b, names.get(n), c) for a, b, n, c in suggestions or ()]
                part.id, loaded[pk] = pk, (part, split)
            current = Annotation.objects.filter(sentence__in=batch, is_current=True, is_check=False)
            fields = "sentence", "author__name", "spans", "place", "pk"
            for pk, author, spans, place, own_id in current.values_list(*fields):
                loaded[pk][0].annotations[author] = named(spans)
                self.places[pk, author] = place or own_id
        return loaded


def carried(draft: Draft, known: Draft) -> list[Part] | None:
    """The draft's work on each of `known`'s parts, or None if they are not cut to take it."""
    result = []
    targets = iter(known.parts)
    for part in draft.parts:
        texts, missing = [], len(squeezed(part.text))
        while missing > 0 and (target := next(targets, None)):
            texts.append(target.text)
            missing -= len(squeezed(target.text))
        if missing:
            return None
        pieces = [Part(text, unknown=part.unknown, meta=part.meta) for text in texts]
        for author, spans in part.annotations.items():
            if (cut := _cut(spans, part.text, texts)) is None:
                return None
            for piece, own in zip(pieces, cut, strict=True):
                piece.annotations[author] = own
        if (cut := _cut(part.suggestions, part.text, texts)) is None:
            return None
        for piece, own in zip(pieces, cut, strict=True):
            piece.suggestions = own
        result += pieces
    return result


def _cut(spans: Spans, text: str, texts: list[str]) -> list[Spans] | None:
    """Deal spans out among the sentences of their text, unless one crosses two."""
    if texts == [text]:
        return [spans]
    # The position in the list stands in for the label, and so brings back the confidence too.
    numbered = [Span(span[0], span[1], str(index)) for index, span in enumerate(spans)]
    moved = list(move_spans(numbered, text, "".join(texts)))[::-1]
    dealt: list[Spans] = []
    start = 0
    for piece in texts:
        own = []
        while moved and moved[-1].end <= start + len(piece):
            first, stop, index = moved.pop()
            if first < start:
                return None
            own.append((first - start, stop - start, *spans[int(index)][2:]))
        dealt.append(own)
        start += len(piece)
    return dealt
