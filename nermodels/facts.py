"""Markup as a set of facts for each layer, which is what scores and agreement compare."""

from collections.abc import Set

from msgspec import Struct

from nermodels.spans import Span


class Facts[L: (str, int) = str](Struct, frozen=True):
    """Each fact names its spans by extent and label, so it means the same in anyone's markup."""

    spans: frozenset[Span[L]]
    attributes: frozenset[tuple[Span[L], L]]
    codes: frozenset[tuple[Span[L], str]]
    #: Head, tail and label.
    relations: frozenset[tuple[Span[L], Span[L], L]]
    categories: frozenset[L]

    def on(self, matched: Set[Span[L]]) -> Facts[L]:
        """Keep attributes, codes and relations only on spans that both sides have.

        One wrong boundary is then one difference, whatever else was said of that span.
        """
        return Facts(
            self.spans,
            frozenset((span, value) for span, value in self.attributes if span in matched),
            frozenset((span, code) for span, code in self.codes if span in matched),
            frozenset(
                (head, tail, label)
                for head, tail, label in self.relations
                if head in matched and tail in matched
            ),
            self.categories,
        )
