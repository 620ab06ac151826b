"""Each person's current answer to a sentence, which is what a reviewer decides between."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from annotator.labelling.models import Annotation
from annotator.projects.label_set import LabelSet
from annotator.review.differences import Side
from nermodels.markup import Markup


class CurrentAnswer(NamedTuple):
    author: int
    #: With later merges and deletions of labels applied.
    markup: Markup[int]
    #: Whether its author was shown any suggestion.
    is_assisted: bool
    is_check: bool
    unknown_labels: frozenset[int]

    @property
    def side(self) -> Side:
        return Side(self.markup, self.unknown_labels)


def current_answers(ids: Sequence[int], labels: LabelSet) -> defaultdict[int, list[CurrentAnswer]]:
    """By the sentence's id, in the order of the authors' ids."""
    rows = Annotation.objects.filter(sentence__in=ids, is_current=True).order_by("author")
    answers = defaultdict(list)
    for sentence, author, markup, suggested, is_check, version in rows.values_list(
        "sentence", "author", "markup", "suggested", "is_check", "labels_version"
    ):
        unknown = labels.unknown_ids(version)
        answer = CurrentAnswer(author, labels.resolve(markup), bool(suggested), is_check, unknown)
        answers[sentence].append(answer)
    return answers
