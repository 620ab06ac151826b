"""What an import added to the schema stays while a live import needs it, or people have used it."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache, partial

from django.db import transaction

from annotator.corpus.models import Changeset, hidden_changesets
from annotator.labelling.allowances import (
    SEVERAL_CATEGORIES,
    allow_several_categories,
    allowances_of,
    change_scopes,
    codes_switch_of,
    resolve_allowances,
    save_scopes,
)
from annotator.labelling.edits import FactEdit
from annotator.labelling.import_details import import_details
from annotator.labelling.models import Annotation, Decision
from annotator.labelling.ownership import find_heirs
from annotator.projects.label_set import LabelSet
from annotator.projects.labels import raise_labels_version, restore_label, retire_label
from annotator.projects.models import Label, Project
from nermodels.facts import Fact
from nermodels.layers import LabelKind
from nermodels.markup import Markup, facts_to_markup
from nermodels.messages import UserError
from nermodels.spans import Span


def _imports(undone: Changeset) -> tuple[list[Changeset], list[Changeset]]:
    """The project's imports that are undone, counting this one, and those that stand."""
    others = undone.project.changeset_set.filter(kind=Changeset.Kind.IMPORT).exclude(pk=undone.pk)
    gone = [undone, *others.filter(state=Changeset.State.UNDONE)]
    return gone, list(others.filter(state=Changeset.State.APPLIED))


def orphaned_labels(undone: Changeset) -> list[Label]:
    """The labels, of every kind, that nothing needs once an import is undone."""
    labels, (gone, live) = LabelSet(undone.project), _imports(undone)
    created = {pk for each in gone for pk in import_details(each).get("created", ())}
    needed = {label.merged_into_id for label in labels.by_id.values()}
    needed.update(pk for each in live for pk in import_details(each).get("named", ()))
    unclaimed = {
        pk: label
        for pk, label in labels.by_id.items()
        if label.is_active and pk in created - needed and not (label.definition or label.examples)
    }
    for markup in _markup_by_people(undone) if unclaimed else ():
        for pk in labels.used_by(markup):
            unclaimed.pop(pk, None)
        if not unclaimed:
            break
    return list(unclaimed.values())


def _markup_by_people(undone: Changeset) -> Iterator[Markup[int]]:
    """What was saved or decided in the editor, and what each edit of a bulk fix adds."""
    project = undone.project
    for rows in (
        Annotation.objects.filter(project=project, changeset=None),
        Decision.objects.by_reviewers(project),
    ):
        yield from filter(None, rows.values_list("markup", flat=True).iterator())
    # A bulk fix's labels are in use if the fixed sentence survives the undo. `find_heirs` tells
    # that for the import's own sentences, but it is slow, so it is called only when needed.
    heirs = cache(partial(find_heirs, undone))
    fixes = Decision.objects.of(project).filter(markup__isnull=True)
    others_gone = hidden_changesets(project).exclude(pk=undone.pk)
    fields = "sentence__changeset", "sentence__document", "edits"
    for owner, document, edits in fixes.exclude(sentence__changeset__in=others_gone).values_list(
        *fields
    ):
        for edit in edits or () if owner != undone.pk or document in heirs() else ():
            if not isinstance(edit, FactEdit):
                yield Markup([Span(edit.start, edit.end, edit.label)] if edit.label else [])
            elif edit.adds:
                yield facts_to_markup([edit.fact, *map(Fact, edit.fact.rests_on)])


def remove_orphaned_labels(undone: Changeset) -> None:
    if orphans := orphaned_labels(undone):
        version = raise_labels_version(undone.project)
        for label in orphans:
            retire_label(label, version)
        import_details(undone)["removed"] = [label.pk for label in orphans]
        undone.save(update_fields=["details"])


def narrow_schema(undone: Changeset) -> None:
    """Withdraw each `Allowance` that undone imports added, and that nothing needs any more."""
    project, (gone, live) = undone.project, _imports(undone)
    labels = LabelSet(project)
    added = (each for c in gone for each in import_details(c).get("allowed", ()))
    needed = (each for c in live for each in import_details(c).get("needs", ()))
    if not (unneeded := resolve_allowances(added, labels) - resolve_allowances(needed, labels)):
        return
    switch = codes_switch_of(labels)
    used = (each for markup in _markup_by_people(undone) for each in allowances_of(markup, switch))
    if not (unneeded := unneeded - resolve_allowances(used, labels)):
        return
    save_scopes(change_scopes(labels, unneeded, allow=False, version=raise_labels_version(project)))
    if SEVERAL_CATEGORIES in unneeded:
        allow_several_categories(project, allow=False)
    import_details(undone)["withdrawn"] = sorted(map(list, unneeded))
    for changeset in gone:  # a manager may allow one again, and a later undo must leave that
        details = import_details(changeset)
        details["allowed"] = [a for a in details.get("allowed", ()) if tuple(a) not in unneeded]
        changeset.save(update_fields=["details"])


def bring_back_schema(
    project: Project, markup: Markup[int], labels: LabelSet, version: int
) -> bool:
    """Restore what went with an undone import, because a late save under `version` has used it.

    Return whether the labels have changed, so that the caller must read them again.
    """
    lost = markup.labels() - labels.successors.keys()
    is_late = version < project.labels_version and bool(markup.layers())
    if is_late:
        switches = labels.used_by(markup) - markup.labels() - labels.successors.keys()
        lost.update(pk for pk in switches if pk in labels.shown_at(version))
    if not (lost or is_late):
        return False
    undone = project.changeset_set.filter(kind=Changeset.Kind.IMPORT, state=Changeset.State.UNDONE)
    changed = [each for each in undone if _restore_labels(each, lost)]
    changed += [each for each in undone if is_late and _restore_allowances(each, markup)]
    for changeset in changed:
        changeset.save(update_fields=["details"])
    if changed:
        # Raising the version locks the project's row. That could deadlock while this transaction
        # holds the clock, so it waits for the commit.
        transaction.on_commit(partial(transaction.atomic(raise_labels_version), project))
    return bool(changed)


def _restore_labels(undone: Changeset, label_ids: set[int]) -> bool:
    project, removed = undone.project, import_details(undone).get("removed", [])
    restored = list(project.all_labels.filter(pk__in=label_ids.intersection(removed)))
    for label in restored:
        if restore_as := LabelSet(project).ids_by_kind[LabelKind(label.kind)].get(label.name):
            # A new label has taken its name.
            Label.objects.filter(pk=label.pk).update(merged_into=restore_as)
        else:
            with suppress(UserError):  # store the save even if its label cannot come back
                restore_label(label, project.labels_version + 1)
        removed.remove(label.pk)
    return bool(restored)


def _restore_allowances(undone: Changeset, markup: Markup[int]) -> bool:
    project, details = undone.project, import_details(undone)
    if not details.get("withdrawn"):
        return False
    labels = LabelSet(project)
    used = resolve_allowances(allowances_of(markup, codes_switch_of(labels)), labels)
    wanted = used.intersection(map(tuple, details["withdrawn"]))
    save_scopes(change_scopes(labels, wanted, allow=True, version=project.labels_version + 1))
    if SEVERAL_CATEGORIES in wanted:  # like the version, it is in the project's row
        project.several_categories = True
        transaction.on_commit(partial(allow_several_categories, project, allow=True))
    details["withdrawn"] = [each for each in details["withdrawn"] if tuple(each) not in wanted]
    return bool(wanted)
