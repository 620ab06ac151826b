"""What the accepted sentences hold in each layer that is on."""

from collections import Counter, defaultdict
from collections.abc import Callable
from typing import Any

from annotator.corpus.models import Sentence
from annotator.projects.label_set import LabelSet
from annotator.projects.models import Project
from annotator.search.groups import LayeredSpan
from annotator.search.index import Counts
from annotator.search.span_filter import lacks_attribute, takers_of
from nermodels.layers import LAYER_OF_KIND, LabelKind, attribute_of

CODES_SHOWN = 10
#: How many accepted spans are in each group.
Spans = Counter[LayeredSpan]


def layer_figures(project: Project, counts: Counts, labels: LabelSet) -> dict[str, Any]:
    """Each layer that is on has an entry, named as the layer is."""
    spans, versions = _spans(counts, labels), accepted_by_version(counts)
    figures: dict[LabelKind, Callable[[], dict[str, Any]]] = {
        LabelKind.NESTING: lambda: {"nested": sum(n for s, n in spans.items() if s.is_nested)},
        LabelKind.ATTRIBUTE: lambda: {"attributes": _attributes(spans, labels)},
        LabelKind.CODES: lambda: _codes(project, spans, labels),
        LabelKind.RELATION: lambda: _relations(counts, labels),
        LabelKind.CATEGORY: lambda: _categories(counts, labels, versions.total()),
    }
    return {
        layer.value: figures[kind]() | {"unknown_in": _unknown_in(kind, versions, labels)}
        for kind, layer in LAYER_OF_KIND.items()
        if layer in labels.layers
    }


def accepted_by_version(counts: Counts) -> Counter[int]:
    """How many accepted sentences have each version of the label set."""
    versions: Counter[int] = Counter()
    for group, count in counts.sentences.items():
        if group.state == Sentence.State.ACCEPTED:
            versions[group.labels_version] += count
    return versions


def _unknown_in(kind: LabelKind, versions: Counter[int], labels: LabelSet) -> int:
    ids = labels.ids_by_kind[kind].values()
    return sum(n for v, n in versions.items() if not labels.unknown_ids(v).isdisjoint(ids))


def _spans(counts: Counts, labels: LabelSet) -> Spans:
    spans = Counter({s: n for s, n in counts.layered_spans.items() if s.label in labels.successors})
    for entity, count in counts.entities.items():
        if not entity.is_layered and entity.label in labels.successors:
            spans[LayeredSpan(entity.label)] += count
    return spans


def _totals(kind: LabelKind, used: Counter[int | None], labels: LabelSet) -> list[dict[str, int]]:
    return [{"label": label.pk, "count": used[label.pk]} for label in labels.of_kind[kind]]


def _attributes(spans: Spans, labels: LabelSet) -> list[dict[str, Any]]:
    # Without their codes and relations, the spans fall into a few groups.
    valued: Spans = Counter()
    for span, count in spans.items():
        valued[LayeredSpan(span.label, span.attributes)] += count
    used: Counter[int | None] = Counter()
    for span, count in valued.items():
        used.update(dict.fromkeys(map(labels.successors.get, span.attributes), count))
    attributes = defaultdict(list)
    for total in _totals(LabelKind.ATTRIBUTE, used, labels):
        attributes[attribute_of(labels.names[total["label"]])].append(total)
    rows = []
    for values in attributes.values():
        is_unset = lacks_attribute(values[0]["label"], labels)
        rows.append({"values": values, "unset": sum(n for s, n in valued.items() if is_unset(s))})
    return rows


def _codes(project: Project, spans: Spans, labels: LabelSet) -> dict[str, Any]:
    takers = takers_of(labels.of_kind[LabelKind.CODES][0].pk, labels)
    coded = uncoded = 0
    used: Counter[str] = Counter()
    for span, count in spans.items():
        coded += count * bool(span.codes)
        uncoded += count * (not span.codes and labels.successors[span.label] in takers)
        for code in span.codes:
            used[code] += count
    commonest = sorted(used, key=lambda code: (-used[code], code))[:CODES_SHOWN]
    return {
        "coded": coded,
        "uncoded": uncoded,
        "distinct": len(used),
        "commonest": [{"code": code, "count": used[code]} for code in commonest],
    }


def _relations(counts: Counts, labels: LabelSet) -> dict[str, Any]:
    used: Counter[int | None] = Counter()
    for group, count in counts.relations.items():
        if all(pk in labels.successors for pk in group):
            used[labels.successors[group.label]] += count
    return {"labels": _totals(LabelKind.RELATION, used, labels)}


def _categories(counts: Counts, labels: LabelSet, accepted: int) -> dict[str, Any]:
    used: Counter[int | None] = Counter()
    categorised = 0
    for group, count in counts.categories.items():
        categories = set(map(labels.successors.get, group.categories)) - {None}
        used.update(dict.fromkeys(categories, count))
        categorised += count * bool(categories)
    return {"labels": _totals(LabelKind.CATEGORY, used, labels), "unset": accepted - categorised}
