"""A label that an import created stays while a live import names it, or people have used it."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import cache, partial

from django.db import transaction

from annotator.corpus.models import Changeset, hidden_changesets
from annotator.labelling.edits import labels_added_by
from annotator.labelling.import_details import import_details
from annotator.labelling.models import Annotation, Decision
from annotator.labelling.ownership import find_heirs
from annotator.projects.label_set import LabelSet
from annotator.projects.labels import raise_labels_version, restore_label, retire_label
from annotator.projects.models import Label, Project
from nermodels.messages import UserError


def orphaned_labels(undone: Changeset) -> list[Label]:
    """The labels that nothing needs once an import is undone."""
    project, labels = undone.project, LabelSet(undone.project)
    created: set[int] = set()
    needed: set[int | None] = set()
    for each in project.changeset_set.filter(kind=Changeset.Kind.IMPORT):
        if each.pk == undone.pk or each.state == Changeset.State.UNDONE:
            created.update(import_details(each).get("created", ()))
        elif each.state == Changeset.State.APPLIED:
            needed.update(import_details(each).get("named", ()))
    needed |= {label.merged_into_id for label in labels.by_id.values()}
    unclaimed = {
        label.pk: label
        for label in labels.active
        if label.pk in created - needed and not (label.definition or label.examples)
    }
    for pk in _labels_in_use(undone) if unclaimed else ():
        if unclaimed.pop(pk, None) and not unclaimed:
            break
    return list(unclaimed.values())


def _labels_in_use(undone: Changeset) -> Iterator[int]:
    project = undone.project
    for rows in (
        Annotation.objects.filter(project=project, changeset=None),
        Decision.objects.by_reviewers(project),
    ):
        for markup in rows.values_list("markup", flat=True).iterator():
            yield from markup.labels() if markup else ()
    # A bulk fix's labels are in use if the fixed sentence survives the undo. `find_heirs` tells
    # that for the import's own sentences, but it is slow, so it is called only when needed.
    heirs = cache(partial(find_heirs, undone))
    fixes = Decision.objects.of(project).filter(markup__isnull=True)
    others_gone = hidden_changesets(project).exclude(pk=undone.pk)
    fields = "sentence__changeset", "sentence__document", "edits"
    for owner, document, edits in fixes.exclude(sentence__changeset__in=others_gone).values_list(
        *fields
    ):
        if owner != undone.pk or document in heirs():
            yield from labels_added_by(edits or ())


def remove_orphaned_labels(undone: Changeset) -> None:
    if orphans := orphaned_labels(undone):
        version = raise_labels_version(undone.project)
        for label in orphans:
            retire_label(label, version)
        import_details(undone)["removed"] = [label.pk for label in orphans]
        undone.save(update_fields=["details"])


def bring_back_labels(project: Project, label_ids: Collection[int]) -> bool:
    """Restore labels that went with an undone import, because a late save has used them.

    Return whether the labels may have changed, so that the caller must read them again.
    """
    if not label_ids:
        return False
    undone = project.changeset_set.filter(kind=Changeset.Kind.IMPORT, state=Changeset.State.UNDONE)
    for changeset in undone:
        removed = import_details(changeset).get("removed", [])
        for label in project.all_labels.filter(pk__in=set(label_ids).intersection(removed)):
            restore_as = LabelSet(project).ids.get(label.name)
            if restore_as:  # a new label has taken its name
                Label.objects.filter(pk=label.pk).update(merged_into=restore_as)
            else:
                with suppress(UserError):  # store the save even if its label cannot come back
                    restore_label(label, project.labels_version + 1)
            removed.remove(label.pk)
            changeset.save(update_fields=["details"])
            # Raising the version locks the project's row. That could deadlock while this
            # transaction holds the clock, so it waits for the commit.
            transaction.on_commit(partial(transaction.atomic(raise_labels_version), project))
    return True
