"""Serving, pruning and withdrawing model versions."""

from collections.abc import Sequence

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from annotator.accounts.audit import audit
from annotator.accounts.models import User
from annotator.bulk import batched
from annotator.corpus.clock import lock, read_clock
from annotator.corpus.models import Changeset, Sentence, Split
from annotator.jobs import control
from annotator.jobs.models import Job
from annotator.learning.models import LearningState, Version
from annotator.learning.weights import WeightsGone
from annotator.projects.label_set import LabelSet
from annotator.projects.models import Label, Project
from annotator.storage import delete_stored
from annotator.suggestions.models import StoredSuggester
from nermodels.suggestions.proposals import SuggesterKind
from nermodels.suggestions.retraining import Tier

#: Of each tier, besides the served version and the one served before it.
NEWEST_KEPT = 3


def versions_of(project: Project) -> QuerySet[Version]:
    return Version.objects.filter(project=project).defer("evaluation").order_by("-number")


def served(project: Project) -> dict[str, Version]:
    return {version.tier: version for version in versions_of(project).filter(is_served=True)}


def current_names(version: Version, labels: LabelSet) -> dict[str, str]:
    """Map the model's label names to today's. Deleted labels are left out."""
    return {old: labels.names[pk] for old, pk in version.labels.items() if pk in labels.names}


@transaction.atomic
def serve(version: Version) -> None:
    lock(version.project)
    version.refresh_from_db(fields=["weights"])
    if not version.weights:
        raise WeightsGone(version)
    versions_of(version.project).filter(tier=version.tier, is_served=True).update(is_served=False)
    version.is_served, version.served_at = True, timezone.now()
    version.save(update_fields=["is_served", "served_at"])
    request_check(version.project)


@transaction.atomic
def serve_by_choice(version: Version, *, serving: bool, by: User) -> None:
    """Serve a version, or stop serving it, whatever the gate said."""
    project, number = version.project, version.number
    if serving:
        serve(version)
        audit(by, project.pk, "model", f"Served model {number}", f"启用了模型版本 {number}")
    else:
        lock(project)
        version.is_served = False
        version.save(update_fields=["is_served"])
        request_check(project)
        audit(by, project.pk, "model", f"Stopped model {number}", f"停用了模型版本 {number}")
    if not served(project):
        _drop_model_proposals(project)


def learnt_from_undone(version: Version) -> bool:
    """Whether an import or a merge of labels that shaped its training set has been undone."""
    imports = Changeset.objects.filter(pk__in=version.imports, state=Changeset.State.APPLIED)
    merges = Label.objects.filter(pk__in=version.merged_labels, merged_into__isnull=False)
    return imports.count() < len(version.imports) or merges.count() < len(version.merged_labels)


def retire_undone(project: Project) -> None:
    """Stop serving what was learnt from something undone. A manager may serve it again."""
    last_bulk_change = read_clock(project).bulk_revision  # every undo is one
    candidates = versions_of(project).filter(revision__lt=last_bulk_change).exclude(weights="")
    for version in filter(learnt_from_undone, candidates.exclude(verdict=Version.UNDONE)):
        with transaction.atomic():
            lock(project)
            row = Version.objects.filter(pk=version.pk).exclude(verdict=Version.UNDONE)
            if row.filter(is_served=True).exists():
                _drop_model_proposals(project)
            row.update(is_served=False, verdict=Version.UNDONE)


def request_check(project: Project) -> None:
    """Have the next periodic check see what work is due, though the corpus has not changed."""
    LearningState.objects.filter(project=project).update(checked_revision=-1)


@transaction.atomic
def prune(project: Project) -> None:
    """Delete the weights of old versions. Their scores stay."""
    lock(project)
    for tier in Tier:
        stored = versions_of(project).filter(tier=tier).exclude(weights="")
        once_served = stored.filter(served_at__isnull=False).order_by("-served_at")
        spared = [version.pk for version in (*stored[:NEWEST_KEPT], *once_served[:2])]
        _drop_weights(stored.exclude(Q(pk__in=spared) | Q(is_served=True)))


def may_have_learnt(sentence_ids: Sequence[int]) -> bool:
    """Whether a model may hold words of these. Of unlabelled text it keeps single characters."""
    worked_on = Sentence.objects.exclude(split=Split.TEST).exclude(state="open", revision=0)
    return any(worked_on.filter(pk__in=ids).exists() for ids in batched(sentence_ids))


@transaction.atomic
def withdraw_all(project: Project) -> None:
    """Delete every version's weights, and stop the runs under way. New ones are then trained."""
    lock(project)
    for job in Job.objects.filter(
        project_id=project.pk, kind__in=["train", "train-quick"], state=Job.State.RUNNING
    ):
        control.cancel(job)
    versions_of(project).update(is_served=False, is_withdrawn=True)
    _drop_weights(versions_of(project).exclude(weights=""))
    _drop_model_proposals(project)
    request_check(project)


def _drop_weights(versions: QuerySet[Version]) -> None:
    delete_stored(*versions.values_list("weights", flat=True))
    versions.update(weights="")


def _drop_model_proposals(project: Project) -> None:
    """Forget what the models proposed, and the order that they gave the queue."""
    StoredSuggester.objects.filter(project=project, kind=SuggesterKind.MODEL).delete()
    Sentence.objects.filter(project=project, priority__isnull=False).update(priority=None)
    LearningState.objects.filter(project=project).update(ordered_by=0, pool_pass="")
