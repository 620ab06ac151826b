"""Terms that the corpus labels in several ways, and the bulk fix that makes them alike."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import NamedTuple

from django.db import transaction

from annotator.corpus.clock import lock, read_clock
from annotator.corpus.models import Changeset, Entity, Sentence, Split
from annotator.corpus.reading import accepted, as_records
from annotator.labelling.decisions import fix_in_bulk, refuse_after_bulk_change
from annotator.labelling.edits import Edit
from annotator.labelling.models import Author
from annotator.projects.label_set import LabelSet
from annotator.projects.models import Project
from annotator.review.models import InconsistentTerm, update_review_state
from nermodels.messages import UserError
from nermodels.quality.inconsistencies import find_inconsistencies, find_uses

MAX_TERMS = 1000


class TermUse(NamedTuple):
    sentence: Sentence
    start: int
    end: int
    label: int | None


def list_inconsistent_terms(project: Project) -> None:
    revision, ids = read_clock(project).revision, LabelSet(project).ids
    records = list(as_records(project, accepted(project)))
    rows = [
        InconsistentTerm(
            project=project,
            sentence_id=records[found.position].id,
            start=found.example.start,
            end=found.example.end,
            uses=[[ids.get(label or ""), count] for label, count in found.uses.items()],
        )
        for found in find_inconsistencies(records)[:MAX_TERMS]
    ]
    with transaction.atomic():
        lock(project)
        still_there = Sentence.objects.only("pk").in_bulk([row.sentence_id for row in rows])
        InconsistentTerm.objects.filter(project=project).delete()
        InconsistentTerm.objects.bulk_create(row for row in rows if row.sentence_id in still_there)
        update_review_state(project, terms_revision=revision)


def uses_of(project: Project, term: str) -> Iterator[TermUse]:
    """Each place in accepted sentences where the term is a span, or stands outside all spans."""
    labels = LabelSet(project)
    # A single character counts only where it is a span, so the rest need not be read.
    labelled = Entity.objects.of(project).filter(text=term).values("sentence")
    containing = accepted(project).filter(text__contains=term).order_by("pk")
    sentences = list(containing.filter(pk__in=labelled) if len(term) == 1 else containing)
    records = [labels.record(s.text, s.markup, s.labels_version) for s in sentences]
    for sentence, uses in zip(sentences, find_uses(records, [term]), strict=True):
        for use in sorted(uses, key=lambda use: use.start):
            if sentence.text[use.start : use.end] == term:
                label = None if use.label is None else labels.ids[use.label]
                yield TermUse(sentence, use.start, use.end, label)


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
            fixes[sentence.pk].append(Edit(start, end, label))
    changeset = fix_in_bulk(
        project, author, term, fixes, revision=revision, details={"label": label}
    )
    update_review_state(project, terms_revision=-1)
    return changeset
