"""`Markup`: all that is marked on one text, as one value."""

from collections import defaultdict
from collections.abc import Callable, Collection, Container, Iterable, Mapping, Sequence
from itertools import pairwise

from msgspec import Struct
from msgspec.structs import force_setattr, replace

from nermodels.facts import Fact
from nermodels.layers import SWITCH_NAMES, LabelKind, Layer
from nermodels.messages import UserError
from nermodels.spans import Span, flatten


class Relation[L: (str, int) = str](
    Struct, frozen=True, order=True, array_like=True, forbid_unknown_fields=True
):
    #: Positions in the spans of its `Markup`.
    head: int
    tail: int
    label: L


class Markup[L: (str, int) = str](Struct, frozen=True, gc=False, forbid_unknown_fields=True):
    """Frozen and in canonical order, so `==` is agreement.

    Give the spans in any order, with relations that index them in that order. `Markup()` says that
    a text has nothing to mark; a text that nobody has labelled has None instead.
    """

    spans: Sequence[Span[L]] = ()
    relations: Sequence[Relation[L]] = ()
    categories: frozenset[L] = frozenset()

    def __post_init__(self) -> None:
        if self.relations != ():
            force_setattr(self, "relations", self._relations_in_order() if self.relations else ())
        force_setattr(self, "spans", tuple(sorted(self.spans)))

    def _relations_in_order(self) -> tuple[Relation[L], ...]:
        order = sorted(range(len(self.spans)), key=self.spans.__getitem__)
        rank = {given: position for position, given in enumerate(order)}
        if any(each.head not in rank or each.tail not in rank for each in self.relations):
            raise UserError("A relation names a span that is missing.", "关系指向了不存在的片段。")
        return tuple(
            sorted({Relation(rank[r.head], rank[r.tail], r.label) for r in self.relations})
        )

    def labels(self) -> set[L]:
        """Those that it uses, in every layer."""
        used = set(self.categories)
        for span in self.spans:
            used.add(span.label)
            if span.attributes:
                used |= span.attributes
        for relation in self.relations:
            used.add(relation.label)
        return used

    def labels_by_kind(self: Markup[str]) -> set[tuple[LabelKind, str]]:
        """The labels that a project needs to hold it, with the switches of its layers."""
        used = {(LabelKind.SPAN, span.label) for span in self.spans}
        if layers := self.layers():
            used.update((LabelKind.ATTRIBUTE, a) for span in self.spans for a in span.attributes)
            used.update((LabelKind.RELATION, relation.label) for relation in self.relations)
            used.update((LabelKind.CATEGORY, category) for category in self.categories)
            used.update(each for each in SWITCH_NAMES.items() if Layer(each[0]) in layers)
        return used

    def layers(self) -> set[Layer]:
        """Those that it uses. Flat spans use none."""
        used, reached = set(), 0
        for span in self.spans:
            if span.start < reached:
                used.add(Layer.NESTING)
            if span.attributes:
                used.add(Layer.ATTRIBUTES)
            if span.codes:
                used.add(Layer.CODES)
            reached = span.end
        if self.relations:
            used.add(Layer.RELATIONS)
        if self.categories:
            used.add(Layer.CATEGORIES)
        return used

    def map_labels[M: (str, int)](self, mapping: Mapping[L, M]) -> Markup[M]:
        """Replace each label. Whatever has a label that `mapping` lacks is left out."""
        if not self.layers():  # nearly every row of an import or export takes this short cut
            return Markup(
                [Span(s.start, s.end, mapping[s.label]) for s in self.spans if s.label in mapping]
            )
        return self.map_kinds(dict.fromkeys(LabelKind, mapping))

    def map_kinds[M: (str, int)](self, mappings: Mapping[LabelKind, Mapping[L, M]]) -> Markup[M]:
        """Like `map_labels`, with a mapping for each kind of label."""
        of_spans, of_relations = mappings[LabelKind.SPAN], mappings[LabelKind.RELATION]
        of_values = mappings[LabelKind.ATTRIBUTE]

        def mapped(labels: Iterable[L], mapping: Mapping[L, M]) -> frozenset[M]:
            return frozenset(mapping[label] for label in labels if label in mapping)

        spans = {
            position: Span(
                s.start, s.end, of_spans[s.label], mapped(s.attributes, of_values), s.codes
            )
            for position, s in enumerate(self.spans)
            if s.label in of_spans
        }
        relations = (
            Relation(r.head, r.tail, of_relations[r.label])
            for r in self.relations
            if r.label in of_relations
        )
        return _rebuilt(spans, relations, mapped(self.categories, mappings[LabelKind.CATEGORY]))

    def without(self, labels: Collection[L]) -> Markup[L]:
        """Leave out whatever has one of these labels."""
        if not labels:
            return self
        return self.map_labels({label: label for label in self.labels() if label not in labels})

    def moved(self, place: Callable[[int, int], tuple[int, int] | None]) -> Markup[L]:
        """Give each span the extent that `place` gives for its own, or drop it for None."""
        spans = {
            position: replace(span, start=extent[0], end=extent[1])
            for position, span in enumerate(self.spans)
            if (extent := place(span.start, span.end))
        }
        return _rebuilt(spans, self.relations, self.categories)

    def with_spans(self, spans: Iterable[Span[L]]) -> Markup[L]:
        """Put other spans in place of its own. A relation stays if both of its spans do."""
        given = list(spans)
        if not self.relations:
            return Markup(given, (), self.categories)
        positions = {span.bare(): position for position, span in enumerate(given)}
        now = [positions.get(span.bare()) for span in self.spans]
        relations = [
            Relation(head, tail, r.label)
            for r in self.relations
            if (head := now[r.head]) is not None and (tail := now[r.tail]) is not None
        ]
        return Markup(given, relations, self.categories)

    def flat(self, *, keep: Container[Layer] = ()) -> Markup[L]:
        """Leave out every layer but those to `keep`. Of overlapping spans, the longer stays."""
        spans = (
            replace(
                span,
                attributes=span.attributes if Layer.ATTRIBUTES in keep else frozenset(),
                codes=span.codes if Layer.CODES in keep else frozenset(),
            )
            for span in (self.spans if Layer.NESTING in keep else flatten(self.spans))
        )
        relations = self.relations if Layer.RELATIONS in keep else ()
        categories = self.categories if Layer.CATEGORIES in keep else frozenset()
        return Markup(self.spans, relations, categories).with_spans(spans)

    def bare_spans(self) -> frozenset[Span[L]]:
        return frozenset(span.bare() for span in self.spans)

    def facts(self) -> frozenset[Fact[L]]:
        bare = [span.bare() for span in self.spans]
        facts: list[Fact[L]] = [Fact(span) for span in bare]
        for span, key in zip(self.spans, bare, strict=True):
            if span is not key:
                facts += (Fact(key, value) for value in span.attributes)
                facts += (Fact(key, code=code) for code in span.codes)
        facts += (Fact(bare[r.head], r.label, bare[r.tail]) for r in self.relations)
        facts += (Fact(label=category) for category in self.categories)
        return frozenset(facts)

    def validate(
        self, text: str, *, labels: Container[L] | None = None, layers: Collection[Layer] = ()
    ) -> None:
        """Raise a `UserError` unless it fits the text, and has only these labels and layers."""
        for span in self.spans:
            if not 0 <= span.start < span.end <= len(text):
                raise _span_error(
                    span,
                    f"is empty or outside its text of {len(text)} characters",
                    f"为空，或超出了文本范围（共 {len(text)} 个字符）",
                )
            if labels is not None and span.label not in labels:
                raise _span_error(
                    span, "has a label that is not this project's", "的标签不属于本项目"
                )
        if not (used := self.layers()):
            return
        for earlier, later in pairwise(self.spans):
            may_overlap = Layer.NESTING in layers and earlier.bare() != later.bare()
            if later.start < earlier.end and not may_overlap:
                raise _span_error(later, "overlaps another", "与其他片段重叠")
        if any(relation.head == relation.tail for relation in self.relations):
            raise UserError("A relation joins a span to itself.", "关系的两端是同一个片段。")
        if unwanted := ", ".join(sorted(used.difference(layers))):
            raise UserError(f"These layers are not in use: {unwanted}.", f"未启用：{unwanted}。")
        if labels is not None and any(label not in labels for label in self.labels()):
            raise UserError(
                "An attribute, relation or category is not this project's.",
                "有属性、关系或类别不属于本项目。",
            )


