"""Terms that the corpus labels or codes in several ways, and the places where each stands."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from django.db import transaction

from annotator.corpus.clock import lock, read_clock
from annotator.corpus.models import Entity, Sentence
from annotator.corpus.reading import accepted, as_records
from annotator.labelling.edits import FactEdit
from annotator.labelling.models import Decision
from annotator.projects.label_set import LabelSet
from annotator.projects.models import Project
from annotator.review.models import InconsistentTerm, update_review_state
from nermodels.layers import LabelKind, Layer
from nermodels.markup import Markup
from nermodels.quality.inconsistencies import (
    CodeConflict,
    Inconsistency,
    find_code_conflicts,
    find_inconsistencies,
    find_uses,
)

MAX_TERMS = 1000


class TermUse(NamedTuple):
    sentence: Sentence
    start: int
    end: int
    label: int | None
    codes: frozenset[str] = frozenset()
    #: Its span has attributes, codes or relations, which would be removed with it.
    has_details: bool = False
    #: The same words have another label too. A fix could not tell which of them to change.
    has_twin: bool = False
    #: Those that decisions and fixes took from its span, and that undoing them would bring back.
    removed_codes: frozenset[str] = frozenset()


def list_inconsistent_terms(project: Project) -> None:
    revision, labels = read_clock(project).revision, LabelSet(project)
    records = list(as_records(project, accepted(project)))

    def row(found: Inconsistency | CodeConflict, uses: list[object]) -> InconsistentTerm:
        return InconsistentTerm(
            project=project,
            sentence_id=records[found.position].id,
            start=found.example.start,
            end=found.example.end,
            of_codes=isinstance(found, CodeConflict),
            uses=uses,
        )

    rows = [
        row(found, [[labels.ids.get(label or ""), count] for label, count in found.uses.items()])
        for found in find_inconsistencies(records)[:MAX_TERMS]
    ]
    if Layer.CODES in labels.layers:
        rows += (
            row(found, [[sorted(codes), count] for codes, count in found.uses.items()])
            for found in find_code_conflicts(records)[:MAX_TERMS]
        )
    with transaction.atomic():
        lock(project)
        still_there = Sentence.objects.only("pk").in_bulk([row.sentence_id for row in rows])
        InconsistentTerm.objects.filter(project=project).delete()
        InconsistentTerm.objects.bulk_create(row for row in rows if row.sentence_id in still_there)
        update_review_state(project, terms_revision=revision)


def uses_of(project: Project, term: str) -> Iterator[TermUse]:
    """Each place in accepted sentences where the term is a span, or could have been one."""
    labels = LabelSet(project)
    # Without nesting, a single character counts only where it is a span: the rest need not be read.
    labelled = Entity.objects.of(project).filter(text=term).values("sentence")
    containing = accepted(project).filter(text__contains=term).order_by("pk")
    only_spans = len(term) == 1 and Layer.NESTING not in labels.layers
    sentences = list(containing.filter(pk__in=labelled) if only_spans else containing)
    records = [labels.record(s.text, s.markup, s.labels_version) for s in sentences]
    for sentence, uses in zip(sentences, find_uses(records, [term]), strict=True):
        bare = (TermUse(sentence, use.start, use.end, None) for use in uses if use.label is None)
        yield from sorted([*bare, *_as_spans(sentence, term, labels)], key=lambda use: use.start)


def codable_uses_of(project: Project, term: str) -> Iterator[TermUse]:
    """Each accepted span of the term that has codes, or whose label takes them."""
    labels = LabelSet(project)
    labelled = Entity.objects.of(project).filter(text=term).values("sentence")
    removed: defaultdict[tuple[int, int], set[str]] = defaultdict(set)
    changes = Decision.objects.filter(sentence__in=labelled, edits__isnull=False)
    for pk, edits in changes.values_list("sentence", "edits"):
        for fact in (e.fact for e in edits or () if isinstance(e, FactEdit) and not e.adds):
            if fact.span and fact.code:
                removed[pk, fact.span.start].add(fact.code)
    for switch in labels.of_kind[LabelKind.CODES]:
        takers = labels.applies_to(switch)
        for sentence in accepted(project).filter(pk__in=labelled).order_by("pk"):
            for use in _as_spans(sentence, term, labels):
                if use.codes or takers is None or use.label in takers:
                    yield use._replace(removed_codes=frozenset(removed[sentence.pk, use.start]))


def _as_spans(sentence: Sentence, term: str, labels: LabelSet) -> Iterator[TermUse]:
    markup = labels.resolve(sentence.markup or Markup())
    related = {position for each in markup.relations for position in (each.head, each.tail)}
    found = {at: s for at, s in enumerate(markup.spans) if sentence.text[s.start : s.end] == term}
    starts = [span.start for span in found.values()]
    for position, span in found.items():
        yield TermUse(
            sentence,
            span.start,
            span.end,
            span.label,
            span.codes,
            has_details=bool(span.attributes or span.codes) or position in related,
            has_twin=starts.count(span.start) > 1,
        )
