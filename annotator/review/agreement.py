"""A project's agreement, from its stored comparisons."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from annotator.bulk import batched
from annotator.corpus.models import Sentence
from annotator.labelling.models import Author
from annotator.projects.models import Project
from annotator.review.cases import Case, describe_cases
from annotator.review.comparisons import stored_comparisons
from annotator.review.independent_answers import RoundReader, independent_answers
from nermodels.messages import Message
from nermodels.quality.agreement import SpanAgreement, SpanTable, measure_agreement
from nermodels.quality.comparisons import ASSISTANCE, NO_ROUND, Assistance, Comparisons
from nermodels.quality.items import Item
from nermodels.quality.pair_report import pair_to_html

ASSISTANCE_NAMES: dict[Assistance, Message] = {
    "unassisted": Message("Neither saw suggestions", "两人都未看建议"),
    "mixed": Message("They had different help", "两人看到的建议不同"),
    "assisted": Message("Both saw the same suggestions", "两人看到相同的建议"),
}


def project_agreement(
    project: Project, *, assistance: Assistance | None = None, round: int | None = None
) -> dict[str, Any]:
    """The report on one kind of assistance and one round, with totals for each of the others."""
    every = stored_comparisons(project)
    chosen = every.select(round=round, assistance=assistance)
    texts = Sentence.objects.values_list("text", flat=True)
    report = measure_agreement(
        chosen, text_of=lambda pk: texts.filter(pk=pk).first() or "", person=int, label=int
    )

    def total(part: Comparisons) -> SpanAgreement:
        # Each part is resampled alone, so that later work cannot move a past round's interval.
        return report.overall if part is chosen else SpanTable(part).overall()

    rounds = [n for n in np.unique(every.pairs["round"]).tolist() if n != NO_ROUND]
    by_round = {str(n): total(every.select(round=n, assistance=assistance)) for n in rounds}
    by_assistance = {name: total(every.select(round=round, assistance=name)) for name in ASSISTANCE}
    return {
        **vars(report),
        "by_round": {name: each for name, each in by_round.items() if each.sentences},
        "by_assistance": {name: each for name, each in by_assistance.items() if each.sentences},
    }


def counted_sentences(
    project: Project,
    *,
    assistance: Assistance | None = None,
    round: int | None = None,
    people: Sequence[int] = (),
    labels: Sequence[int] = (),
    kind: str | None = None,
    term: str | None = None,
) -> list[int]:
    """The ids of the sentences that a figure counted, those with a difference first."""
    chosen = stored_comparisons(project).select(assistance=assistance, round=round, people=people)
    return chosen.sentences(labels=labels, kind=kind, term=term)


def describe_as_counted(
    project: Project, ids: Sequence[int], *, round: int | None = None, checks: bool = False
) -> list[Case]:
    """Describe sentences with the answers that a figure counted, in place of the current ones."""
    answers, reader = independent_answers(project, ids, checks=checks), RoundReader(project)
    cases = describe_cases(project, ids)
    for case in cases:
        readings = (reader.read(revisions, round) for revisions in answers[case.sentence.pk])
        counted = {reading.person: reading for reading in readings if reading}
        case.answers = [
            replace(answer, markup=then.markup, assisted=bool(then.suggested), is_check=checks)
            for answer in case.answers
            if (then := counted.get(answer.author.pk))
        ]
        case.against_accepted = checks
    return cases


def pair_report(
    project: Project,
    ids: Sequence[int],
    people: Sequence[Author],
    *,
    language: str,
    assistance: Assistance | None = None,
    round: int | None = None,
) -> Iterator[str]:
    """Two people's HTML report. `ids` are their `counted_sentences` for the same choices."""
    first, second = people
    names = {first.pk: first.name, second.pk: second.name + " (2)" * (first.name == second.name)}
    reader, items = RoundReader(project), []
    for batch in batched(sorted(ids)):
        answers = independent_answers(project, batch)
        rows = Sentence.objects.filter(pk__in=batch).order_by("pk")
        for pk, text in rows.values_list("pk", "text"):
            theirs = (reader.read(each, round) for each in answers[pk] if each[0].author in names)
            readings = [reading for reading in theirs if reading]
            unknown = frozenset().union(*(reading.unknown_labels for reading in readings))
            items.append(Item(text, {names[r.person]: r.markup for r in readings}, pk, {}, unknown))
    scope = [
        Message("Only answers made before any feedback count.", "只计入得到任何反馈之前的标注。"),
        *([Message(f"Round {round}.", f"第 {round} 轮。")] if round else []),
        *([ASSISTANCE_NAMES[assistance]] if assistance else []),
    ]
    return pair_to_html(
        items,
        *names.values(),
        language=language,
        label_names={
            pk: Message(label.name_en, label.name_zh).in_language(language)
            for pk, label in reader.labels.by_id.items()
        },
        scope=" ".join(part.in_language(language) for part in scope),
    )