def facts_to_markup[L: (str, int)](facts: Iterable[Fact[L]]) -> Markup[L]:
    """The inverse of `Markup.facts`. A fact that rests on a missing span is left out."""
    positions: dict[Span[L], int] = {}
    values: defaultdict[Span[L], set[L]] = defaultdict(set)
    codes: defaultdict[Span[L], set[str]] = defaultdict(set)
    links, categories = [], set()
    for fact in facts:
        span, label = fact.span, fact.label
        if span is None:
            categories |= fact.labels()
        elif fact.code is not None:
            codes[span].add(fact.code)
        elif label is None:
            positions.setdefault(span, len(positions))
        elif fact.tail is None:
            values[span].add(label)
        else:
            links.append((span, fact.tail, label))
    spans = [
        replace(span, attributes=frozenset(values[span]), codes=frozenset(codes[span]))
        if span in values or span in codes
        else span
        for span in positions
    ]
    relations = [
        Relation(positions[head], positions[tail], label)
        for head, tail, label in links
        if head in positions and tail in positions
    ]
    return Markup(spans, relations, frozenset(categories))


def _span_error[L: (str, int)](span: Span[L], en: str, zh: str) -> UserError:
    where = f"{span.start}–{span.end}"
    return UserError(f"Span {where} {en}.", f"片段 {where} {zh}。")


def _rebuilt[L: (str, int)](
    spans: Mapping[int, Span[L]], relations: Iterable[Relation[L]], categories: frozenset[L]
) -> Markup[L]:
    """Markup from changed spans, by their old positions. Spans that now match become one,
    and a relation between them goes, since none may join a span to itself."""
    merged: dict[Span[L], Span[L]] = {}
    for span in spans.values():
        if (twin := merged.setdefault(span.bare(), span)) is not span:
            both = {
                "attributes": twin.attributes | span.attributes,
                "codes": twin.codes | span.codes,
            }
            merged[span.bare()] = replace(span, **both)
    position = {span: index for index, span in enumerate(merged)}
    kept = [
        Relation(position[spans[r.head].bare()], position[spans[r.tail].bare()], r.label)
        for r in relations
        if r.head in spans and r.tail in spans and spans[r.head].bare() != spans[r.tail].bare()
    ]
    return Markup(list(merged.values()), kept or (), categories)
