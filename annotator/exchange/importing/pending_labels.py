"""Creating an import's new labels so that nobody sees them unless the import succeeds."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager

from django.db import transaction

from annotator.projects.label_set import LabelSet
from annotator.projects.labels import add_labels
from annotator.projects.models import Label, Project


@contextmanager
def pending_labels(
    project: Project, names: Iterable[str], delays: Mapping[str, int]
) -> Iterator[tuple[LabelSet, list[Label]]]:
    """Yield the set as it will be once `publish_labels` is called, and the new labels.

    Those that are still pending at the end are deleted. `delays` says how many versions of the set
    after the next one each label arrives.
    """
    with transaction.atomic():
        added = add_labels(project, [{"name": name} for name in names])
        for label in added:
            label.since_version += delays[label.name]
        Label.objects.bulk_update(added, ["since_version"])
        labels = LabelSet(project)
        if added:  # what people save meanwhile must not pass for work that knew them
            Label.objects.filter(pk__in=[label.pk for label in added]).update(
                state=Label.State.PENDING
            )
            project.labels_version -= 1
            project.save(update_fields=["labels_version"])
    try:
        yield labels, added
    finally:
        Label.objects.filter(
            pk__in=[label.pk for label in added], state=Label.State.PENDING
        ).delete()


def publish_labels(project: Project, pending: Sequence[Label]) -> None:
    if pending:
        Label.objects.filter(pk__in=[label.pk for label in pending]).update(
            state=Label.State.ACTIVE
        )
        project.labels_version = max(label.since_version for label in pending)
        project.save(update_fields=["labels_version"])
