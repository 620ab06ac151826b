"""A manager's assignments of sentences to people."""

from collections.abc import Sequence
from typing import Any

from django.db import transaction
from django.db.models import Count, Exists

from annotator.corpus.clock import lock
from annotator.corpus.models import Sentence
from annotator.labelling.assignments import assign
from annotator.labelling.authors import author_of, users_with_access
from annotator.labelling.holding import holding_claims
from annotator.labelling.models import Author, Claim
from annotator.labelling.rules import apply_new_rules
from annotator.projects.models import Project
from nermodels.messages import UserError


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
    free = Sentence.objects.of(project).filter(~Exists(holding_claims()), state=Sentence.State.OPEN)
    order = "id" if project.order == Project.Order.FILE else "shuffle_key"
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
    lock(author.project)
    Claim.objects.filter(author=author, kind__in=Claim.GIVEN).delete()
    apply_new_rules(author.project)


def workloads(project: Project) -> list[dict[str, Any]]:
    claims = Claim.objects.of(project).filter(kind__in=Claim.GIVEN)
    waiting = dict(claims.values_list("author__user").annotate(Count("id")))
    return [
        {"user": pk, "name": name, "assigned": waiting.get(pk, 0)}
        for pk, name in users_with_access(project)
        .order_by("username")
        .values_list("pk", "username")
    ]
