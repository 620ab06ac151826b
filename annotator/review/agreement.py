"""A project's agreement, from its stored comparisons."""

from collections.abc import Iterator, Sequence
from typing import Any

from annotator.bulk import batched
from annotator.corpus.models import Sentence
from annotator.labelling.models import Author
from annotator.projects.labels import LabelSet
from annotator.projects.models import Project
from annotator.review.comparing import current_work
from annotator.review.models import Comparison
from nermodels.messages import Message
from nermodels.quality.agreement import SpanTable, measure_agreement
from nermodels.quality.comparisons import ASSISTANCE, Assistance, Comparisons
from nermodels.quality.items import Item
from nermodels.quality.pair_report import pair_to_html


def load_comparisons(project: Project) -> Comparisons:
    """As of the last `catch_up`."""
    rows: Any = Comparison.objects.filter(project=project)
    return Comparisons.join(rows.values_list("pairs", "spans", "characters"))


def project_agreement(
    project: Project, *, assistance: Assistance | None = None, round: int | None = None
) -> dict[str, Any]:
    """The report on one kind of assistance and one round, with totals for each of the others."""
    every = load_comparisons(project)
    in_round = every.select(round=round)
    chosen = in_round.select(assistance=assistance)
    texts = Sentence.objects.values_list("text", flat=True)
    report = measure_agreement(chosen, text_of=lambda pk: texts.filter(pk=pk).first() or "")
    by_round = report.by_round
    if round is not None:
        alike = every.select(assistance=assistance)
        by_round = {str(n): a for n, a in SpanTable(alike).by(alike.pairs["round"]).items()}
    by_assistance = SpanTable(in_round).by(in_round.pairs["assistance"])
    return {
        **vars(report),
        "by_round": by_round,
        "by_assistance": {ASSISTANCE[code]: each for code, each in by_assistance.items()},
    }


def sentences_behind(
    project: Project,
    *,
    assistance: Assistance | None = None,
    round: int | None = None,
    people: Sequence[int] = (),
    labels: Sequence[int] = (),
    kind: str | None = None,
    term: str | None = None,
) -> list[int]:
    chosen = load_comparisons(project).select(assistance=assistance, round=round, people=people)
    return chosen.sentences(labels=labels, kind=kind, term=term)


def pair_report(project: Project, first: Author, second: Author, language: str) -> Iterator[str]:
    labels = LabelSet(project)
    names = {first.pk: first.name, second.pk: second.name + " (2)" * (first.name == second.name)}
    shown = {a.name: Message(a.name_en, a.name_zh).in_language(language) for a in labels.active}
    items = []
    for ids in batched(sorted(sentences_behind(project, people=list(names)))):
        work = current_work(ids, labels)
        for pk, text in (
            Sentence.objects.filter(pk__in=ids).order_by("pk").values_list("pk", "text")
        ):
            readings = [each.reading for each in work[pk] if each.reading.person in names]
            unknown = frozenset().union(*(reading.unknown_labels for reading in readings))
            items.append(Item(text, {names[r.person]: r.spans for r in readings}, pk, {}, unknown))
    return pair_to_html(items, *names.values(), language=language, label_names=shown)
