"""A release's data card: what someone who is handed the corpus needs to know of it."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

from django.utils import timezone

from annotator.corpus.reading import scan
from annotator.exchange.exporting.selection import SelectedCorpus
from annotator.exchange.layer_marks import layer_marks
from annotator.labelling.models import Annotation
from annotator.projects.models import Label
from annotator.terminology.codes import terminology_of
from nermodels.facts import FactKind
from nermodels.formats import Report
from nermodels.formats.flattening import flatten_records
from nermodels.layers import LAYER_OF_KIND, LabelKind, Layer
from nermodels.markup import Markup
from nermodels.records import Record

#: Format 1 has no intervals, and its agreement includes answers that were revised after feedback.
#: Format 2 has no layers.
CARD_FORMAT = 3
_KIND_OF_FACT = {
    FactKind.ATTRIBUTE: LabelKind.ATTRIBUTE,
    FactKind.CODE: LabelKind.CODES,
    FactKind.RELATION: LabelKind.RELATION,
    FactKind.CATEGORY: LabelKind.CATEGORY,
}


def make_card(
    name: str, selected: SelectedCorpus, parts: Mapping[str, Sequence[Record]]
) -> dict[str, Any]:
    """The card's figures, as JSON. This only reads, so it can run inside a release's snapshot."""
    project = selected.project
    chosen, writer = {record.id: record for p in parts.values() for record in p}, selected.writer
    # The card counts what the files hold. Its notes say what their format left out.
    written = flatten_records(chosen.values(), writer.holds, Report(), may_cross=writer.may_cross)
    records = {record.id: record for record in written}
    by_label = Counter(span.label for record in records.values() for span in record.spans or ())
    sentences: Counter[str] = Counter()
    spans: Counter[str] = Counter()
    for pk, source in scan(selected.sentences(), "document__source", size=20_000):
        if pk in records:
            sentences[source] += 1
            spans[source] += len(records[pk].spans or ())
    counts = selected.counts()
    return {
        "format": CARD_FORMAT,
        "name": name,
        "project": project.name,
        "created_at": timezone.now().isoformat(timespec="seconds"),
        "selection": asdict(selected.selection),
        "sentences": len(records),
        "spans": by_label.total(),
        "unresolved": counts["unresolved"],
        "unlabelled": counts["unlabelled"],
        "before_a_label": sum(bool(record.unknown_labels) for record in records.values()),
        "parts": {part: len(members) for part, members in parts.items()},
        "labels": [
            {**_described(label), "spans": by_label[label.name]}
            for label in selected.labels.active
            if label.pk in selected.written
        ],
        **_layers(selected, [record.markup for record in records.values() if record.markup]),
        "sources": [
            {"name": source, "sentences": count, "spans": spans[source]}
            for source, count in sentences.most_common()
        ],
        "assistance": _assistance(selected, set(records)),
        **_agreement(selected),
        "guidelines": project.guidelines,
        "guidelines_version": project.guidelines_version,
    }


def _described(label: Label) -> dict[str, Any]:
    fields = "name", "name_en", "name_zh", "definition", "examples"
    return {field: getattr(label, field) for field in fields}


def _layers(selected: SelectedCorpus, markups: Sequence[Markup]) -> dict[str, Any]:
    """The counts and the schema of the layers that the files hold."""
    layers = selected.labels.layers & selected.writer.holds
    marks: Counter[tuple[LabelKind, str]] = Counter()
    by_layer: Counter[Layer] = Counter()
    sentences: Counter[Layer] = Counter()
    for markup in markups if layers else ():
        sentences.update(markup.layers())
        for kind, names in layer_marks(markup).items():
            marks.update((kind, name) for name in names)
            by_layer[LAYER_OF_KIND[kind]] += len(names)
    terminology = terminology_of(selected.project) if Layer.CODES in layers else None
    return {
        "layers": [
            {"layer": layer.value, "marks": by_layer[layer], "sentences": sentences[layer]}
            for layer in Layer
            if layer in layers
        ],
        "layer_labels": [
            {
                **_described(label),
                "kind": label.kind,
                "marks": marks[rules.kind, rules.name],
                "applies_to": None if rules.applies_to is None else sorted(rules.applies_to),
                "pairs": None if rules.pairs is None else sorted(map(list, rules.pairs)),
                "is_default": label.is_default,
            }
            for label, rules in zip(selected.written.values(), selected.schema(), strict=True)
            if label.kind != LabelKind.SPAN
        ],
        "several_categories": Layer.CATEGORIES in layers and selected.project.several_categories,
        "terminology": terminology and {"name": terminology.name, "codes": terminology.code_count},
    }


def _assistance(selected: SelectedCorpus, ids: set[Any]) -> dict[str, int]:
    """A sentence counts as assisted if anyone who labelled it was shown a suggestion."""
    rows = Annotation.objects.of(selected.project).filter(is_check=False)
    assisted, in_editor = set(), set()
    for _, sentence, suggested, save_id in scan(
        rows, "sentence", "suggested", "save_id", size=20_000
    ):
        if suggested:
            assisted.add(sentence)
        if suggested is not None or save_id is not None:
            in_editor.add(sentence)
    return {
        "assisted": len(ids & assisted),
        "unassisted": len(ids & in_editor - assisted),
        "imported": len(ids - in_editor),
    }


def _agreement(selected: SelectedCorpus) -> dict[str, Any]:
    # These load NumPy, which only a release needs here.
    from annotator.review.comparisons import current_comparisons
    from nermodels.quality.agreement import SpanTable
    from nermodels.quality.comparisons import ASSISTANCE
    from nermodels.quality.layer_agreement import measure_layers

    latest = current_comparisons(selected.project).select()
    parts = {"all": latest}
    parts.update((name, latest.select(assistance=name)) for name in ASSISTANCE)
    totals = {name: SpanTable(part).overall() for name, part in parts.items()}
    of_spans = {
        name: {
            "sentences": each.sentences,
            "exact_f1": each.exact.value,
            "exact_interval": each.exact.interval,
            "boundary_f1": each.boundary.value,
            "boundary_interval": each.boundary.interval,
        }
        for name, each in totals.items()
        if each.sentences or name == "all"
    }
    written = {LabelKind(label.kind) for label in selected.written.values()}
    of_layers = [
        {
            "layer": LAYER_OF_KIND[_KIND_OF_FACT[each.layer]].value,
            "sentences": each.overall.sentences,
            "f1": each.overall.f1.value,
            "interval": each.overall.f1.interval,
            "kappa": each.kappa and each.kappa.value,
        }
        for each in measure_layers(latest, person=int, label=int, names=selected.labels.names)
        if _KIND_OF_FACT[each.layer] in written
    ]
    return {"agreement": of_spans, "layer_agreement": of_layers}
