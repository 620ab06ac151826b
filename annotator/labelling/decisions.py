"""Reviewers' decisions and bulk fixes. Neither alters an annotation."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.db import transaction
from django.db.models import Max, Q
from django.utils import timezone

from annotator.api.errors import Conflict
from annotator.bulk import batched
from annotator.corpus.clock import lock, read_clock
from annotator.corpus.models import Changeset, Sentence, hidden_changesets
from annotator.labelling.acceptance import histories, settle
from annotator.labelling.changesets import building, touch
from annotator.labelling.edits import AnyEdit, edits_between, edits_overlap, place_of
from annotator.labelling.flags import answer_flags, reopen_flags
from annotator.labelling.models import Annotation, Author, Claim, Decision
from annotator.labelling.validation import check_markup, check_nothing_unseen
from annotator.projects.label_set import LabelSet
from annotator.projects.models import Project
from nermodels.layers import ALL_LAYERS
from nermodels.markup import Markup
from nermodels.messages import UserError

Kind = Claim.Kind


@transaction.atomic
def decide(
    project: Project,
    author: Author,
    sentence_id: int,
    markup: Markup[int],
    *,
    revision: int,
    comment: str = "",
    labels_version: int | None = None,
    last_comment: int | None = None,
) -> Decision:
    """Accept markup for a sentence, unless it has changed since the `revision` that was shown.

    The decision also answers the sentence's flags, and takes the sentence out of the queue of
    anyone to whom it was sent back.
    """
    lock(project)
    project.refresh_from_db(fields=["labels_version"])
    sentence = Sentence.objects.of(project).filter(pk=sentence_id).first()
    if sentence is None:
        raise Conflict("This sentence has just been withdrawn.", "这句话刚被撤回。")
    labels = LabelSet(project)
    history = histories(project, [sentence_id], labels)[sentence_id]
    # `revision` misses an import that has been applied or undone but has not yet settled this
    # sentence, so the number of people is compared too.
    if sentence.revision != revision or sentence.answers != history.people:
        raise Conflict(
            "Someone changed this sentence while you were looking at it. Look at it again.",
            "在您查看期间，这句话已被他人修改。请重新查看。",
        )
    markup.validate(sentence.text, labels=labels.by_id, layers=ALL_LAYERS)
    given = [a.markup for a in history.answers] + [a.markup for a in history.current.values()]
    for each in history.answers:
        check_nothing_unseen(labels.resolve(each.markup), markup, labels, labels_version)
    check_markup(project, sentence.text, markup, labels, given=given)
    version = min(labels_version or project.labels_version, project.labels_version)
    shown = None if history.pass_answers else sentence.markup
    if shown is None and (agreed := history.agreed()):
        shown = agreed.markup
    decision = Decision.objects.create(
        project=project,
        sentence=sentence,
        author=author,
        markup=markup,
        edits=None
        if shown is None
        else edits_between(labels.resolve(shown), markup, labels, version),
        through=history.newest,
        labels_version=version,
        comment=comment,
    )
    answer_flags(sentence, author, comment, decision=decision, last_comment=last_comment)
    sentence.claims.filter(kind=Kind.SENT_BACK).update(kind=Kind.OVERTAKEN, overtaken_by=decision)
    settle(project, [sentence_id], labels)
    return decision


@transaction.atomic
def undo_decision(decision: Decision) -> bool:
    """Take back one decision, whatever came after it. Return False if it was already undone."""
    lock(decision.project)
    standing = Decision.objects.by_reviewers(decision.project).filter(sentence=decision.sentence_id)
    if not standing.filter(pk=decision.pk).update(undone_at=timezone.now()):
        return False
    overtaken = Claim.objects.filter(sentence=decision.sentence_id, overtaken_by=decision)
    if later := standing.filter(pk__gt=decision.pk).order_by("pk").first():
        decision.flags.update(decision=later, answered_by=later.author, reply=later.comment)
        overtaken.update(overtaken_by=later)
    else:
        reopen_flags(decision)
        overtaken.update(kind=Kind.SENT_BACK, overtaken_by=None)
    settle(decision.project, [decision.sentence_id])
    Sentence.objects.filter(pk=decision.sentence_id, markup__isnull=True).update(is_check=False)
    return True


def fix_in_bulk(
    project: Project,
    author: Author,
    title: str,
    fixes: Mapping[int, Sequence[AnyEdit]],
    *,
    revision: int,
    details: Mapping[str, Any],
) -> Changeset:
    """Edit accepted sentences, given by id, as one changeset that `undo_changeset` takes back.

    `revision` is the project's revision when the sentences were shown. A sentence that someone has
    worked on since is left alone. The whole fix is refused if another fix has changed the same
    words since, or if there has been an import or other bulk change.
    """

    def check(changeset: Changeset) -> None:
        refuse_after_bulk_change(project, revision)
        _refuse_collision(changeset, fixes, revision)
        if not changeset.details["uses"]:
            raise UserError("There is nothing to change.", "没有需要修改的地方。")

    with building(project, Changeset.Kind.FIX, title, by=author.user, on_apply=check) as changeset:
        changeset.details = {**details, "uses": 0}
        for batch in batched(fixes):
            with transaction.atomic():
                lock(project)
                touch(changeset)
                unchanged = Sentence.objects.filter(pk__in=batch, worked_revision__lte=revision)
                ids = list(unchanged.values_list("pk", flat=True))
                newest = _newest_annotations(project, ids)
                Decision.objects.bulk_create(
                    Decision(
                        project=project,
                        sentence_id=pk,
                        author=author,
                        changeset=changeset,
                        edits=list(fixes[pk]),
                        through=newest.get(pk, 0),
                        labels_version=project.labels_version,
                    )
                    for pk in ids
                )
            changeset.details["uses"] += sum(len(set(map(place_of, fixes[pk]))) for pk in ids)
    return changeset


def _newest_annotations(project: Project, sentence_ids: list[int]) -> dict[int, int]:
    # With a filter on the project, SQLite would walk through all of the project's annotations.
    annotations = Annotation.objects.filter(sentence__in=sentence_ids)
    annotations = annotations.exclude(changeset__in=hidden_changesets(project))
    return dict(annotations.values_list("sentence").annotate(Max("id")).order_by())


def refuse_after_bulk_change(project: Project, revision: int) -> None:
    if read_clock(project).bulk_revision > revision:
        raise Conflict(
            "The corpus has had an import or a bulk change since you looked. Look again.",
            "在您查看之后，语料有过导入或批量修改。请重新查看。",
        )


def _refuse_collision(
    own: Changeset, fixes: Mapping[int, Sequence[AnyEdit]], revision: int
) -> None:
    unseen = Changeset.objects.filter(
        Q(unsettled=True) | Q(settled_revision__gt=revision),
        project=own.project,
        kind=Changeset.Kind.FIX,
        state=Changeset.State.APPLIED,
    ).exclude(pk=own.pk)
    others = Decision.objects.filter(changeset__in=list(unseen), edits__isnull=False)
    for pk, theirs, title in others.values_list("sentence", "edits", "changeset__title"):
        if edits_overlap(fixes.get(pk, ()), theirs or ()):
            raise Conflict(
                f"The fix of “{title}” has changed some of the same words since you looked. "
                "Nothing was changed: look again.",
                f"在您查看之后，对“{title}”的修改已改动了其中一些文字。本次未作修改，请重新查看。",
            )
