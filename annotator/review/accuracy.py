"""Each person's accuracy on known answers, and how readily they accept wrong suggestions."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from django.db.models import Count, Sum

from annotator.projects.models import Project
from annotator.review.models import Grade
from nermodels.metrics.counts import Counts
from nermodels.metrics.intervals import Interval, Score, score_sentences, wilson_interval

#: Fewer wrong suggestions than this say too little about a person.
MIN_WRONG_SHOWN = 10
_COUNTS = "correct", "spurious", "missed", "layers_correct", "layers_spurious", "layers_missed"


@dataclass(frozen=True)
class Performance:
    """A check is an answer to a known-answer sentence. `wrong_` counts are of suggestions."""

    author: int
    checks: int
    checks_right: int
    known_answers: Score
    #: On attributes, codes, relations and categories together. None if there were none.
    other_layers: Score | None
    wrong_shown: int
    wrong_kept: int
    kept_interval: Interval | None
    #: Their `kept_interval` lies wholly above that of the rest of the team.
    trusts_too_much: bool


def performances(project: Project, *, round: int | None = None) -> list[Performance]:
    """In one round, or in all."""
    grades = Grade.objects.filter(project=project)
    if round is not None:
        grades = grades.filter(round=round)
    checks: defaultdict[int, Counter[Counts]] = defaultdict(Counter)
    others: defaultdict[int, Counter[Counts]] = defaultdict(Counter)
    wholly_right: Counter[int] = Counter()
    outcomes = grades.filter(is_check=True).values_list("author", *_COUNTS)
    for author, *counts, times in outcomes.annotate(Count("id")):
        of_spans, of_others = Counts(*counts[:3]), Counts(*counts[3:])
        checks[author][of_spans] += times
        if of_others != Counts():
            others[author][of_others] += times
        both = of_spans + of_others
        wholly_right[author] += 0 if both.spurious or both.missed else times
    sums = list(grades.values_list("author").annotate(Sum("wrong_shown"), Sum("wrong_kept")))
    all_shown, all_kept = sum(row[1] for row in sums), sum(row[2] for row in sums)
    people = []
    for author, shown, kept in sorted(sums):
        own, rest = (
            wilson_interval(kept, shown),
            wilson_interval(all_kept - kept, all_shown - shown),
        )
        answers = checks[author]
        people.append(
            Performance(
                author=author,
                checks=answers.total(),
                checks_right=wholly_right[author],
                known_answers=score_sentences(answers),
                other_layers=score_sentences(others[author]) if others[author] else None,
                wrong_shown=shown,
                wrong_kept=kept,
                kept_interval=own,
                trusts_too_much=bool(
                    shown >= MIN_WRONG_SHOWN and own and rest and own[0] > rest[1]
                ),
            )
        )
    return people
