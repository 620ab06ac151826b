"""Bringing sentences up to date with a merged, deleted or restored label."""

from collections import defaultdict
from collections.abc import Callable

from django.db.models import Q

from annotator.api.errors import Conflict
from annotator.bulk import batched
from annotator.corpus.models import Changeset, hidden_changesets
from annotator.corpus.reading import accepted
from annotator.curation.models import LabelChange
from annotator.labelling.acceptance import SETTLE_BATCH, settle
from annotator.labelling.assignments import assign
from annotator.labelling.authors import users_with_access
from annotator.labelling.edits import labels_added_by
from annotator.labelling.models import Annotation, Author, Claim, Decision
from annotator.labelling.pacing import rest_between
from annotator.projects.attributes import describe_labels, other_values
from annotator.projects.label_set import LabelSet
from annotator.projects.models import Label, Project


def settle_label_changes(project: Project, report: Callable[[float], None]) -> int:
    """Apply all unsettled changes, and return how many sentences that took. It is repeatable."""
    changes = list(LabelChange.objects.filter(project=project, unsettled=True).order_by("id"))
    labels = LabelSet(project)
    ids = _affected_sentences(project, changes, labels) if changes else []
    for done, batch in enumerate(rest_between(batched(ids, SETTLE_BATCH))):
        report(done * SETTLE_BATCH / len(ids))
        settle(project, batch, cause="labels")
    for change in changes:
        if change.undone_at:
            # The other values of a deleted attribute were lacking in the same sentences.
            _requeue_for_restored(project, labels.by_id[change.label_id], labels)
        same = LabelChange.objects.filter(pk=change.pk, undone_at=change.undone_at)
        same.update(unsettled=False)
    return len(ids)


def refuse_while_unsettled(project: Project) -> None:
    """Refuse an export while a label change, import or undo has reached only some sentences."""
    if any(
        model.objects.filter(project=project, unsettled=True).exists()
        for model in (LabelChange, Changeset)
    ):
        raise Conflict(
            "A change to many sentences is still being applied. Try again when it is done.",
            "一项批量修改尚在应用中，请完成后再试。",
        )


def _affected_sentences(
    project: Project, changes: list[LabelChange], labels: LabelSet
) -> list[int]:
    # A merge's target is affected too: the merge changes which versions of the label set knew it,
    # and so which answers agree.
    named = {pk for change in changes for pk in (change.label_id, change.into_id) if pk}
    every = labels.by_id
    named |= {other.pk for pk in named for other in other_values(every[pk], every.values())}
    active = {labels.successors[pk] for pk in named if pk in labels.successors}
    label_ids = _with_merged(named | active, labels)
    # A sentence that was accepted without a restored label may have another, agreeing answer
    # that knew the label. That answer's version then becomes the sentence's.
    found = set(accepted(project).filter(labels.lacking(active)).values_list("pk", flat=True))
    # The `Entity` table would miss disputed sentences, and the spans of a deleted label.
    visible = Q(project=project) & ~Q(sentence__changeset__in=hidden_changesets(project))
    annotations = Annotation.objects.filter(visible).values_list("sentence", "markup")
    for sentence, markup in annotations.iterator():
        if labels.used_by(markup) & label_ids:
            found.add(sentence)
    decisions = Decision.objects.filter(visible).values_list("sentence", "markup", "edits")
    for sentence, decided, edits in decisions.iterator():
        used = (labels.used_by(decided) if decided else set()) | labels_added_by(edits or ())
        if used & label_ids:
            found.add(sentence)
    return sorted(found)


def _with_merged(ids: set[int], labels: LabelSet) -> set[int]:
    """These labels, and those merged into them, directly or through others."""
    merged = {pk for pk, label in labels.by_id.items() if label.merged_into_id in ids} - ids
    return _with_merged(ids | merged, labels) if merged else ids


def _requeue_for_restored(project: Project, label: Label, labels: LabelSet) -> None:
    """Return to people what they labelled while the label was away, and may lack it."""
    if not (label.is_active and label.absences):
        return
    absence = label.absences[-1]
    meanwhile = Annotation.objects.filter(
        project=project,
        changeset=None,
        is_current=True,
        is_check=False,
        labels_version__gte=absence.first_version,
        labels_version__lt=absence.back_in_version,
        author__user__in=users_with_access(project),
    )
    work = defaultdict(list)
    for author_id, sentence, markup, version, accepted_version in meanwhile.values_list(
        "author", "sentence", "markup", "labels_version", "sentence__labels_version"
    ):
        if stand_in := labels.counted_as(label.pk, version):
            is_doubtful = stand_in in markup.labels()
        else:
            is_doubtful = not labels.knows(accepted_version, label.pk)
        if is_doubtful:
            work[author_id].append(sentence)
    en, zh = describe_labels([label])
    note = f"标签“{zh}”已恢复，请补标。The label “{en}” is back: check for it."
    for author in Author.objects.filter(pk__in=work):
        assign(project, work[author.pk], [author], note=note, kind=Claim.Kind.REQUEUED)
