"""Changesets are written in short, invisible batches, and then applied or undone by one switch."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from annotator.accounts.audit import audit
from annotator.accounts.models import User
from annotator.api.errors import Conflict
from annotator.bulk import batched
from annotator.corpus.clock import tick
from annotator.corpus.models import Changeset, Document, Entity, Sentence
from annotator.labelling.acceptance import settle
from annotator.labelling.models import Annotation, Comment, Decision
from annotator.projects.models import Project

State = Changeset.State


@contextmanager
def building(
    project: Project,
    kind: str,
    title: str,
    *,
    by: User | None = None,
    on_apply: Callable[[Changeset], None] | None = None,
) -> Iterator[Changeset]:
    """Yield a pending changeset. It is applied if the block ends well, and abandoned otherwise.

    `on_apply` runs in the transaction that makes it visible, and can veto that by raising.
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


def undo_changeset(changeset: Changeset, *, by: User | None) -> int:
    """Take a changeset back. Return how many of its documents stay for others' work on them."""
    with transaction.atomic():
        _switch(changeset, State.APPLIED, State.UNDONE)
        void = Changeset.objects.filter(state__in=[State.UNDONE, State.ABANDONED])
        worked_on = {
            document
            for work in (
                Annotation.objects.exclude(changeset__in=void),
                Decision.objects.exclude(changeset__in=void),
                Comment.objects.all(),
            )
            for document in work.filter(sentence__changeset=changeset).values_list(
                "sentence__document", flat=True
            )
        }
        keep_documents(changeset, worked_on)
        what = f"{changeset.kind} #{changeset.pk}"
        audit(by, changeset.project_id, "undo", f"Undid {what}", f"撤销了 {what}")
    settle_changeset(changeset)
    return len(worked_on)


def keep_documents(undone: Changeset, document_ids: Iterable[int]) -> None:
    """Move documents out of an undone changeset, so that they stay visible."""
    for batch in batched(document_ids):
        kept, _ = Changeset.objects.get_or_create(
            project=undone.project, kind="kept", state=State.APPLIED
        )
        sentences = Sentence.objects.filter(document__in=batch)
        Entity.objects.filter(sentence__in=sentences).update(changeset=kept)
        Document.objects.filter(pk__in=batch).update(changeset=kept)
        sentences.update(changeset=kept)
        if not undone.unsettled:  # nothing else will take the import's own spans off them
            settle(undone.project, sentences.values_list("pk", flat=True))


def settle_changeset(changeset: Changeset) -> None:
    """Update the sentences that it annotates but did not bring. The sweep repeats it if cut off."""
    touched: set[int] = set()
    for model in (Annotation, Decision):
        rows = model.objects.filter(changeset=changeset).exclude(sentence__changeset=F("changeset"))
        touched.update(rows.values_list("sentence", flat=True))
    settle(changeset.project, sorted(touched))
    Changeset.objects.filter(pk=changeset.pk, state=changeset.state).update(unsettled=False)
    changeset.unsettled = False


def _switch(changeset: Changeset, old: str, new: str) -> None:
    tick(changeset.project, bulk=True)
    if not Changeset.objects.filter(pk=changeset.pk, state=old).update(
        state=new, unsettled=True, details=changeset.details, changed_at=timezone.now()
    ):
        raise Conflict("This has already been undone or given up.", "此操作已被撤销或放弃。")
    changeset.state, changeset.unsettled = new, True
