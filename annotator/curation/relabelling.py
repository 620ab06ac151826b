"""Bringing sentences up to date with a merged, deleted or restored label."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any

from annotator.api.errors import Conflict
from annotator.bulk import batched
from annotator.corpus.models import Changeset, hidden_changesets
from annotator.corpus.reading import accepted
from annotator.curation.models import LabelChange
from annotator.curation.pacing import giving_way
from annotator.labelling.acceptance import SETTLE_BATCH, settle
from annotator.labelling.assignments import assign
from annotator.labelling.authors import users_with_access
from annotator.labelling.models import Annotation, Author, Claim, Decision
from annotator.projects.label_set import LabelSet
from annotator.projects.models import Label, Project


def settle_label_changes(project: Project, report: Callable[[float], None]) -> int:
    """Return how many sentences were looked at. It is safe to repeat."""
    changes = list(LabelChange.objects.filter(project=project, unsettled=True).order_by("id"))
    labels = LabelSet(project)
    ids = _affected(project, changes, labels) if changes else []
    for done, batch in enumerate(giving_way(batched(ids, SETTLE_BATCH))):
        report(done * SETTLE_BATCH / len(ids))
        settle(project, batch, cause="labels")
    for change in changes:
        if change.undone_at:
            _send_back(project, labels.by_id[change.label_id], labels)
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


def _affected(project: Project, changes: list[LabelChange], labels: LabelSet) -> list[int]:
    # A merge changes which versions knew its target, and so which answers with the target agree.
    named = {pk for change in changes for pk in (change.label_id, change.into_id) if pk}
    active = {labels.successors[pk] for pk in named if pk in labels.successors}
    label_ids = _with_merged(named | active, labels)
    # Of two answers that agree, the one that knew a restored label now speaks for the sentence.
    found = set(accepted(project).filter(labels.lacking(active)).values_list("pk", flat=True))
    # The entity index will not do: it lacks disputed sentences, and a deleted label's spans.
    for model, fields in ((Annotation, ["spans"]), (Decision, ["spans", "edits"])):
        rows = model.objects.filter(project=project)
        rows = rows.exclude(sentence__changeset__in=hidden_changesets(project))
        found.update(
            sentence
            for sentence, *lists in rows.values_list("sentence", *fields).iterator()
            if any(span[2] in label_ids for spans in lists for span in spans or ())
        )
    return sorted(found)


def _with_merged(ids: set[int], labels: LabelSet) -> set[int]:
    merged = {pk for pk, label in labels.by_id.items() if label.merged_into_id in ids} - ids
    return _with_merged(ids | merged, labels) if merged else ids


def _send_back(project: Project, label: Label, labels: LabelSet) -> None:
    """Give people what they labelled while a label was gone, where it may be missing."""
    if label.retired or not label.absences:
        return
    meanwhile = Annotation.objects.filter(
        project=project,
        changeset=None,
        is_current=True,
        is_check=False,
        labels_version__range=(label.absences[-1][0], label.absences[-1][1] - 1),
        author__user__in=users_with_access(project),
    )
    work = defaultdict(list)
    for author_id, sentence, spans, version, accepted_version in meanwhile.values_list(
        "author", "sentence", "spans", "labels_version", "sentence__labels_version"
    ):
        if stand_in := labels.counted_as(label.pk, version):
            is_doubtful = any(span[2] == stand_in for span in spans)
        else:
            is_doubtful = not labels.knows(accepted_version, label.pk)
        if is_doubtful:
            work[author_id].append(sentence)
    note = (
        f"标签“{label.name_zh}”已恢复，请补标。The label “{label.name_en}” is back: check for it."
    )
    for author in Author.objects.filter(pk__in=work):
        assign(project, work[author.pk], [author], note=note, kind=Claim.Kind.REQUEUED)
