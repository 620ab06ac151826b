"""Strings that the corpus labels in several ways, and making them alike."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import NamedTuple

from django.db import transaction

from annotator.corpus.clock import lock, read_clock
from annotator.corpus.models import Changeset, Entity, Sentence, Split
from annotator.corpus.reading import accepted, as_records
from annotator.labelling.decisions import fix_in_bulk, refuse_after_bulk_change
from annotator.labelling.history import Edit
from annotator.labelling.models import Author
from annotator.projects.label_set import LabelSet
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

    Sentences worked on since the project's `revision` were not seen, and are left alone.
    """
    project = author.project
    labels = LabelSet(project)
    if label is not None and label not in labels.ids.values():
        raise UserError("That label is not this project's.", "该标签不属于本项目。")
    refuse_after_bulk_change(project, revision)
    fixes: dict[int, list[Edit]] = defaultdict(list)
    for sentence, start, end, now in uses_of(project, term):
        is_spared = (sentence.pk, start) in spare or (sentence.split == Split.TEST and not held_out)
        if now != label and not is_spared:
            fixes[sentence.pk].append([start, end, label])
    changeset = fix_in_bulk(
        project, author, term, fixes, revision=revision, details={"label": label}
    )
    update_standing(project, terms_revision=-1)
    return changeset
