"""Background jobs. Each imports its work when it runs, to keep NumPy out of an idle site."""

from datetime import timedelta

from django.db.models import F, Q
from django.utils import timezone

from annotator.corpus.clock import read_clock
from annotator.corpus.models import Clock
from annotator.corpus.reading import accepted
from annotator.jobs.control import submit_unless_running
from annotator.jobs.models import Job, Queue
from annotator.jobs.registry import job, periodic
from annotator.jobs.running import RunningJob
from annotator.projects.access import project_of
from annotator.projects.models import Project
from annotator.review.models import review_state_of

#: Up to this many sentences are dealt with while the page waits; more take a job.
COMPARED_AT_ONCE = 1000
SEARCHED_AT_ONCE = 3000


@periodic(seconds=300)
def watch_agreement() -> None:
    """Update the notices of each project that has changed."""
    watched = Q(project__reviewstate__watched_revision=F("revision"))
    clocks = Clock.objects.filter(project__state=Project.State.ACTIVE).exclude(watched)
    for clock in clocks:
        submit_unless_running(compare_annotations, clock.project_id)


@job("compare-annotations", resumes=True, quiet=True, for_reviewers=True)
def compare_annotations(running: RunningJob) -> None:
    from annotator.review.comparisons import update_comparisons
    from annotator.review.notices import update_notices

    project = project_of(running)
    update_comparisons(project, on_progress=running.report)
    update_notices(project)


@job("list-varied-terms", resumes=True, quiet=True, for_reviewers=True)
def search_terms(running: RunningJob) -> None:
    from annotator.review.terms import list_inconsistent_terms

    list_inconsistent_terms(project_of(running))


@job("find-suspects", queue=Queue.TRAINING, resumes=True, for_reviewers=True)
def search_suspects(running: RunningJob) -> dict[str, int]:
    from annotator.review.suspects import search_for_suspects

    return {"suspects": search_for_suspects(project_of(running), running.report)}


def refresh_comparisons(project: Project) -> Job | None:
    """Bring comparisons up to date now, or return the job that will."""
    from annotator.review.comparisons import update_comparisons

    if update_comparisons(project, limit=COMPARED_AT_ONCE):
        return None
    return submit_unless_running(compare_annotations, project.pk)


def refresh_terms(project: Project) -> Job | None:
    """Bring inconsistent terms up to date now, or return the job that will."""
    from annotator.review.terms import list_inconsistent_terms

    listed, clock = review_state_of(project).terms_revision, read_clock(project)
    if listed == clock.revision:
        return None
    if not accepted(project)[SEARCHED_AT_ONCE:].exists():
        list_inconsistent_terms(project)
        return None
    # While people label, the list is stale as soon as it is made. Only a bulk change is urgent.
    done = Job.objects.filter(project_id=project.pk, kind=search_terms.name, state=Job.State.DONE)
    recent = done.filter(finished_at__gt=timezone.now() - timedelta(minutes=5))
    if listed >= clock.bulk_revision and recent.exists():
        return None
    return submit_unless_running(search_terms, project.pk)
