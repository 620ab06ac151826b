"""Writing a plan into a pending changeset, in short batches."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import count

from annotator.bulk import BATCH, batched
from annotator.corpus.models import Changeset
from annotator.exchange.importing.documents import ImportDocument, ImportSentence
from annotator.exchange.importing.plan import ImportPlan, PlannedAnnotation
from annotator.exchange.importing.planned_labels import PlannedLabels
from annotator.exchange.importing.stored_documents import StoredAnswer
from annotator.labelling.authors import imported_author
from annotator.labelling.edits import edits_between
from annotator.labelling.intake import Intake, NewAnnotation, NewDocument, NewSentence
from annotator.labelling.pacing import anyone_labelling, rest_between
from nermodels.layers import ALL_LAYERS, LAYER_OF_KIND, SWITCH_NAMES, LabelKind
from nermodels.markup import Markup
from nermodels.suggestions.proposals import map_candidates


def store_plan(
    plan: ImportPlan,
    changeset: Changeset,
    planned: PlannedLabels,
    on_progress: Callable[[float], object],
) -> None:
    intake, rows = Intake(changeset, labels=planned.labels), _RowMaker(plan, planned)
    done, total = 0, plan.counts["sentences"] + len(plan.annotations) or 1
    for documents in _in_batches(plan.new_documents):
        done += len(intake.add_documents([rows.document(each) for each in documents]))
        on_progress(done / total)
    for annotations in batched(plan.annotations.items()):
        intake.add_annotations(
            [(pk, rows.later_annotation(by, each)) for (pk, by), each in annotations]
        )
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

    def __init__(self, plan: ImportPlan, planned: PlannedLabels) -> None:
        self._planned, self.label_ids = planned, planned.ids[LabelKind.SPAN]
        self._is_trusted = plan.choices.mode == "accepted"
        spoken_of = planned.labels.active_ids if plan.choices.complete else planned.named
        self._layer_labels = spoken_of - set(self.label_ids.values())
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
        self, author: str, markup: Markup, unknown_labels: Sequence[str]
    ) -> NewAnnotation:
        planned = self._planned
        version = planned.version_of(author, unknown_labels)
        return NewAnnotation(
            self._author_id(author), planned.stored(markup), self._is_trusted, version
        )

    def later_annotation(self, author: str, given: PlannedAnnotation) -> NewAnnotation:
        """An annotation of a sentence that the project has."""
        row = self.annotation(author, given.markup, given.unknown_labels)
        labels, version = self._planned.labels, row.labels_version or 0
        original = given.original if labels.layers else None
        if given.repeats and not (original and self._tells_more(version, original)):
            row.repeats, row.place = given.repeats, given.place
        elif original and (unknown := labels.unknown_ids(version)):
            # A revision keeps the marks of which its file knows nothing.
            whole = labels.resolve(original.markup)
            kept = {layer for kind, layer in LAYER_OF_KIND.items() if kind not in SWITCH_NAMES}
            kept.update(layer for layer in ALL_LAYERS - kept if labels.was_on(layer, version))
            if (seen := whole.without(unknown).flat(keep=kept)) != whole:
                row.edits = edits_between(seen, row.markup, labels, version)
        return row

    def _tells_more(self, version: int, original: StoredAnswer) -> bool:
        """Whether a file with the same marks also says that the sentence has none of a layer."""
        unknown_ids = self._planned.labels.unknown_ids
        learnt = unknown_ids(original.labels_version) - unknown_ids(version)
        return not learnt.isdisjoint(self._layer_labels)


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
