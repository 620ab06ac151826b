"""A manager's choices of sentences: batches to assign, and known answers."""

from collections.abc import Sequence
from typing import Any

from django.db import transaction
from django.db.models import Count, Exists, Func, IntegerField, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Now

from annotator.corpus.clock import lock
from annotator.corpus.models import Sentence, Split
from annotator.corpus.reading import accepted
from annotator.labelling.assignments import assign, set_checks
from annotator.labelling.authors import author_of, labellers, users_with_access
from annotator.labelling.exposure import uninformed_labellers
from annotator.labelling.models import Annotation, Author, Claim, Decision
from annotator.labelling.rules import apply_new_rules
from annotator.projects.models import Project
from annotator.review.examples import is_example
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
    live = Q(kind__in=Claim.GIVEN) | Q(expires_at__gt=Now())
    claimed = Claim.objects.filter(live, sentence=OuterRef("pk"))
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


def known_answers(project: Project) -> QuerySet[Sentence]:
    return Sentence.objects.of(project).filter(is_check=True)


def pick_known_answers(project: Project, count: int) -> int:
    """Choose at random among sentences whose spans rest on more than one annotator.

    Those come first that the most people of the team have yet to see.
    """
    here = {"sentence": OuterRef("pk")}
    decided = Decision.objects.by_reviewers(project).filter(**here)
    imported = Annotation.objects.filter(**here, is_current=True, is_trusted=True)
    sure = accepted(project).filter(Q(answers__gt=1) | Exists(decided) | Exists(imported))
    usable = sure.filter(is_check=False).exclude(spans=[]).exclude(split=Split.TEST)
    if not usable.exists():
        raise UserError(
            "No sentence is sure enough yet. It must have been reviewed, agreed by two people, or "
            "imported as accepted.",
            "还没有足够可靠的句子：须经过审核、两人标注一致，或作为已采纳的标注导入。",
        )
    people = uninformed_labellers(project).annotate(count=Func("id", function="COUNT"))
    usable = usable.alias(people=Subquery(people.values("count"), output_field=IntegerField()))
    if labellers(project).exists():  # else they are chosen for a team that has yet to join
        usable = usable.filter(people__gt=0)
    drawn = usable.order_by("-people", "lot").values_list("pk", "text")[: count + 1000]
    ids = [pk for pk, text in drawn if not is_example(project, text)][:count]
    if not ids:
        raise UserError(
            "Everyone has already seen each sentence that is sure enough, so none could be dealt "
            "as a check. Decide some that only one person has labelled, or import accepted ones.",
            "足够可靠的句子大家都已见过，无法再用于抽查。请审核一些只有一人标注的句子，"
            "或导入已采纳的标注。",
        )
    return set_checks(project, ids, is_check=True)
