"""A change to markup, stored so that it can be applied again after earlier work is undone."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from msgspec import Struct
from msgspec.structs import replace

from annotator.projects.label_set import LabelSet
from nermodels.facts import Fact
from nermodels.layers import Layer
from nermodels.markup import Markup, facts_to_markup
from nermodels.spans import Extent, Span, overlap


class Edit(Struct, frozen=True, gc=False, array_like=True):
    """Gives an extent a label or, if `label` is None, removes the spans that have this extent.

    A span that gets another label keeps its attributes, codes and relations.
    """

    start: int
    end: int
    label: int | None


@dataclass(frozen=True, slots=True)  # msgspec tells two structs in a union apart only by a tag
class FactEdit:
    """Adds or removes an attribute, code, relation or category, or one of an extent's spans."""

    fact: Fact[int]
    adds: bool


AnyEdit = Edit | FactEdit


class Edited(Protocol):
    """An annotation or a decision."""

    labels_version: Any

    @property
    def edits(self) -> Sequence[AnyEdit] | None: ...


def edits_between(
    before: Markup[int], after: Markup[int], labels: LabelSet, version: int
) -> list[AnyEdit]:
    """The edits that make `after` of `before`, as both read under a version of the labels."""
    old, new = _by_extent(before.spans), _by_extent(after.spans)
    of_extents = []
    for at in sorted(old.keys() | new.keys()):
        was, now = ([span.label for span in each.get(at, ())] for each in (old, new))
        if was != now and len(was) <= 1 and len(now) <= 1:
            of_extents.append(Edit(*at, now[0] if now else None))
    if not (before.layers() or after.layers()):
        return [*of_extents]
    had = _edit_extents(before, of_extents, labels, version, displace=True).facts()
    wanted = after.facts()
    added = wanted - had
    # Changing a choice removes every other value, even one that stands only after an undo.
    rivals = {rival for fact in wanted ^ had for rival in labels.rival_facts(fact)}
    removed = sorted((had | rivals) - wanted, key=repr)
    return [
        *of_extents,
        *(FactEdit(fact, adds=False) for fact in removed),
        *(FactEdit(fact, adds=True) for fact in sorted(added, key=repr)),
    ]


def edits_overlap(first: Sequence[AnyEdit], second: Sequence[AnyEdit]) -> bool:
    """Whether two lists of edits touch the same words, or both touch the categories."""
    ours, theirs = set(map(place_of, first)), set(map(place_of, second))
    return any(overlap(a, b) if a and b else a is b for a in ours for b in theirs)


def place_of(edit: AnyEdit) -> Extent | None:
    """The words that an edit is about: a relation's head, and none for a category."""
    return edit if isinstance(edit, Edit) else edit.fact.span


def labels_added_by(edits: Iterable[AnyEdit]) -> set[int]:
    used = set()
    for edit in edits:
        if isinstance(edit, FactEdit):
            used |= edit.fact.labels() if edit.adds else set()
        elif edit.label is not None:
            used.add(edit.label)
    return used


def apply_edits(
    markup: Markup[int], event: Edited, labels: LabelSet, *, displace: bool
) -> Markup[int]:
    """Return the markup with an event's edits made.

    If spans could not nest at the time and an edit overlaps a span of another extent, `displace`
    removes that span. Without `displace`, the edit is left out.
    """
    edits, version = event.edits or (), event.labels_version
    of_extents = [edit for edit in edits if isinstance(edit, Edit)]
    markup = _edit_extents(markup, of_extents, labels, version, displace=displace)
    of_facts = [edit for edit in edits if isinstance(edit, FactEdit)]
    return _edit_facts(markup, of_facts, labels, version) if of_facts else markup


