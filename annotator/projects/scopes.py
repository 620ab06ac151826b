"""A label's scope: the span labels that an attribute or codes apply to, or that a relation joins.

Earlier scopes are kept. Work from before a widening lacks what its author could not yet mark.
"""

from collections.abc import Sequence
from copy import copy
from itertools import permutations
from typing import Any

from annotator.projects.label_set import LabelSet
from annotator.projects.models import EarlierScope, Label
from nermodels.facts import Fact
from nermodels.layers import LabelKind
from nermodels.markup import Markup
from nermodels.messages import Message, UserError

SCOPE_FIELDS = {"applies_to", "pairs"}
#: The kinds of label that may have each field, and the message for any other.
_FIELDS_OF_KINDS = {
    "applies_to": (
        (LabelKind.ATTRIBUTE, LabelKind.CODES),
        Message(
            "Only attributes and codes apply to span labels.", "只有属性和编码可指定适用的标签。"
        ),
    ),
    "pairs": (
        (LabelKind.RELATION,),
        Message("Only a relation joins pairs of labels.", "只有关系可指定标签对。"),
    ),
    "is_default": (
        (LabelKind.ATTRIBUTE,),
        Message("Only an attribute has a default.", "只有属性可设默认值。"),
    ),
}


def check_fields_fit_kind(label: Label) -> None:
    for field, (kinds, message) in _FIELDS_OF_KINDS.items():
        if getattr(label, field) and label.kind not in kinds:
            raise UserError(*message)


def scope_with_ids(fields: dict[str, Any], labels: Sequence[Label]) -> dict[str, Any]:
    """The scope among `fields`, checked and in order. It may give a span label's name or id."""
    spans = [label for label in labels if label.kind == LabelKind.SPAN]
    ids: dict[int | str, int] = {label.pk: label.pk for label in spans}
    ids |= {label.name: label.pk for label in spans if label.is_active}
    scope: dict[str, Any] = {}
    try:
        if fields.get("applies_to"):
            scope["applies_to"] = sorted({ids[each] for each in fields["applies_to"]})
        if fields.get("pairs"):
            pairs = {(ids[head], ids[tail]) for head, tail in fields["pairs"]}
            scope["pairs"] = sorted(map(list, pairs))
    except KeyError as error:
        raise UserError(
            f"This project has no span label {error.args[0]}.",
            f"本项目没有片段标签 {error.args[0]}。",
        ) from None
    return scope


def with_scope_of_today(label: Label, labels: LabelSet) -> Label:
    """A copy to show, whose scope is read through the merges and deletions of span labels."""
    shown = copy(label)
    shown.applies_to, shown.pairs = labels.applies_to(label), labels.pairs(label)
    return shown


def keep_retired(label: Label, was: Label, labels: LabelSet) -> None:
    """Put back into an edited scope the merged and deleted span labels that it had.

    The edit's author could not see them, and they must return if the merge or deletion is undone.
    """
    now = labels.successors
    if label.applies_to and was.applies_to:
        hidden = [pk for pk in was.applies_to if pk not in now or now[pk] in label.applies_to]
        label.applies_to = sorted({*label.applies_to, *hidden})
    if label.pairs and was.pairs:
        label.pairs = sorted(
            label.pairs
            + [
                [a, b]
                for a, b in was.pairs
                if [a, b] not in label.pairs
                if a not in now or b not in now or [now[a], now[b]] in label.pairs
            ]
        )


def record_scope(label: Label, was: Label, version: int) -> None:
    """Note that the label had the scope of `was` until `version`."""
    earlier = EarlierScope(version, was.applies_to, was.pairs)
    label.earlier_scopes = [*(label.earlier_scopes or ()), earlier]


def _scope(label: Label, labels: LabelSet, version: int | None = None) -> set[Any] | None:
    """A label's span labels or pairs, today or under a version, as they read today."""
    for earlier in label.earlier_scopes or ():
        if version is not None and version < earlier.until_version:
            label = Label(applies_to=earlier.applies_to, pairs=earlier.pairs)
            break
    scope = labels.applies_to(label) if label.pairs is None else labels.pairs(label)
    return None if scope is None else set(scope)


def came_by_widening(fact: Fact[int], labels: LabelSet, version: int) -> bool:
    """Whether an attribute, code or relation fits its spans today, and did not under `version`."""
    if not (fact.span and fact.rests_on):
        return False
    own = [labels.by_id[fact.label]] if fact.label else labels.of_kind[LabelKind.CODES]
    on = (fact.span.label, fact.tail.label) if fact.tail else fact.span.label
    return any(_newly_fits(label, [on], labels, version) for label in own)


def _newly_fits(label: Label, candidates: Sequence[Any], labels: LabelSet, version: int) -> bool:
    if not label.earlier_scopes or (then := _scope(label, labels, version)) is None:
        return False
    now = _scope(label, labels)
    return any(each not in then and (now is None or each in now) for each in candidates)


def widened_since(labels: LabelSet, version: int, markup: Markup[int] | None = None) -> set[int]:
    """The labels that fit more today than under `version`: in some markup, or in any."""
    spans = [span.label for span in markup.spans] if markup else [a.pk for a in labels.active] * 2
    return {
        label.pk
        for label in labels.by_id.values()
        if label.is_active and label.earlier_scopes
        if _newly_fits(
            label,
            list(permutations(spans, 2)) if label.kind == LabelKind.RELATION else spans,
            labels,
            version,
        )
    }


def describe_scope(label: Label, labels: LabelSet) -> Message:
    """For the audit log."""
    if (scope := _scope(label, labels)) is None:
        return Message("all labels", "所有标签")
    parts = [each if label.kind == LabelKind.RELATION else [each] for each in sorted(scope)]
    text = ", ".join("→".join(labels.names[pk] for pk in each) for each in parts)
    return Message(text, text)
