"""Storing an archive's sentences, and the work on them, in a hidden project."""

from collections.abc import Callable, Iterator, Sequence

from django.db import transaction

from annotator.coding.storing import store_terminology
from annotator.corpus.clock import tick
from annotator.corpus.models import Changeset
from annotator.exchange.archive import schema
from annotator.exchange.archive.converting import RowConverter
from annotator.exchange.archive.reading import ArchiveReader, damaged
from annotator.exchange.archive.version_1 import upgrade_sentence
from annotator.exchange.bulk_writing import bulk_writing
from annotator.labelling.acceptance import settle
from annotator.labelling.intake import Intake, NewDocument, NewSentence
from annotator.labelling.pacing import rest_between
from annotator.projects.models import Project
from nermodels.messages import UserError
from nermodels.terminology.concepts import Concept


def load_archive(project: Project, reader: ArchiveReader, report: Callable[[float], None]) -> int:
    """Fill the project that was made from this archive's header. Return how many sentences came."""
    changeset = Changeset.objects.create(
        project=project,
        kind=Changeset.Kind.ARCHIVE,
        title=project.name,
        state=Changeset.State.APPLIED,
    )
    intake, done = Intake(changeset), 0
    concepts: dict[str, Concept] = {}
    with bulk_writing():
        for documents in rest_between(_document_batches(project, reader, concepts)):
            ids = intake.add_documents(documents)
            _find_pass_cases(project, ids, documents)
            done += len(ids)
            report(done / max(reader.header.sentences, 1))
    if terminology := reader.header.terminology:
        store_terminology(project, terminology.name, list(concepts.values()), lambda _: report(1))
    with transaction.atomic():
        tick(project, bulk=True)
    return done


def _find_pass_cases(project: Project, ids: list[int], documents: Sequence[NewDocument]) -> None:
    """Only `settle` notes the answers of a pass that wait for a reviewer."""
    sentences = (sentence for document in documents for sentence in document.sentences)
    in_passes = [
        pk
        for pk, sentence in zip(ids, sentences, strict=True)
        if any(annotation.in_pass for annotation in sentence.annotations)
    ]
    settle(project, in_passes)


def _document_batches(
    project: Project, reader: ArchiveReader, concepts: dict[str, Concept]
) -> Iterator[Sequence[NewDocument]]:
    """On the way, past guidelines are stored and `concepts` is filled, by code.

    A faulty row is refused with its line number.
    """
    converter = RowConverter(project, reader.header)
    for batch in reader.batches():
        sentences: list[NewSentence] = []
        documents = [NewDocument(sentences, is_continuation=True)]
        for line, row in batch:
            try:
                if isinstance(row, schema.Sentence):
                    if reader.header.version == 1:
                        upgrade_sentence(row, require_review=project.require_review)
                    sentences.append(converter.sentence(row))
                elif isinstance(row, schema.Document):
                    sentences = []
                    documents.append(converter.document(row, sentences))
                elif isinstance(row, schema.Concept):
                    if row.code in concepts:
                        raise UserError(
                            f"the code {row.code} is repeated.", f"编码 {row.code} 重复。"
                        )
                    concepts[row.code] = Concept(row.code, row.name, row.synonyms)
                else:
                    project.past_guidelines.create(version=row.version, text=row.text)
            except UserError as error:
                raise damaged(line, *error.message) from error
        yield documents
