from datetime import timedelta

from django.db.models import F, Q
from django.utils import timezone

from annotator.accounts.models import User
from annotator.corpus.clock import read_clock
from annotator.corpus.models import Clock
from annotator.corpus.reading import accepted
from annotator.jobs.control import submit
from annotator.jobs.models import Job, Queue
from annotator.jobs.registry import JobKind, job, periodic
from annotator.jobs.running import Running
from annotator.projects.access import project_of
from annotator.projects.models import Project
from annotator.review.models import standing_of

#: Up to this many sentences are dealt with while the page waits; more take a job.
COMPARED_AT_ONCE = 1000
SEARCHED_AT_ONCE = 3000


def once(kind: JobKind, project: Project, by: User | None = None) -> Job:
    """The project's unfinished job of a kind, started if there is none."""
    key = f"{kind.name}-{project.pk}"
    unfinished = Job.objects.filter(key=key, state__in=Job.UNFINISHED).order_by("id").first()
    return unfinished or submit(kind, project.pk, by=by, key=key)


@periodic(seconds=300)
def watch_agreement() -> None:
    watched = Q(project__standing__watched_revision=F("revision"))
    clocks = Clock.objects.filter(project__is_hidden=False).exclude(watched)
    for clock in clocks.select_related("project"):
        once(compare_annotations, clock.project)


@job("compare-annotations", resumes=True, quiet=True, for_reviewers=True)
def compare_annotations(running: Running) -> None:
    from annotator.review.comparing import catch_up
    from annotator.review.notices import update_notices

    project = project_of(running)
    catch_up(project, on_progress=running.report)
    update_notices(project)


@job("list-varied-terms", resumes=True, quiet=True, for_reviewers=True)
def search_terms(running: Running) -> None:
    from annotator.review.terms import list_varied_terms

    list_varied_terms(project_of(running))


@job("find-suspects", queue=Queue.TRAINING, resumes=True, for_reviewers=True)
def search_suspects(running: Running) -> dict[str, int]:
    from annotator.review.suspects import list_suspects

    return {"suspects": list_suspects(project_of(running), running.report)}


def refresh_comparisons(project: Project) -> Job | None:
    """Bring comparisons up to date now, or return the job that will."""
    from annotator.review.comparing import catch_up

    return None if catch_up(project, limit=COMPARED_AT_ONCE) else once(compare_annotations, project)


def refresh_terms(project: Project) -> Job | None:
    from annotator.review.terms import list_varied_terms

    listed, clock = standing_of(project).terms_revision, read_clock(project)
    if listed == clock.revision:
        return None
    if not accepted(project)[SEARCHED_AT_ONCE:].exists():
        list_varied_terms(project)
        return None
    # While people label, the list is stale as soon as it is made. Only a bulk change is urgent.
    done = Job.objects.filter(project_id=project.pk, kind=search_terms.name, state=Job.State.DONE)
    recent = done.filter(finished_at__gt=timezone.now() - timedelta(minutes=5))
    return (
        None if listed >= clock.bulk_revision and recent.exists() else once(search_terms, project)
    )
