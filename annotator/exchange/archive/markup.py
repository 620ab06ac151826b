"""Checking an archive's markup and edits, and giving them this installation's ids of labels."""

from collections.abc import Iterable, Mapping, Sequence

from annotator.corpus.codec import StoredMarkup, stored_to_markup
from annotator.exchange.archive import schema
from annotator.labelling.edits import AnyEdit, Edit, FactEdit
from nermodels.facts import Fact, FactKind
from nermodels.layers import LAYER_OF_KIND, LabelKind
from nermodels.markup import Markup, Relation
from nermodels.messages import UserError
from nermodels.spans import CODE_CHARACTERS, Span


class MarkupConverter:
    """Each method raises a `UserError` for what cannot be stored.

    Work is not checked against what labels apply to, since that may have been narrowed since.
    """

    def __init__(self, labels: Sequence[schema.Label], new_ids: Mapping[int, int]) -> None:
        """`new_ids` must itself refuse an unknown id."""
        self._new_ids = new_ids
        self._kinds = {label.id: label.kind for label in labels}
        #: Those that are on, or ever were.
        self._layers = {LAYER_OF_KIND[k] for k in self._kinds.values() if k in LAYER_OF_KIND}

    def markup(self, stored: StoredMarkup, text: str) -> Markup[int]:
        markup = stored_to_markup(stored)
        # `map_labels` leaves out an unknown label and joins duplicate spans, so check both first.
        return markup.map_labels(self.check(markup, text))

    def edits(self, edits: Sequence[schema.Edit | FactEdit], text: str) -> list[AnyEdit]:
        of_extents = (edit for edit in edits if isinstance(edit, Edit))
        drawn = [Span(e.start, e.end, e.label) for e in of_extents if e.label is not None]
        self.check(Markup(drawn), text)
        return [self._edit(edit, text) for edit in edits]

    def check(self, markup: Markup[int], text: str) -> dict[int, int]:
        """Return the new id of each of its labels."""
        new_ids = {old: self._new_ids[old] for old in markup.labels()}
        markup.validate(text, layers=self._layers)
        if self._layers:
            for span in markup.spans:
                self._check_kind([span.label], LabelKind.SPAN)
                self._check_kind(span.attributes, LabelKind.ATTRIBUTE)
                if not all(0 < len(code) <= CODE_CHARACTERS for code in span.codes):
                    raise UserError(
                        f"a code is empty, or longer than {CODE_CHARACTERS} characters.",
                        f"编码为空，或超过 {CODE_CHARACTERS} 个字符。",
                    )
            self._check_kind((relation.label for relation in markup.relations), LabelKind.RELATION)
            self._check_kind(markup.categories, LabelKind.CATEGORY)
        return new_ids

    def _check_kind(self, ids: Iterable[int], kind: LabelKind) -> None:
        for pk in ids:
            if self._kinds[pk] != kind:
                raise UserError(
                    f"label {pk} is not of the kind “{kind}”.", f"标签 {pk} 的种类不符。"
                )

    def _edit(self, edit: AnyEdit, text: str) -> AnyEdit:
        if isinstance(edit, Edit):
            label = None if edit.label is None else self._new_ids[edit.label]
            return Edit(edit.start, edit.end, label)
        fact = edit.fact.map_labels(self.check(_alone(edit.fact), text))
        assert fact
        return FactEdit(fact, edit.adds)


def _alone(fact: Fact[int]) -> Markup[int]:
    """The least markup that has the fact."""
    spans = [span.bare() for span in (fact.span, fact.tail) if span]
    labels = frozenset(() if fact.label is None else [fact.label])
    if fact.kind == FactKind.CATEGORY:
        markup = Markup(categories=labels)
    elif fact.kind == FactKind.RELATION:
        markup = Markup(spans, [Relation(0, 1, label) for label in labels])
    else:
        first, codes = spans[0], frozenset(() if fact.code is None else [fact.code])
        markup = Markup([Span(first.start, first.end, first.label, labels, codes)])
    if fact not in markup.facts():
        raise UserError("an edit is not one of the known kinds.", "有一处修改的形式有误。")
    return markup
