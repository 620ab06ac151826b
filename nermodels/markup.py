"""`Markup`: all that is marked on one text, as one value."""

from collections.abc import Callable, Collection, Container, Iterable, Mapping, Sequence
from enum import StrEnum
from itertools import pairwise

from msgspec import Struct
from msgspec.structs import force_setattr, replace

from nermodels.facts import Facts
from nermodels.messages import UserError
from nermodels.spans import Span, flatten


class Layer(StrEnum):
    """What markup may have besides flat spans."""

    #: Spans that nest or overlap, or share an extent.
    NESTING = "nesting"
    ATTRIBUTES = "attributes"
    CODES = "codes"
    RELATIONS = "relations"
    CATEGORIES = "categories"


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

        def mapped(labels: Iterable[L]) -> frozenset[M]:
            return frozenset(mapping[label] for label in labels if label in mapping)

        spans = {
            position: Span(s.start, s.end, mapping[s.label], mapped(s.attributes), s.codes)
            for position, s in enumerate(self.spans)
            if s.label in mapping
        }
        relations = (
            Relation(r.head, r.tail, mapping[r.label]) for r in self.relations if r.label in mapping
        )
        return _rebuilt(spans, relations, mapped(self.categories))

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
        relations = [
            Relation(positions[head], positions[tail], label)
            for head, tail, label in self.facts().relations
            if head in positions and tail in positions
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

    def facts(self) -> Facts[L]:
        bare = [span.bare() for span in self.spans]
        return Facts(
            frozenset(bare),
            frozenset((s.bare(), value) for s in self.spans for value in s.attributes),
            frozenset((s.bare(), code) for s in self.spans for code in s.codes),
            frozenset((bare[r.head], bare[r.tail], r.label) for r in self.relations),
            self.categories,
        )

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
        if unwanted := ", ".join(sorted(used.difference(layers))):
            raise UserError(f"These layers are not in use: {unwanted}.", f"未启用：{unwanted}。")
        if labels is not None and any(label not in labels for label in self.labels()):
            raise UserError(
                "An attribute, relation or category is not this project's.",
                "有属性、关系或类别不属于本项目。",
            )


def _span_error[L: (str, int)](span: Span[L], en: str, zh: str) -> UserError:
    where = f"{span.start}–{span.end}"
    return UserError(f"Span {where} {en}.", f"片段 {where} {zh}。")


def _rebuilt[L: (str, int)](
    spans: Mapping[int, Span[L]], relations: Iterable[Relation[L]], categories: frozenset[L]
) -> Markup[L]:
    """Markup from changed spans, by their old positions. Spans that now match become one."""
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
        if r.head in spans and r.tail in spans
    ]
    return Markup(list(merged.values()), kept or (), categories)
