"""How a manager directs the work: assignments, rounds and known answers."""

from collections.abc import Iterable, Sequence

from django.db import transaction
from django.db.models import Max

from annotator.bulk import batched
from annotator.corpus.clock import lock, tick
from annotator.corpus.models import Sentence
from annotator.corpus.reading import accepted, scan
from annotator.labelling.models import Author, Claim, Round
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

    Whoever has labelled one already gets it back with their own spans, to revise.
    """
    for batch in batched(sentence_ids):
        with transaction.atomic():
            lock(project)
            Claim.objects.bulk_create(
                [
                    Claim(sentence_id=pk, author=author, kind=kind, note=note)
                    for pk in batch
                    for author in authors
                ],
                update_conflicts=True,
                unique_fields=["sentence", "author"],
                update_fields=["kind", "note", "expires_at"],
            )


def requeue_for_new_labels(project: Project, author: Author) -> int:
    """Give a person the sentences that were accepted before a label existed. Return how many."""
    newest = project.all_labels.filter(retired=False).aggregate(version=Max("since_version"))
    outdated = accepted(project).filter(labels_version__lt=newest["version"] or 0, is_check=False)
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
                sentences = sentences.filter(spans__isnull=False)
            changed += sentences.update(is_check=is_check, revision=tick(project))
    return changed
