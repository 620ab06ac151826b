"""Creating an import's new labels so that nobody sees them unless the import succeeds."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from django.db import transaction

from annotator.corpus.models import Changeset
from annotator.curation.switches import refuse_new_switch_of_codes
from annotator.exchange.importing.label_mapping import LabelName
from annotator.exchange.importing.planned_labels import PlannedLabels
from annotator.labelling.allowances import set_allowances
from annotator.labelling.import_details import import_details
from annotator.projects.labels import active_labels, add_labels
from annotator.projects.models import Label, Project
from nermodels.layers import LabelKind, attribute_of


@contextmanager
def pending_labels(project: Project, names: Iterable[LabelName]) -> Iterator[list[Label]]:
    """Yield the new labels, as they will be once published. If they are not, they are deleted.

    They get their keys in the order of `names`.
    """
    with transaction.atomic():
        present = active_labels(project)
        wanted = [_fields(name, present) for name in names]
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


def _fields(new: LabelName, present: list[Label]) -> dict[str, str]:
    """A new value of one of the project's choices is shown under that choice's names."""
    fields = {"kind": new.kind.value, "name": new.name}
    attribute, is_choice, value = new.name.partition("=")
    for label in present if new.kind == LabelKind.ATTRIBUTE and is_choice else ():
        if label.kind == new.kind and attribute_of(label.name) == attribute:
            for field in ("name_en", "name_zh"):
                fields[field] = f"{attribute_of(getattr(label, field))}={value}"[:100]
    return fields


def publish_labels(changeset: Changeset, planned: PlannedLabels) -> None:
    """Call it in the transaction that applies the import."""
    project = changeset.project
    Label.objects.bulk_update(planned.created, ["state", "applies_to", "pairs", "is_default"])
    Label.objects.bulk_update([planned.labels.by_id[pk] for pk in planned.unknown], ["absences"])
    widening = planned.widening()
    set_allowances(project, widening, allow=True)
    # A wider schema is a new version too, so that open editors fetch it.
    project.labels_version = max(planned.version, project.labels_version + bool(widening))
    project.save(update_fields=["labels_version"])
    details = import_details(changeset)
    details["named"] = sorted(planned.named)
    details["created"] = [label.pk for label in planned.created]
    details["needs"] = sorted(map(list, planned.needed()))
    details["allowed"] = sorted(map(list, widening))
    changeset.save(update_fields=["details"])
