"""`ImportPlan`: all that importing an upload would do."""

from collections.abc import Sequence
from typing import IO, Any

from msgspec import Struct

from annotator.exchange.importing.choices import Choices
from annotator.exchange.importing.file_schema import FileSchema
from annotator.exchange.importing.label_mapping import LabelMapping
from annotator.exchange.importing.samples import Samples
from annotator.exchange.importing.staging import StagedDocuments
from annotator.exchange.importing.stored_documents import StoredAnswer
from annotator.exchange.importing.unknown_labels import UnknownLabels
from annotator.exchange.models import Upload
from annotator.labelling.intake import NewRepeat
from annotator.projects.label_set import LabelSet
from nermodels.formats import Report
from nermodels.layers import Layer
from nermodels.markup import Markup
from nermodels.suggestions.proposals import Candidate

#: `ImportCountsSerializer` says what each of them means.
COUNTS = (
    "records", "documents", "sentences", "labelled", "spans", "suggested", "added_to_known",
    "differing", "known", "with_html",
)  # fmt: skip


class PlannedAnnotation(Struct, frozen=True, gc=False):
    markup: Markup
    #: The file's names for the labels that its author could not use.
    unknown_labels: Sequence[str]
    #: See `Annotation` for these two.
    repeats: str = ""
    place: int | None = None
    #: What it revises, or the accepted work that it repeats.
    original: StoredAnswer | None = None


class ImportPlan:
    """It starts empty, and `planning.fill_plan` fills it."""

    def __init__(self, upload: Upload, staging_file: IO[bytes]) -> None:
        self.upload, self.choices = upload, Choices(**upload.choices)
        self.labels, self.labels_version = LabelSet(upload.project), upload.project.labels_version
        self.report = Report()
        self.mapping = LabelMapping(self.labels, self.choices, self.report)
        self.schema = FileSchema(self.mapping)
        self.unknown_labels = UnknownLabels(
            self.mapping, self.schema, reads_nesting=Layer.NESTING in self.choices.kept_layers
        )

        self.new_documents = StagedDocuments(staging_file)
        #: The project's documents that the upload has too, by id.
        self.repeated_documents: dict[int, NewRepeat] = {}
        #: For sentences that the project has, by id and author. An annotation that only repeats
        #: an earlier one is stored too, to take the original's place if that is undone.
        self.annotations: dict[tuple[int, str], PlannedAnnotation] = {}
        #: What those sentences have already, by id and then by author.
        self.stored_work: dict[int, dict[str, StoredAnswer]] = {}
        #: For sentences that the project has, by id.
        self.suggestions: dict[int, Sequence[Candidate]] = {}

        # The rest is for the summary.
        self.counts = dict.fromkeys(COUNTS, 0)
        self.file_count = 0
        self.files: list[dict[str, Any]] = []
        self.samples = Samples(self.mapping)
