"""Creating an import's new labels so that nobody sees them unless the import succeeds."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from django.db import transaction

from annotator.corpus.models import Changeset
from annotator.curation.switches import refuse_new_switch_of_codes
from annotator.exchange.importing.label_mapping import LabelName
from annotator.exchange.importing.planned_labels import PlannedLabels
from annotator.labelling.allowances import SEVERAL_CATEGORIES, allow_several_categories, save_scopes
from annotator.labelling.import_details import import_details
from annotator.projects.labels import add_labels
from annotator.projects.models import Label, Project
from nermodels.layers import LabelKind


@contextmanager
def pending_labels(project: Project, names: Iterable[LabelName]) -> Iterator[list[Label]]:
    """Yield the new labels, as they will be once published. If they are not, they are deleted.

    They get their keys in the order of `names`.
    """
    with transaction.atomic():
        wanted = [{"kind": kind.value, "name": name} for kind, name in names]
        if any(fields["kind"] == LabelKind.CODES for fields in wanted):
            refuse_new_switch_of_codes(project)
        added = add_labels(project, wanted)
        rows = Label.objects.filter(pk__in=[label.pk for label in added])
        if added:  # what people save meanwhile must not pass for work that knew them
            rows.update(state=Label.State.PENDING)
            project.labels_version -= 1
            project.save(update_fields=["labels_version"])
    try:
        yield added
    finally:
        rows.filter(state=Label.State.PENDING).delete()


def publish_labels(changeset: Changeset, planned: PlannedLabels) -> None:
    """Call it in the transaction that applies the import, if the labels have not changed since."""
    project = changeset.project
    Label.objects.bulk_update(planned.created, ["state", "is_default"])
    Label.objects.bulk_update([planned.labels.by_id[pk] for pk in planned.unknown], ["absences"])
    save_scopes(planned.rescoped)
    if SEVERAL_CATEGORIES in planned.widening:
        allow_several_categories(project, allow=True)
    project.labels_version = planned.version
    project.save(update_fields=["labels_version"])
    details = import_details(changeset)
    details["named"] = sorted(planned.named)
    details["created"] = [label.pk for label in planned.created]
    details["needs"] = sorted(map(list, planned.needed))
    details["allowed"] = sorted(map(list, planned.widening))
    changeset.save(update_fields=["details"])
