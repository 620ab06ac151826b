"""Comments on a sentence, and flags, which wait for a reviewer's answer."""

from uuid import UUID

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from annotator.corpus.clock import lock
from annotator.corpus.models import Sentence
from annotator.labelling.exposure import expose
from annotator.labelling.models import Author, Decision
from annotator.labelling.saving import keep_if_undone, sentence_for_work
from annotator.projects.models import Project


@transaction.atomic
def add_comment(
    project: Project,
    author: Author,
    sentence_id: int,
    *,
    text: str,
    is_flag: bool,
    save_id: UUID | None = None,
) -> None:
    """Store a comment or flag once, however often it is sent.

    A repeat has the same `save_id`, or the same text as its author's unanswered comment or flag.
    """
    lock(project)
    sentence = sentence_for_work(project, author, sentence_id)
    keep_if_undone(sentence)
    same = Q(text=text, is_flag=is_flag, answered_at=None)
    if save_id:
        same |= Q(save_id=save_id)
    if not sentence.comments.filter(same, author=author).exists():
        sentence.comments.create(
            project=project, author=author, text=text, is_flag=is_flag, save_id=save_id
        )


@transaction.atomic
def answer_flags(
    sentence: Sentence,
    reviewer: Author,
    reply: str,
    *,
    decision: Decision | None = None,
    last_comment: int | None = None,
) -> int:
    """Close a sentence's open flags with a reply, and return how many were closed.

    `last_comment` is the id of the last comment that the reviewer saw. Later flags stay open.
    """
    lock(reviewer.project)
    flags = sentence.comments.filter(is_flag=True)
    if last_comment is not None:
        flags = flags.filter(pk__lte=last_comment)
    if reply:
        expose([sentence.pk], flags.values_list("author", flat=True))
    return flags.update(
        is_flag=False,
        answered_at=timezone.now(),
        answered_by=reviewer,
        reply=reply,
        decision=decision,
    )


def reopen_flags(undone: Decision) -> None:
    undone.flags.update(is_flag=True, answered_at=None, answered_by=None, reply="", decision=None)
