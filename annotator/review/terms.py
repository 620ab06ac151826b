"""Strings that the corpus labels in several ways, and making them alike."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from django.db import transaction

from annotator.api.errors import Conflict
from annotator.corpus.clock import lock, read_clock
from annotator.corpus.models import Changeset, Entity, Sentence, Split
from annotator.corpus.reading import accepted, as_records
from annotator.labelling.decisions import fix_in_bulk
from annotator.labelling.models import Author
from annotator.projects.labels import LabelSet, Stored
from annotator.projects.models import Project
from annotator.review.models import VariedTerm, update_standing
from nermodels.messages import UserError
from nermodels.quality.usage import find_inconsistencies, find_uses
from nermodels.records import Record

MOST_TERMS = 1000


class TermUse(NamedTuple):
    sentence: Sentence
    start: int
    end: int
    label: int | None


def list_varied_terms(project: Project) -> None:
    revision, ids = read_clock(project).revision, LabelSet(project).ids
    records = list(as_records(project, accepted(project)))
    rows = [
        VariedTerm(
            project=project,
            sentence_id=records[found.example[0]].id,
            start=found.example[1].start,
            end=found.example[1].end,
            uses=[[ids.get(label or ""), count] for label, count in found.uses.items()],
        )
        for found in find_inconsistencies(records)[:MOST_TERMS]
    ]
    with transaction.atomic():
        lock(project)
        still_there = Sentence.objects.only("pk").in_bulk([row.sentence_id for row in rows])
        VariedTerm.objects.filter(project=project).delete()
        VariedTerm.objects.bulk_create(row for row in rows if row.sentence_id in still_there)
        update_standing(project, terms_revision=revision)


def uses_of(project: Project, term: str) -> Iterator[TermUse]:
    """Each place in accepted sentences where the term is a span, or stands outside all spans."""
    labels = LabelSet(project)
    labelled = Entity.objects.of(project).filter(text=term).values("sentence")
    holding = accepted(project).filter(text__contains=term).order_by("pk")
    sentences = list(holding.filter(pk__in=labelled) if len(term) == 1 else holding)
    records = [Record(s.text, labels.named(s.spans or ())) for s in sentences]
    for sentence, uses in zip(sentences, find_uses(records, [term]), strict=True):
        for start, end, label in sorted(uses, key=lambda use: use.start):
            if sentence.text[start:end] == term:
                yield TermUse(sentence, start, end, None if label is None else labels.ids[label])


def fix_term(
    author: Author,
    term: str,
    label: int | None,
    *,
    revision: int,
    spare: Collection[tuple[int, int]] = (),
    held_out: bool = False,
) -> Changeset:
    """Give every use of a term one label, or none, except the `(sentence, start)` to spare.

    Sentences that have changed since the project's `revision` were not seen, and are left alone.
    """
    project = author.project
    labels = LabelSet(project)
    if label is not None and label not in labels.ids.values():
        raise UserError("That label is not this project's.", "该标签不属于本项目。")
    if read_clock(project).bulk_revision > revision:
        raise Conflict(
            "The corpus has had an import or a bulk change since you looked. Look again.",
            "在您查看之后，语料有过导入或批量修改。请重新查看。",
        )
    fixes: dict[Sentence, list[Stored]] = {}
    changed = 0
    for sentence, start, end, now in uses_of(project, term):
        if now == label or (sentence.pk, start) in spare or sentence.revision > revision:
            continue
        if held_out or sentence.split != Split.TEST:
            spans = fixes.setdefault(sentence, labels.resolve(sentence.spans or ()))
            spans[:] = [span for span in spans if span[0] != start]
            spans += [] if label is None else [[start, end, label]]
            changed += 1
    if not changed:
        raise UserError("There is nothing to change.", "没有需要修改的地方。")
    changeset = fix_in_bulk(project, author, term, fixes.items())
    changeset.details = {"label": label, "uses": changed}
    changeset.save(update_fields=["details"])
    return changeset
