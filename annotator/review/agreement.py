"""A project's agreement, from its stored comparisons."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from annotator.bulk import batched
from annotator.corpus.models import Sentence
from annotator.labelling.models import Annotation, Author
from annotator.projects.models import Project
from annotator.review.cases import Case, describe_cases
from annotator.review.comparisons import stored_comparisons
from annotator.review.differences import Side
from annotator.review.independent_answers import (
    Revisions,
    RoundReader,
    independent_answers,
    independent_passes,
)
from nermodels.facts import FactKind
from nermodels.layers import LabelKind, attribute_of
from nermodels.messages import Message
from nermodels.quality.agreement import measure_agreement
from nermodels.quality.comparisons import ASSISTANCE, NO_ROUND, Assistance, Comparisons, Reading
from nermodels.quality.items import Item
from nermodels.quality.layer_agreement import FactAgreement
from nermodels.quality.pair_report import pair_to_html
from nermodels.quality.span_table import SpanAgreement, SpanTable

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
        chosen,
        text_of=lambda pk: texts.filter(pk=pk).first() or "",
        person=int,
        label=int,
        names=dict(project.all_labels.values_list("pk", "name")),
    )

    def total(part: Comparisons) -> SpanAgreement:
        # Each part is resampled alone, so that later work cannot move a past round's interval.
        return report.overall if part is chosen else SpanTable(part).overall()

    rounds = [n for n in np.unique(every.pairs["round"]).tolist() if n != NO_ROUND]
    in_rounds = {str(n): every.select(round=n, assistance=assistance) for n in rounds}
    by_round = {name: total(part) for name, part in in_rounds.items()}
    by_assistance = {name: total(every.select(round=round, assistance=name)) for name in ASSISTANCE}
    return {
        **vars(report),
        "by_round": {name: each for name, each in by_round.items() if each.sentences},
        "by_assistance": {name: each for name, each in by_assistance.items() if each.sentences},
        "layers": [
            {**vars(each), "by_round": _by_round(each.layer, in_rounds)} for each in report.layers
        ],
    }


def _by_round(layer: FactKind, in_rounds: Mapping[str, Comparisons]) -> dict[str, FactAgreement]:
    totals = {name: SpanTable(part.of_layer(layer)).overall() for name, part in in_rounds.items()}
    return {
        name: FactAgreement(each.sentences, each.spans, each.exact)
        for name, each in totals.items()
        if each.sentences
    }


def counted_sentences(
    project: Project,
    *,
    assistance: Assistance | None = None,
    round: int | None = None,
    people: Sequence[int] = (),
    layer: str = FactKind.SPAN,
    labels: Sequence[int] = (),
    attribute: str | None = None,
    kind: str | None = None,
    term: str | None = None,
) -> list[int]:
    """The ids of the sentences that a figure counted, those with a difference first."""
    chosen = stored_comparisons(project).select(assistance=assistance, round=round, people=people)
    if attribute is not None:
        values = project.all_labels.filter(kind=LabelKind.ATTRIBUTE).values_list("pk", "name")
        own = [pk for pk, name in values if attribute_of(name) == attribute]
        either = np.maximum(chosen.spans["first"], chosen.spans["second"])
        chosen = chosen.with_rows(np.isin(either, own))
    return chosen.sentences(layer=FactKind(layer), labels=labels, kind=kind, term=term)


def describe_as_counted(
    project: Project,
    ids: Sequence[int],
    *,
    round: int | None = None,
    checks: bool = False,
    layer: str = FactKind.SPAN,
) -> list[Case]:
    """Describe sentences with the answers that a figure counted, in place of the current ones."""
    answers, reader = independent_answers(project, ids, checks=checks), RoundReader(project)
    passes = independent_passes(project, [] if layer == FactKind.SPAN else ids)

    def read(people: Sequence[Revisions]) -> dict[int, Reading]:
        readings = (reader.read(revisions, round) for revisions in people)
        return {reading.person: reading for reading in readings if reading}

    def has_layer(readings: Mapping[int, Reading]) -> bool:
        facts = (fact for reading in readings.values() for fact in reading.markup.facts())
        return len(readings) > 1 and any(fact.kind == layer for fact in facts)

    cases = describe_cases(project, ids)
    for case in cases:
        in_pass = next(filter(has_layer, map(read, passes[case.sentence.pk])), None)
        counted = in_pass or read(answers[case.sentence.pk])
        case.answers = [
            replace(
                answer,
                side=Side(then.markup, then.unknown_labels),
                assisted=bool(then.suggested),
                is_check=checks,
                has_say=True,
            )
            for answer in case.answers
            if (then := counted.get(answer.author.pk))
        ]
        case.against_accepted = checks
        if in_pass:  # the readings hold only what the pass added, and so would differ from it
            case.decided = []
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
    if Annotation.objects.filter(author__in=people, in_pass__isnull=False).exists():
        scope.append(
            Message(
                "Answers given in a pass are left out: the Agreement page counts them, by layer.",
                "不含补标中的标注：它们按标注层计入“一致性”页面。",
            )
        )
    return pair_to_html(
        items,
        *names.values(),
        language=language,
        names=reader.names,
        label_names={
            pk: Message(label.name_en, label.name_zh).in_language(language)
            for pk, label in reader.labels.by_id.items()
        },
        scope=" ".join(part.in_language(language) for part in scope),
    )
