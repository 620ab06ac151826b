"""How a manager directs the work: assignments, rounds and known answers."""

from collections.abc import Iterable, Sequence

from django.db import transaction

from annotator.bulk import batched
from annotator.corpus.clock import lock, tick
from annotator.corpus.models import Sentence
from annotator.corpus.reading import accepted, scan
from annotator.labelling.models import Author, Claim, Round
from annotator.projects.label_set import LabelSet
from annotator.projects.models import Project


def assign(
    project: Project,
    sentence_ids: Iterable[int],
    authors: Sequence[Author],
    *,
    note: str = "",
    kind: str = Claim.Kind.ASSIGNED,
) -> None:
    """Put the project's sentences at the head of each person's queue.

    The new claim replaces the person's old claim on the sentence. But a requeue never replaces a
    claim in `Claim.GIVEN`, whose note would be lost.
    """
    for batch in batched(sentence_ids):
        with transaction.atomic():
            lock(project)
            theirs = Claim.objects.filter(sentence__in=batch, author__in=authors)
            spared = Claim.GIVEN if kind == Claim.Kind.REQUEUED else ()
            theirs.exclude(kind__in=spared).delete()
            present = Sentence.objects.of(project).filter(pk__in=batch).values_list("pk", flat=True)
            ids = set(present)  # some may have been purged since they were chosen
            claims = [
                Claim(sentence_id=pk, author=author, kind=kind, note=note)
                for pk in batch
                for author in authors
                if pk in ids
            ]
            Claim.objects.bulk_create(claims, ignore_conflicts=True)


def requeue_for_new_labels(project: Project, author: Author) -> int:
    """Give a person the sentences accepted while some label was not on offer. Return how many."""
    labels = LabelSet(project)
    outdated = accepted(project).filter(labels.lacking(labels.active_ids), is_check=False)
    ids = [pk for (pk,) in scan(outdated)]
    assign(project, ids, [author], kind=Claim.Kind.REQUEUED)
    return len(ids)


@transaction.atomic
def start_round(project: Project, name: str = "") -> Round:
    project.lock_and_refresh()
    project.round += 1
    project.save(update_fields=["round"])
    return Round.objects.create(
        project=project,
        number=project.round,
        name=name,
        guidelines_version=project.guidelines_version,
        labels_version=project.labels_version,
    )


def set_checks(project: Project, sentence_ids: Iterable[int], *, is_check: bool) -> int:
    """Make accepted sentences known answers, or plain ones again. Return how many changed."""
    changed = 0
    for batch in batched(sentence_ids):
        with transaction.atomic():
            sentences = Sentence.objects.filter(
                pk__in=batch, project=project, is_check=not is_check
            )
            if is_check:
                sentences = sentences.filter(markup__isnull=False)
            changed += sentences.update(is_check=is_check, revision=tick(project))
    return changed
