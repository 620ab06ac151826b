"""The bulk fixes that give every use of a term one label, or the same codes."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Any

from annotator.corpus.models import Changeset, Split
from annotator.labelling.decisions import fix_in_bulk, refuse_after_bulk_change
from annotator.labelling.edits import AnyEdit, Edit, FactEdit
from annotator.labelling.models import Author
from annotator.projects.label_set import LabelSet
from annotator.projects.models import Project
from annotator.review.models import update_review_state
from annotator.review.terms import TermUse, codable_uses_of, uses_of
from annotator.terminology.codes import check_codes
from nermodels.facts import Fact
from nermodels.layers import Layer
from nermodels.messages import UserError
from nermodels.spans import Span


@dataclass(frozen=True)
class GiveLabel:
    """A span that gets another label keeps its attributes, codes and relations."""

    #: None removes the spans.
    label: int | None

    def check(self, project: Project) -> None:
        if self.label is not None and self.label not in LabelSet(project).ids.values():
            raise UserError("That label is not this project's.", "该标签不属于本项目。")

    def uses(self, project: Project, term: str) -> Iterable[TermUse]:
        return uses_of(project, term)

    def edits(self, use: TermUse) -> list[AnyEdit]:
        stays = use.label == self.label or use.has_twin
        return [] if stays else [Edit(use.start, use.end, self.label)]

    def details(self) -> dict[str, Any]:
        return {"label": self.label}


@dataclass(frozen=True)
class GiveCodes:
    """It changes no span, and so gives nothing to a use that is unlabelled."""

    codes: frozenset[str]

    def check(self, project: Project) -> None:
        if Layer.CODES not in LabelSet(project).layers:
            raise UserError("This project does not use codes.", "本项目未启用编码。")
        check_codes(project, self.codes)

    def uses(self, project: Project, term: str) -> Iterable[TermUse]:
        return codable_uses_of(project, term)

    def edits(self, use: TermUse) -> list[AnyEdit]:
        assert use.label is not None
        if use.codes == self.codes:
            return []
        span = Span(use.start, use.end, use.label)
        # Every code is stated, so that the result is the same if earlier work is undone.
        return [
            FactEdit(Fact(span, code=code), adds=code in self.codes)
            for code in sorted(use.codes | use.removed_codes | self.codes)
        ]

    def details(self) -> dict[str, Any]:
        return {"label": None, "codes": sorted(self.codes)}


def fix_term(
    author: Author,
    term: str,
    change: GiveLabel | GiveCodes,
    *,
    revision: int,
    spare: Collection[tuple[int, int]] = (),
    held_out: bool = False,
) -> Changeset:
    """Change every use of a term, except the `(sentence, start)` to spare.

    Sentences worked on since the project's `revision` were not seen, and are left alone.
    """
    project = author.project
    change.check(project)
    refuse_after_bulk_change(project, revision)
    fixes: dict[int, list[AnyEdit]] = defaultdict(list)
    for use in change.uses(project, term):
        pk, is_held_out = use.sentence.pk, use.sentence.split == Split.TEST
        is_spared = (pk, use.start) in spare or (is_held_out and not held_out)
        if not is_spared and (edits := change.edits(use)):
            fixes[pk] += edits
    changeset = fix_in_bulk(
        project, author, term, fixes, revision=revision, details=change.details()
    )
    update_review_state(project, terms_revision=-1)
    return changeset
