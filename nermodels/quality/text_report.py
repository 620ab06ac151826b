"""The agreement report as plain text."""

from collections.abc import Iterable, Iterator, Sequence

from nermodels.metrics.text import LAYER_HEADINGS, NOT_DEFINED, percent, percent_range, table
from nermodels.quality.agreement import Agreement
from nermodels.quality.layer_agreement import FactAgreement, LayerAgreement
from nermodels.quality.resampling import Estimate
from nermodels.quality.span_table import ConfusedLabels, SpanAgreement

MAX_MATRIX = 12


def agreement_to_text(agreement: Agreement) -> str:
    if not agreement.couples:
        return "Agreement is not defined: no two annotators labelled the same sentence."
    chance = agreement.by_character
    coefficients = [
        ("Cohen's kappa", chance.cohen),
        ("Fleiss' kappa", chance.fleiss),
        ("Krippendorff's alpha", chance.krippendorff),
    ]
    overall = agreement.overall
    interval = overall.exact.interval and f" (95% interval {percent_range(overall.exact.interval)})"
    parts = [
        f"Agreement: exact F1 {percent(overall.exact.value)}{interval or ''}. "
        f"Shared sentences: {overall.sentences:,}.",
        "Pairwise F1. Exact: same offsets and label. Boundary: same offsets, any label.",
        _matrix(agreement) if len(agreement.by_person) <= MAX_MATRIX else "",
        _span_table("pair", ((f"{c.first} / {c.second}", c.agreement) for c in agreement.couples)),
        _span_table("label", [*agreement.by_label.items(), ("all", agreement.overall)]),
        _span_table("against the others", agreement.by_person.items()),
        f"Agreement beyond chance on {chance.characters:,} characters: 1 is perfect, 0 is chance.",
        table([name, *_coefficient(estimate)] for name, estimate in coefficients),
        table([("places compared", ""), *agreement.differences.items()]),
        _confusion_table(agreement.confused_labels),
    ]
    if terms := agreement.disputed_terms:
        parts.append(
            table([("disputed term", "sentences"), *((t.term, t.sentences) for t in terms)])
        )
    for layer in agreement.layers:
        parts += _layer_parts(layer)
    return "\n\n".join(filter(None, parts))


def _layer_parts(layer: LayerAgreement) -> Iterator[str]:
    yield LAYER_HEADINGS[layer.layer]
    choices = [each for each in layer.by_attribute if each.kappa]
    totals = [(f"{each.name} (all values)", each.agreement) for each in choices]
    yield _fact_table("label", [*layer.by_label.items(), *totals, ("all", layer.overall)])
    if len(layer.by_person) > 2:
        yield _fact_table("against the others", layer.by_person.items())
    kappas = [*((each.name, each.kappa) for each in choices), ("categories", layer.kappa)]
    yield table([f"Cohen's kappa, {name}", *_coefficient(k)] for name, k in kappas if k)
    yield _confusion_table(layer.confused_labels)


def _fact_table(title: str, groups: Iterable[tuple[str, FactAgreement]]) -> str:
    rows = (
        [name, percent(a.f1.value), percent_range(a.f1.interval), a.sentences, a.facts]
        for name, a in groups
    )
    return table([[title, "F1", "95%", "sentences", "marked"], *rows])


def _confusion_table(confused: Sequence[ConfusedLabels]) -> str:
    rows = [(f"{c.first} / {c.second}", c.count) for c in confused[:10]]
    return table([("confused labels", "times"), *rows]) if rows else ""


def _matrix(agreement: Agreement) -> str:
    people = list(agreement.by_person)
    cells = {
        (c.first, c.second): f"{percent(a.exact.value)}/{percent(a.boundary.value)}"
        for c in agreement.couples
        if (a := c.agreement).spans
    }
    rows = [
        [first, *[""] * n, *(cells.get((first, other), NOT_DEFINED) for other in people[n + 1 :])]
        for n, first in enumerate(people[:-1])
    ]
    return table([["exact/boundary", *people[1:]], *rows])


def _span_table(title: str, groups: Iterable[tuple[str, SpanAgreement]]) -> str:
    rows = [[title, "exact", "95%", "boundary", "95%", "sentences", "spans"]]
    for name, a in groups:
        figures = (
            x for e in (a.exact, a.boundary) for x in (percent(e.value), percent_range(e.interval))
        )
        rows.append([name, *figures, str(a.sentences), str(a.spans)])
    return table(rows)


def _coefficient(estimate: Estimate) -> tuple[str, str]:
    value = NOT_DEFINED if estimate.value is None else f"{estimate.value:.3f}"
    return value, " to ".join(f"{end:.3f}" for end in estimate.interval or ())
