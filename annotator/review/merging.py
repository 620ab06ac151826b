"""Proposing how to settle a dispute, with each project's `Merger` cached in this process."""

import time
from collections.abc import Mapping, Sequence
from datetime import datetime

from annotator.corpus.models import Sentence
from annotator.labelling.validation import check_markup
from annotator.projects.label_set import LabelSet
from annotator.projects.models import Project
from annotator.review.current_answers import current_answers
from annotator.review.differences import Side
from annotator.review.models import Comparison
from nermodels.facts import Fact
from nermodels.layers import SWITCH_NAMES, LabelKind
from nermodels.markup import Markup, facts_to_markup
from nermodels.messages import UserError
from nermodels.quality.items import Item
from nermodels.quality.merge import Merger

#: It learns from only the latest shared sentences, since a reviewer waits for the fit.
TRAINING_SENTENCES = 500
REFIT_SECONDS = 600

_fitted: dict[tuple[int, datetime], tuple[float, int, Merger]] = {}


def merger_of(project: Project, labels: LabelSet) -> Merger:
    """It is refitted when it is old, or its sentences have shrunk or grown by a fifth."""
    shared = Comparison.objects.filter(project=project).order_by("-sentence")
    ids = list(shared.values_list("sentence", flat=True)[:TRAINING_SENTENCES])
    key = project.pk, project.created_at  # a restored database may reuse an id
    fitted_at, size, merger = _fitted.get(key, (0.0, 0, Merger()))
    if time.monotonic() - fitted_at > REFIT_SECONDS or not size <= len(ids) <= size * 1.2:
        answers, names = current_answers(ids, labels), _distinct_names(labels)
        merger = Merger.fit(
            _item(
                text,
                {str(a.author): a.side for a in answers[pk] if not (a.is_check or a.in_pass)},
                names,
            )
            for pk, text in Sentence.objects.filter(pk__in=ids).values_list("pk", "text")
        )
        _fitted[key] = time.monotonic(), len(ids), merger
    return merger


def merge_sides(
    merger: Merger, text: str, sides: Mapping[str, Side], labels: LabelSet
) -> Markup[int]:
    names = _distinct_names(labels)
    item = _item(text, sides, names)
    merged = merger.merge(text, item.readings, item.unknown_by)
    return merged.map_labels({name: pk for pk, name in names.items()})


def without_misfits(
    project: Project,
    text: str,
    proposal: Markup[int],
    labels: LabelSet,
    given: Sequence[Markup[int]],
) -> Markup[int]:
    """Leave out what a decision would be refused for.

    A proposal may move an attribute, code or relation to a span of which nobody said it.
    """
    if not proposal.layers():
        return proposal

    given = [*given, Markup(list(proposal.bare_spans()))]  # only what rests on spans is in doubt

    def fits(fact: Fact[int]) -> bool:
        alone = facts_to_markup([fact, *map(Fact, fact.rests_on)])
        try:
            check_markup(project, text, alone, labels, given=given)
        except UserError:
            return False
        return True

    new = proposal.facts().difference(*(markup.facts() for markup in given))
    return facts_to_markup(proposal.facts() - {f for f in new if f.rests_on and not fits(f)})


def _distinct_names(labels: LabelSet) -> dict[int, str]:
    """The merger knows labels by name alone, and a category may be called what a span label is."""
    unmarked = {LabelKind.SPAN, *SWITCH_NAMES}
    return {
        label.pk: label.name if kind in unmarked else f"{kind}\t{label.name}"
        for kind, of_kind in labels.of_kind.items()
        for label in of_kind
    }


def _item(text: str, sides: Mapping[str, Side], names: Mapping[int, str]) -> Item:
    return Item(
        text,
        {who: side.markup.map_labels(names) for who, side in sides.items()},
        unknown_by={
            who: frozenset(names[pk] for pk in side.unknown_labels) for who, side in sides.items()
        },
    )
