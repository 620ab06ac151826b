"""A manager's choices of sentences: batches to assign, and known answers."""

from collections.abc import Sequence
from typing import Any

from django.db import transaction
from django.db.models import Count, Exists, OuterRef, Q, QuerySet

from annotator.corpus.clock import lock
from annotator.corpus.models import Sentence, Split
from annotator.corpus.reading import accepted
from annotator.labelling.assignments import assign, set_checks
from annotator.labelling.authors import author_of, users_with_access
from annotator.labelling.models import Annotation, Author, Claim, Decision, Round
from annotator.labelling.overlap import apply_new_rules
from annotator.projects.models import Project
from annotator.review.examples import is_example
from nermodels.messages import UserError

GIVEN = (Claim.Kind.ASSIGNED, Claim.Kind.REQUEUED)


def members_as_authors(project: Project, user_ids: Sequence[int]) -> list[Author]:
    users = list(users_with_access(project).filter(pk__in=user_ids).order_by("pk"))
    if len(users) < len(set(user_ids)):
        raise UserError("Work can be given only to members.", "只能把任务分配给项目成员。")
    return [author_of(project, user) for user in users]


def assign_batch(
    project: Project, authors: Sequence[Author], *, count: int, shared: bool, note: str
) -> int:
    """Give each person `count` untouched sentences, the same ones if `shared`. Return how many.

    They are a random sample, so that agreement in one round can be compared with another's.
    """
    claimed = Claim.objects.filter(sentence=OuterRef("pk")).exclude(kind=Claim.Kind.SKIPPED)
    free = Sentence.objects.of(project).filter(~Exists(claimed), state=Sentence.State.OPEN)
    order = "id" if project.order == Project.Order.FILE else "lot"
    wanted = count if shared else count * len(authors)
    with transaction.atomic():
        lock(project)
        ids = list(free.order_by(order).values_list("pk", flat=True)[:wanted])
        if not ids:
            raise UserError("No unlabelled sentence is free.", "没有可分配的未标注句子。")
        for turn, author in enumerate(authors):
            assign(project, ids if shared else ids[turn :: len(authors)], [author], note=note)
    return len(ids)


@transaction.atomic
def withdraw_assignments(author: Author) -> None:
    Claim.objects.filter(author=author, kind__in=GIVEN).delete()
    apply_new_rules(author.project)


def workloads(project: Project) -> list[dict[str, Any]]:
    claims = Claim.objects.filter(author__project=project, kind__in=GIVEN)
    waiting = dict(claims.values_list("author__user").annotate(Count("id")))
    return [
        {"user": pk, "name": name, "assigned": waiting.get(pk, 0)}
        for pk, name in users_with_access(project)
        .order_by("username")
        .values_list("pk", "username")
    ]


def rounds_of(project: Project) -> list[Round]:
    earliest = Annotation.objects.filter(project=project, changeset=None).order_by("id")
    version = earliest.values_list("guidelines_version", flat=True).first() or 1
    first = Round(number=1, guidelines_version=version, started_at=project.created_at)
    return [first, *Round.objects.filter(project=project).order_by("number")]


def known_answers(project: Project) -> QuerySet[Sentence]:
    return Sentence.objects.of(project).filter(is_check=True)


def pick_known_answers(project: Project, count: int) -> int:
    """Choose at random among sentences whose spans rest on more than one annotator."""
    here = {"sentence": OuterRef("pk")}
    decided = Decision.objects.filter(**here, undone_at=None, changeset=None)
    imported = Annotation.objects.filter(**here, is_current=True, is_trusted=True)
    sure = accepted(project).filter(Q(answers__gt=1) | Exists(decided) | Exists(imported))
    usable = sure.filter(is_check=False).exclude(spans=[]).exclude(split=Split.TEST)
    drawn = usable.order_by("lot").values_list("pk", "text")[: count + 1000]
    ids = [pk for pk, text in drawn if not is_example(project, text)][:count]
    if not ids:
        raise UserError(
            "No sentence is sure enough yet. It must have been reviewed, agreed by two people, or "
            "imported as accepted.",
            "还没有足够可靠的句子：须经过审核、两人标注一致，或作为已采纳的标注导入。",
        )
    return set_checks(project, ids, is_check=True)
