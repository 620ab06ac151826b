"""Each person's current answer to a sentence, which is what a reviewer decides between."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from django.db.models import Exists, OuterRef, Q

from annotator.corpus.models import hidden_changesets
from annotator.labelling.models import Annotation
from annotator.projects.label_set import LabelSet
from annotator.projects.models import Project
from annotator.review.differences import Side


class CurrentAnswer(NamedTuple):
    author: int
    #: With later merges and deletions of labels applied.
    side: Side
    #: Whether its author was shown any suggestion.
    is_assisted: bool
    is_check: bool
    #: If so, its author was given the spans.
    in_pass: bool


def current_answers(ids: Sequence[int], labels: LabelSet) -> defaultdict[int, list[CurrentAnswer]]:
    """By the sentence's id, in the order of the authors' ids."""
    rows = Annotation.objects.filter(sentence__in=ids, is_current=True).order_by("author")
    answers = defaultdict(list)
    for sentence, author, markup, suggested, is_check, version, in_pass in rows.values_list(
        "sentence", "author", "markup", "suggested", "is_check", "labels_version", "in_pass"
    ):
        side = Side.under(version, markup, labels)
        answer = CurrentAnswer(author, side, bool(suggested), is_check, in_pass is not None)
        answers[sentence].append(answer)
    return answers


def labelled_by_several(project: Project) -> Q:
    """Selects the sentences whose spans two people have marked. In a pass, they are given."""
    own = Annotation.objects.filter(is_check=False, in_pass__isnull=True)
    own = own.exclude(changeset__in=hidden_changesets(project))
    others = own.filter(sentence=OuterRef("sentence")).exclude(author=OuterRef("author"))
    return Q(Exists(own.filter(Exists(others), sentence=OuterRef("pk"))), answers__gt=1)
