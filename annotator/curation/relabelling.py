"""Bringing sentences up to date with a merged, deleted or restored label."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any

from annotator.api.errors import Conflict
from annotator.bulk import batched
from annotator.corpus.models import Changeset, hidden_changesets
from annotator.curation.models import LabelChange
from annotator.curation.pacing import giving_way
from annotator.labelling.acceptance import SETTLE_BATCH, settle
from annotator.labelling.assignments import assign
from annotator.labelling.authors import users_with_access
from annotator.labelling.models import Annotation, Author, Claim, Decision
from annotator.projects.labels import LabelSet
from annotator.projects.models import Project


def settle_label_changes(project: Project, report: Callable[[float], None]) -> int:
    """Return how many sentences were looked at. It is safe to repeat."""
    changes = list(LabelChange.objects.filter(project=project, unsettled=True).order_by("id"))
    labels = LabelSet(project)
    touched = {change.label_id for change in changes}
    # An older label that is merged into a newer one changes which of its answers agree.
    touched |= {
        change.into_id
        for change in changes
        if change.into_id
        and change.before["since_version"] > labels.by_id[change.label_id].since_version
    }
    ids = _sentences_with(project, _with_merged(touched, labels)) if changes else []
    for done, batch in enumerate(giving_way(batched(ids, SETTLE_BATCH))):
        report(done * SETTLE_BATCH / len(ids))
        settle(project, batch)
    for change in changes:
        if change.undone_at:
            _send_back(project, change)
        same = LabelChange.objects.filter(pk=change.pk, undone_at=change.undone_at)
        same.update(unsettled=False)
    return len(ids)


def refuse_while_unsettled(project: Project, **_: Any) -> None:
    """Keep a corpus from being exported with a change, or its undoing, in only some sentences."""
    if any(
        model.objects.filter(project=project, unsettled=True).exists()
        for model in (LabelChange, Changeset)
    ):
        raise Conflict(
            "A change to many sentences is still being applied. Try again when it is done.",
            "一项批量修改尚在应用中，请完成后再试。",
        )


def _with_merged(ids: set[int], labels: LabelSet) -> set[int]:
    merged = {pk for pk, label in labels.by_id.items() if label.merged_into_id in ids} - ids
    return _with_merged(ids | merged, labels) if merged else ids


def _sentences_with(project: Project, label_ids: set[int]) -> list[int]:
    # The entity index will not do: it lacks disputed sentences, and a deleted label's spans.
    found: set[int] = set()
    for rows in (Annotation.objects.filter(is_current=True), Decision.objects.all()):
        rows = rows.filter(project=project).exclude(
            sentence__changeset__in=hidden_changesets(project)
        )
        found.update(
            sentence
            for sentence, spans in rows.values_list("sentence", "spans").iterator()
            if any(span[2] in label_ids for span in spans)
        )
    return sorted(found)


def _send_back(project: Project, change: LabelChange) -> None:
    """Give people what they labelled while a label was gone, or it would count as absent there."""
    meanwhile = Annotation.objects.filter(
        project=project,
        changeset=None,
        is_current=True,
        is_check=False,
        created_at__range=(change.created_at, change.undone_at),
        author__user__in=users_with_access(project),
    )
    work = defaultdict(list)
    for author_id, sentence, spans in meanwhile.values_list("author", "sentence", "spans"):
        if change.into_id is None or any(span[2] == change.into_id for span in spans):
            work[author_id].append(sentence)
    label = change.label
    note = (
        f"标签“{label.name_zh}”已恢复，请补标。The label “{label.name_en}” is back: check for it."
    )
    for author in Author.objects.filter(pk__in=work):
        assign(project, work[author.pk], [author], note=note, kind=Claim.Kind.REQUEUED)
