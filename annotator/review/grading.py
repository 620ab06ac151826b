"""Each person's work against what was settled: known answers, wrong suggestions and decisions."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from annotator.corpus.models import Sentence
from annotator.labelling.models import Annotation, Decision
from annotator.projects.labels import LabelSet, Stored
from annotator.projects.models import Project
from annotator.review.independence import IndependentAnswer, Revisions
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
    fields: dict[tuple[int, int], dict[str, Any]] = {}
    for sentence in sentences:
        is_settled_by_others = sentence.answers > 1 or sentence.pk in decisions
        for *_, answer in answers[sentence.pk] if sentence.spans is not None else ():
            if answer.is_check or is_settled_by_others:  # else it would be graded against itself
                score = _score(answer, sentence, labels)
                if answer.is_check or score["wrong_shown"]:
                    fields[sentence.pk, answer.author] = score
    for sentence_id, author_id in _overruled(decisions, labels):
        overruled_at = decisions[sentence_id].created_at
        fields.setdefault((sentence_id, author_id), {})["overruled_at"] = overruled_at
    for (sentence_id, author_id), each in fields.items():
        yield Grade(project=project, sentence_id=sentence_id, author_id=author_id, **each)


def _score(answer: IndependentAnswer, sentence: Sentence, labels: LabelSet) -> dict[str, Any]:
    unknown = labels.unknown_at(answer.labels_version) | labels.unknown_at(sentence.labels_version)
    right, given, shown = (
        _known(spans, unknown, labels) for spans in (sentence.spans, answer.spans, answer.suggested)
    )
    counts, wrong = compare(right, given), shown - right
    return {
        "is_check": answer.is_check,
        "round": answer.round,
        "correct": counts.correct,
        "spurious": counts.spurious,
        "missed": counts.missed,
        "wrong_shown": len(wrong),
        "wrong_kept": len(wrong & given),
    }


def _overruled(decisions: Mapping[int, Decision], labels: LabelSet) -> Iterator[tuple[int, int]]:
    """The sentence and author of each current answer that its decision changed."""
    current = Annotation.objects.filter(sentence__in=decisions, is_current=True, is_check=False)
    rows = current.values_list("pk", "sentence", "author", "spans", "labels_version")
    for pk, sentence, author, spans, version in rows:
        decision = decisions[sentence]
        unknown = labels.unknown_at(version) | labels.unknown_at(decision.labels_version)
        decided, given = (_known(each, unknown, labels) for each in (decision.spans, spans))
        if pk <= decision.through and decided != given:
            yield sentence, author


def _known(spans: Iterable[Stored], unknown: frozenset[str], labels: LabelSet) -> set[Span]:
    return {span for span in labels.named(spans) if span.label not in unknown}
