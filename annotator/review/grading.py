"""Each person's work against what was settled: known answers, wrong suggestions and decisions."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from annotator.corpus.models import Sentence
from annotator.labelling.acceptance import histories
from annotator.labelling.models import Decision
from annotator.projects.label_set import LabelSet, Stored
from annotator.projects.models import Project
from annotator.review.independence import (
    IndependentAnswer,
    Revisions,
    independent_answers,
    live_annotations,
)
from annotator.review.models import Grade
from nermodels.metrics.counts import compare
from nermodels.spans import Span


def grade_sentences(
    project: Project,
    sentences: Sequence[Sentence],
    answers: Mapping[int, Sequence[Revisions]],
    labels: LabelSet,
) -> Iterator[Grade]:
    """Yield a grade only where it says something."""
    ids = [sentence.pk for sentence in sentences]
    live = Decision.objects.by_reviewers(project)
    decisions = {each.sentence_id: each for each in live.filter(sentence__in=ids).order_by("id")}
    checks = independent_answers(project, ids, checks=True)
    grades: dict[tuple[int, int], Grade] = {}
    for sentence in sentences:
        if sentence.spans is None:
            continue
        for *_, answer in checks[sentence.pk]:
            yield _grade(project, sentence, answer, labels, is_check=True)
        if sentence.answers > 1 or sentence.pk in decisions:  # else it is graded against itself
            for *_, answer in answers[sentence.pk]:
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
    unknown = labels.unknown_at(answer.labels_version) | labels.unknown_at(sentence.labels_version)
    right, given, shown = (
        _known(spans, unknown, labels) for spans in (sentence.spans, answer.spans, answer.suggested)
    )
    counts, wrong = compare(right, given), shown - right
    return Grade(
        project=project,
        sentence=sentence,
        author_id=answer.author,
        is_check=is_check,
        round=answer.round,
        correct=counts.correct,
        spurious=counts.spurious,
        missed=counts.missed,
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
    rows = rows.order_by("id").only("sentence", "author", "spans", "labels_version")
    for (pk, author), answer in {(a.sentence_id, a.author_id): a for a in rows}.items():
        decision = decisions[pk]
        unknown = labels.unknown_at(answer.labels_version) | labels.unknown_at(
            decision.labels_version
        )
        given = _known(answer.spans, unknown, labels)
        outcomes = folded[pk].outcomes.get(decision.pk, ())  # it may have been undone just now
        decided = [_known(each.spans, unknown, labels) for each in outcomes]
        if answer.pk <= decision.through and given not in decided:
            yield pk, author


def _known(spans: Iterable[Stored] | None, unknown: frozenset[str], labels: LabelSet) -> set[Span]:
    return {span for span in labels.named(spans or ()) if span.label not in unknown}
