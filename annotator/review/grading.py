"""Scoring each person's work against known answers, accepted markup and reviewers' decisions."""

from collections.abc import Iterator, Mapping, Sequence

from annotator.corpus.models import Sentence
from annotator.labelling.acceptance import histories
from annotator.labelling.models import Decision
from annotator.projects.label_set import LabelSet
from annotator.projects.models import Project
from annotator.review.current_answers import labelled_by_several
from annotator.review.differences import Side, disputes_between
from annotator.review.independent_answers import (
    IndependentAnswer,
    Revisions,
    independent_answers,
    live_annotations,
)
from annotator.review.models import Grade
from nermodels.facts import FactKind, facts_on
from nermodels.markup import Markup
from nermodels.metrics.counts import Counts, compare
from nermodels.metrics.unknown import without_unknown


def grade_sentences(
    project: Project,
    sentences: Sequence[Sentence],
    answers: Mapping[int, Sequence[Revisions]],
    labels: LabelSet,
) -> Iterator[Grade]:
    """Yield the unsaved `Grade` rows of these sentences."""
    ids = [sentence.pk for sentence in sentences]
    live = Decision.objects.by_reviewers(project)
    decisions = {each.sentence_id: each for each in live.filter(sentence__in=ids).order_by("id")}
    checks = independent_answers(project, ids, checks=True)
    assisted = [pk for pk in ids if any(each[-1].suggested for each in answers[pk])]
    rows = Sentence.objects.filter(labelled_by_several(project), pk__in=assisted)
    shared = set(rows.values_list("pk", flat=True))
    grades: dict[tuple[int, int], Grade] = {}
    for sentence in sentences:
        if sentence.markup is None:
            continue
        for revisions in checks[sentence.pk]:
            yield _grade(project, sentence, revisions[-1], labels, is_check=True)
        if sentence.pk in shared or sentence.pk in decisions:  # a lone answer is its own gold
            for answer in (revisions[-1] for revisions in answers[sentence.pk]):
                grade = _grade(project, sentence, answer, labels) if answer.suggested else None
                if grade and grade.wrong_shown:
                    grades[sentence.pk, answer.author] = grade
    for pk, author in _overruled(project, decisions, labels):
        blank = Grade(project=project, sentence_id=pk, author_id=author)
        grades.setdefault((pk, author), blank).overruled_at = decisions[pk].created_at
    yield from grades.values()


def _grade(
    project: Project,
    sentence: Sentence,
    answer: IndependentAnswer,
    labels: LabelSet,
    *,
    is_check: bool = False,
) -> Grade:
    assert sentence.markup is not None
    unknown = _unknown_to_either(answer.labels_version, sentence.labels_version, labels)
    gold, own = labels.resolve(sentence.markup), labels.resolve(answer.markup)
    gold, own = (
        without_unknown(markup, unknown, beside=other, names=labels.names)
        for markup, other in ((gold, own), (own, gold))
    )
    right, given = gold.bare_spans(), own.bare_spans()
    shown = labels.resolve(Markup(list(answer.suggested))).without(unknown).bare_spans()
    counts, wrong = compare(right, given), shown - right
    others = Counts()
    if gold.layers() or own.layers():
        facts = (facts_on(markup.facts(), right & given) for markup in (gold, own))
        others = compare(*({fact for fact in each if fact.kind != FactKind.SPAN} for each in facts))
    return Grade(
        project_id=project.pk,
        sentence_id=sentence.pk,
        author_id=answer.author,
        is_check=is_check,
        round=answer.round,
        correct=counts.correct,
        spurious=counts.spurious,
        missed=counts.missed,
        layers_correct=others.correct,
        layers_spurious=others.spurious,
        layers_missed=others.missed,
        wrong_shown=len(wrong),
        wrong_kept=len(wrong & given),
    )


def _overruled(
    project: Project, decisions: Mapping[int, Decision], labels: LabelSet
) -> Iterator[tuple[int, int]]:
    """The sentence and author of each answer that a decision changed, unless revised since."""
    folded = histories(project, list(decisions), labels)
    # Saving the same spans again is no revision.
    rows = live_annotations(project, decisions).filter(is_check=False, repeats="")
    rows = rows.order_by("id").only("sentence", "author", "markup", "labels_version")
    for (pk, author), answer in {(a.sentence_id, a.author_id): a for a in rows}.items():
        decision = decisions[pk]
        unknown = _unknown_to_either(answer.labels_version, decision.labels_version, labels)
        given = Side(labels.resolve(answer.markup), unknown, answer.labels_version)
        outcomes = folded[pk].outcomes.get(decision.pk, ())  # absent if it was undone just now
        decided = [Side(labels.resolve(each.markup), unknown) for each in outcomes]
        if answer.pk > decision.through or any(side.markup == given.markup for side in decided):
            continue
        if all(disputes_between([given, side], labels) for side in decided):
            yield pk, author


def _unknown_to_either(first: int, second: int, labels: LabelSet) -> frozenset[int]:
    """The labels that one of two versions of the label set did not offer."""
    return labels.unknown_ids(first) | labels.unknown_ids(second)