def _edit_extents(
    markup: Markup[int], edits: Sequence[Edit], labels: LabelSet, version: int, *, displace: bool
) -> Markup[int]:
    """Spans of deleted labels never block an edit, and are never displaced: a later decision may
    have been made while their label was only merged, and so have accepted them under the other."""
    live, nests = labels.successors, labels.was_on(Layer.NESTING, version)
    at_extent = _by_extent(markup.bare_spans())
    #: What each span that stays has become.
    now = {span: span for span in markup.bare_spans()}
    #: The spans that the edits give, with those that each replaces.
    drawn: dict[Span[int], list[Span[int]]] = {}
    for edit in edits:
        there = at_extent[edit.start, edit.end]
        seen = [span for span in there if labels.counted_as(span.label, version)]
        for span in seen or there:
            now.pop(span, None)
        if edit.label is not None:
            drawn[Span(edit.start, edit.end, edit.label)] = seen
    #: For each character, the span of a live label that has it, as a key of `now`.
    holders = {} if nests else {at: s for s in now if s.label in live for at in _positions(s)}
    for span, previous in drawn.items():
        if span.label in live and not nests:
            in_the_way = {holders[at] for at in _positions(span) if at in holders} & now.keys()
            if in_the_way and not any(each.label in live for each in previous):
                if not displace:
                    continue
                for old in in_the_way:
                    del now[old]
            holders |= dict.fromkeys(_positions(span), previous[0] if previous else span)
        now |= dict.fromkeys(previous or [span], span)
    moved = (
        replace(fact, span=fact.span and now[fact.span], tail=fact.tail and now[fact.tail])
        for fact in markup.facts()
        if all(span in now for span in (fact.span, fact.tail) if span)
    )
    return facts_to_markup([*moved, *map(Fact, now.values())])


def _edit_facts(
    markup: Markup[int], edits: Sequence[FactEdit], labels: LabelSet, version: int
) -> Markup[int]:
    """The edits name labels as their author saw them, and the markup as they were drawn."""

    def shown(label: int | None) -> int | None:
        return label and (labels.counted_as(label, version) or label)

    def namesakes(named: Span[int] | None, spans: Sequence[Span[int]]) -> list[Span[int]]:
        return [span for span in spans if named and shown(span.label) == shown(named.label)]

    at_extent = _by_extent(markup.bare_spans())
    for edit in edits:
        if (named := edit.fact.span) and not edit.fact.rests_on:
            spans = at_extent[named.start, named.end]
            same = namesakes(named, spans)
            spans[:] = [s for s in spans if s not in same] + (
                (same or [named]) if edit.adds else []
            )

    def meant(named: Span[int] | None) -> Span[int] | None:
        """The span that an edit names. Undoing earlier work may have given it another label."""
        spans = at_extent[named.start, named.end] if named else []
        return next(iter(namesakes(named, spans) or (spans if len(spans) == 1 else ())), named)

    def key(fact: Fact[int]) -> Fact[int]:
        return Fact(meant(fact.span), shown(fact.label), meant(fact.tail), fact.code)

    spans_now = {span for spans in at_extent.values() for span in spans}
    said: defaultdict[Fact[int], list[Fact[int]]] = defaultdict(list)
    for fact in markup.facts():
        if (fact.rests_on or fact.span is None) and spans_now.issuperset(fact.rests_on):
            said[key(fact)].append(fact)
    before = markup.bare_spans()
    for edit in edits:
        fact = edit.fact
        if fact.span and not fact.rests_on:
            continue
        if edit.adds:
            said[key(fact)] = said[key(fact)] or [replace(key(fact), label=fact.label)]
        elif all(span in spans_now or span not in before for span in fact.rests_on):
            said.pop(key(fact), None)
    return facts_to_markup([*map(Fact, spans_now), *(f for same in said.values() for f in same)])


def _positions(span: Span[int]) -> range:
    return range(span.start, span.end)


def _by_extent(spans: Iterable[Span[int]]) -> defaultdict[tuple[int, int], list[Span[int]]]:
    grouped = defaultdict(list)
    for span in sorted(spans):
        grouped[span.start, span.end].append(span)
    return grouped
