"""What a schema must allow, besides having the labels, for markup to fit it.

An import widens the schema by the allowances that its files need, and its undo narrows it again.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from annotator.projects.label_set import LabelSet
from annotator.projects.models import Label, Project
from annotator.projects.scopes import SCOPE_FIELDS, record_scope
from nermodels.layers import LabelKind
from nermodels.markup import Markup

#: Ids of labels: an attribute's value, or the switch of codes, and a span label that takes it; or
#: a relation and the span labels of its head and tail.
type Allowance = tuple[int, ...]
SEVERAL_CATEGORIES: Allowance = ()


def allowances_of(markup: Markup[int], codes_switch: int | None) -> Iterator[Allowance]:
    spans = markup.spans
    for span in spans:
        yield from ((value, span.label) for value in span.attributes)
        if span.codes and codes_switch:
            yield codes_switch, span.label
    yield from ((r.label, spans[r.head].label, spans[r.tail].label) for r in markup.relations)
    if len(markup.categories) > 1:
        yield SEVERAL_CATEGORIES


def codes_switch_of(labels: LabelSet) -> int | None:
    return next(iter(labels.ids_by_kind[LabelKind.CODES].values()), None)


def resolve_allowances(given: Iterable[Iterable[int]], labels: LabelSet) -> set[Allowance]:
    """Read them through merges and deletions. What one value of a choice needs, all get."""
    resolved = set()
    for ids in set(map(tuple, given)):
        if all(pk in labels.successors for pk in ids):
            resolved.add(now := tuple(labels.successors[pk] for pk in ids))
            if now and labels.by_id[now[0]].kind == LabelKind.ATTRIBUTE:
                resolved.update((rival, now[1]) for rival in labels.rivals(now[0]))
    return resolved


def is_allowed(allowance: Allowance, labels: LabelSet) -> bool:
    if allowance == SEVERAL_CATEGORIES:
        return labels.several_categories
    allowed = _span_labels(labels.by_id[allowance[0]], labels)
    return allowed is None or allowance[1:] in allowed


def change_scopes(
    labels: LabelSet, allowances: Iterable[Allowance], *, allow: bool, version: int
) -> list[Label]:
    """Give or withdraw resolved allowances from `version` on, in memory. Return the changed labels.

    A label that applies to all stays so, and none is left applying to nothing.
    """
    by_label = defaultdict(set)
    for pk, *ends in filter(None, allowances):
        by_label[pk].add(tuple(ends))
    changed = []
    for label in (labels.by_id[pk] for pk in by_label):
        is_relation = label.kind == LabelKind.RELATION
        if (stored := label.pairs if is_relation else label.applies_to) is None:
            continue
        present = {tuple(each) if is_relation else (each,) for each in stored}
        if not (scope := present | by_label[label.pk] if allow else present - by_label[label.pk]):
            continue
        if label.since_version < version:
            record_scope(label, label, version)
        if is_relation:
            label.pairs = sorted(map(list, scope))
        else:
            label.applies_to = sorted(pk for (pk,) in scope)
        changed.append(label)
    return changed


def save_scopes(labels: Iterable[Label]) -> None:
    Label.objects.bulk_update(labels, [*SCOPE_FIELDS, "earlier_scopes"])


def allow_several_categories(project: Project, *, allow: bool) -> None:
    project.several_categories = allow
    project.save(update_fields=["several_categories"])


def _span_labels(label: Label, labels: LabelSet) -> Iterable[tuple[int, ...]] | None:
    if label.kind == LabelKind.RELATION:
        return labels.pairs(label)
    takers = labels.applies_to(label)
    return None if takers is None else [(pk,) for pk in takers]
