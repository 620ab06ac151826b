"""What a reviewer can do with a case: decide it, undo that, or send it back."""

from collections.abc import Sequence
from typing import Any

from django.db import transaction

from annotator.accounts.models import User
from annotator.corpus.clock import lock
from annotator.corpus.models import Sentence
from annotator.labelling.acceptance import histories
from annotator.labelling.assignments import assign
from annotator.labelling.authors import users_with_access
from annotator.labelling.decisions import decide, undo_decision
from annotator.labelling.exposure import expose
from annotator.labelling.flags import answer_flags
from annotator.labelling.models import Author, Claim, Comment, Decision
from annotator.projects.label_set import LabelSet
from annotator.projects.models import Project
from annotator.review.guideline_examples import add_example, take_back_example
from nermodels.layers import LabelKind
from nermodels.markup import Markup
from nermodels.messages import UserError


@transaction.atomic
def decide_case(
    sentence: Sentence,
    reviewer: Author,
    markup: Markup[int],
    *,
    example_language: str | None,
    labels_version: int | None = None,
    keep_unknown: bool = False,
    **options: Any,
) -> Decision:
    """Decide a sentence, and add it to the guidelines if a language is given for that."""
    project = reviewer.project
    if example_language:
        project.lock_and_refresh()  # locking the project before its clock avoids deadlock
    if keep_unknown and labels_version == project.labels_version:
        labels_version = _before_untouched_layers(project, sentence, markup) or labels_version
    decision = decide(
        project, reviewer, sentence.pk, markup, labels_version=labels_version, **options
    )
    if example_language:
        add_example(project, decision, example_language)
    return decision


def _before_untouched_layers(
    project: Project, sentence: Sentence, markup: Markup[int]
) -> int | None:
    """The answers' version of the labels, if layers have come since that the reviewer left alone.

    Under today's version, mending one boundary would say that the sentence has no attribute or
    category, and no pass would ask for them.
    """
    labels = LabelSet(project)
    if not labels.layers:
        return None
    lock(project)
    answers = histories(project, [sentence.pk], labels)[sentence.pk].answers
    if not (versions := [version for answer in answers for version in answer.versions]):
        return None
    version = labels.combined_version(versions)
    unknown = labels.unknown_ids(version)
    had = {pk for answer in answers for pk in labels.used_by(labels.resolve(answer.markup))}
    has = labels.used_by(markup)
    # The editor gives a span that is drawn anew its default values, which nobody chose.
    defaults = {label.pk for label in labels.of_kind[LabelKind.ATTRIBUTE] if label.is_default}
    is_touched = not unknown.isdisjoint((had - has) | (has - had - defaults))
    reads_alike = all(
        labels.counted_as(pk, version) == labels.successors.get(pk) for pk in labels.by_id
    )
    lacks_layer = not unknown <= set(labels.ids.values())
    return version if lacks_layer and reads_alike and not is_touched else None


@transaction.atomic
def undo_case_decision(decision: Decision, *, by: User) -> None:
    """Undo a decision and the example that it added. It is safe to repeat."""
    if decision.example:
        decision.project.lock_and_refresh()
    if undo_decision(decision) and decision.example:
        take_back_example(decision, by=by)


@transaction.atomic
def send_back(
    sentence: Sentence,
    reviewer: Author,
    author_ids: Sequence[int],
    note: str,
    last_comment: int | None = None,
) -> None:
    """Put a sentence back in its annotators' queues. The note also answers its flags."""
    project = reviewer.project
    lock(project)
    labelled = sentence.annotations.filter(is_current=True, is_check=False).values("author")
    members = project.author_set.filter(user__in=users_with_access(project))
    authors = list(members.filter(pk__in=author_ids).filter(pk__in=labelled))
    if len(authors) < len(set(author_ids)):
        raise UserError(
            "Work can go back only to a member of the project who labelled this sentence.",
            "只能退回给标注过这句话的项目成员。",
        )
    assign(project, [sentence.pk], authors, note=note, kind=Claim.Kind.SENT_BACK)
    expose([sentence.pk], author_ids)
    comment = {"project": project, "sentence": sentence, "author": reviewer, "text": note}
    if not Comment.objects.filter(**comment).exists():
        Comment.objects.create(**comment)
    answer_flags(sentence, reviewer, note, last_comment=last_comment)
