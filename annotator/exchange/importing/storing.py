"""Writing a plan into a pending changeset, in short batches."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import count

from annotator.bulk import BATCH, batched
from annotator.corpus.models import Changeset
from annotator.exchange.importing.documents import ImportDocument, ImportSentence
from annotator.exchange.importing.plan import ImportPlan
from annotator.labelling.authors import imported_author
from annotator.labelling.intake import Intake, NewAnnotation, NewDocument, NewSentence
from annotator.labelling.pacing import anyone_labelling, rest_between
from annotator.projects.label_set import LabelSet
from nermodels.markup import Markup
from nermodels.suggestions.proposals import map_candidates


def store_plan(
    plan: ImportPlan, changeset: Changeset, labels: LabelSet, on_progress: Callable[[float], object]
) -> None:
    """`labels` are the project's with the plan's new ones."""
    intake, rows = Intake(changeset, labels=labels), _RowMaker(plan, labels)
    done, total = 0, plan.counts["sentences"] + len(plan.annotations) or 1
    for documents in _in_batches(plan.new_documents):
        done += len(intake.add_documents([rows.document(each) for each in documents]))
        on_progress(done / total)
    for annotations in batched(plan.annotations.items()):
        intake.add_annotations([(pk, rows.annotation(by, *each)) for (pk, by), each in annotations])
        done += len(annotations)
        on_progress(done / total)
    for repeats in batched(plan.repeated_documents.items()):
        intake.add_repeats(repeats)
        on_progress(done / total)
    for suggested in batched(plan.suggestions.items()):
        intake.add_suggestions(
            [(pk, map_candidates(each, rows.label_ids)) for pk, each in suggested]
        )
        on_progress(done / total)


class _RowMaker:
    """Puts ids in place of the names of labels and authors. It creates the authors who are new."""

    def __init__(self, plan: ImportPlan, labels: LabelSet) -> None:
        self.label_ids = labels.ids | plan.mapping.merged_ids
        self._is_trusted = plan.choices.mode == "accepted"
        self._versions = plan.unknown_labels.versions(labels.since_versions())
        self._author_id = cache(lambda name: imported_author(plan.upload.project, name).pk)

    def document(self, document: ImportDocument) -> NewDocument:
        sentences = [self._sentence(sentence) for sentence in document.sentences]
        return NewDocument(
            sentences,
            document.name,
            document.source,
            document.meta,
            document.split,
            document.digest,
        )

    def _sentence(self, sentence: ImportSentence) -> NewSentence:
        annotations = [
            self.annotation(by, markup, sentence.unknown_labels.get(by, ()))
            for by, markup in sentence.annotations.items()
        ]
        given = sentence.suggestions
        suggestions = map_candidates(given, self.label_ids) if given else ()
        return NewSentence(
            sentence.text, sentence.offset, sentence.role, annotations, suggestions, sentence.meta
        )

    def annotation(
        self,
        author: str,
        markup: Markup,
        unknown_labels: Sequence[str],
        repeats: str = "",
        place: int | None = None,
    ) -> NewAnnotation:
        version = self._versions.get(frozenset(unknown_labels)) if unknown_labels else None
        stored = markup.map_labels(self.label_ids)
        return NewAnnotation(
            self._author_id(author), stored, self._is_trusted, version, repeats, place
        )


def batch_sizes() -> Iterator[int]:
    """In sentences. Long transactions rewrite fewer index pages; short ones keep nobody waiting."""
    return rest_between(BATCH // 5 if anyone_labelling() else 8 * BATCH for _ in count())


def _in_batches(documents: Iterable[ImportDocument]) -> Iterator[list[ImportDocument]]:
    sizes = batch_sizes()
    batch, room = [], next(sizes)
    for document in documents:
        batch.append(document)
        if (room := room - len(document.sentences)) <= 0:
            yield batch
            batch, room = [], next(sizes)
    if batch:
        yield batch
