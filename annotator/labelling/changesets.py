"""Changesets are written in short, invisible batches, and then applied or undone by one switch."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from django.db import transaction
from django.db.models import F, Q
from django.utils import timezone

from annotator.accounts.audit import audit
from annotator.accounts.models import User
from annotator.api.errors import Conflict
from annotator.corpus.clock import read_clock, tick
from annotator.corpus.models import Changeset
from annotator.labelling.acceptance import settle
from annotator.labelling.models import Annotation, Decision
from annotator.labelling.ownership import find_heirs, hand_over, split_off_orphaned_sentences
from annotator.projects.models import Project

State = Changeset.State
Hook = Callable[[Changeset], None]


@contextmanager
def building(
    project: Project,
    kind: str,
    title: str,
    *,
    by: User | None = None,
    on_apply: Hook | None = None,
) -> Iterator[Changeset]:
    """Yield a pending changeset. It is applied if the block ends well, and abandoned otherwise.

    `on_apply` runs in the transaction that applies the changeset, and can raise to abandon it.
    """
    changeset = Changeset.objects.create(
        project=project, kind=kind, title=title[:255], created_by=by
    )
    try:
        yield changeset
        with transaction.atomic():
            _switch(changeset, State.PENDING, State.APPLIED)
            if on_apply:
                on_apply(changeset)
    except BaseException:
        Changeset.objects.filter(pk=changeset.pk, state=State.PENDING).update(state=State.ABANDONED)
        raise
    settle_changeset(changeset)


def touch(changeset: Changeset) -> None:
    """Tell the sweep that a pending changeset is still being written."""
    pending = Changeset.objects.filter(pk=changeset.pk, state=State.PENDING)
    if not pending.update(changed_at=timezone.now()):
        raise Conflict(
            "This work was silent for so long that it was given up. Run it again.",
            "此操作长时间无响应，已被放弃。请重新运行。",
        )


def undo_changeset(changeset: Changeset, *, by: User | None, on_undo: Hook | None = None) -> int:
    """Take a changeset back. Return how many of its documents stay.

    `on_undo` runs in the transaction that hides the changeset, before any of its documents pass
    to another owner.
    """
    with transaction.atomic():
        _switch(changeset, State.APPLIED, State.UNDONE)
        if on_undo:
            on_undo(changeset)
        split_off_orphaned_sentences(changeset)
        heirs = find_heirs(changeset)
        hand_over(changeset, heirs)
        what = f"{changeset.kind} #{changeset.pk}"
        audit(by, changeset.project_id, "undo", f"Undid {what}", f"撤销了 {what}")
    settle_changeset(changeset)
    return len(heirs)


def settle_changeset(changeset: Changeset) -> None:
    """Settle the sentences that a changeset annotates or fixes, after it is applied or undone.

    Its own sentences are skipped, since they were stored with their state, and are shown or hidden
    with it. If this is cut off, `unsettled` stays set and the sweep calls it again.
    """
    annotations = Annotation.objects.all()
    if changeset.state == State.APPLIED:
        # An annotation that repeats stored work cannot alter a sentence that is still as imported.
        annotations = annotations.filter(Q(repeats="") | Q(sentence__revision__gt=0))
    touched: set[int] = set()
    for events in (annotations, Decision.objects.all()):
        rows = events.filter(changeset=changeset).exclude(sentence__changeset=F("changeset"))
        touched.update(rows.values_list("sentence", flat=True))
    project = changeset.project
    is_fix = _is_applied_fix(changeset.kind, changeset.state)
    settle(project, sorted(touched), cause="fix" if is_fix else "work")
    Changeset.objects.filter(pk=changeset.pk, state=changeset.state).update(
        unsettled=False, settled_revision=read_clock(project).revision
    )
    changeset.unsettled = False


def _is_applied_fix(kind: str, state: str) -> bool:
    return kind == Changeset.Kind.FIX and state == State.APPLIED


def _switch(changeset: Changeset, old: str, new: str) -> None:
    # Every transaction locks the project's row before its clock, so that two cannot deadlock.
    changeset.project.lock_and_refresh()
    tick(changeset.project, bulk=not _is_applied_fix(changeset.kind, new))
    if not Changeset.objects.filter(pk=changeset.pk, state=old).update(
        state=new, unsettled=True, details=changeset.details, changed_at=timezone.now()
    ):
        raise Conflict("This has already been undone or given up.", "此操作已被撤销或放弃。")
    changeset.state, changeset.unsettled = new, True
