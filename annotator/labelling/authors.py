from django.db.models import Q, QuerySet

from annotator.accounts.models import User
from annotator.labelling.models import Author
from annotator.prepared import prepared
from annotator.projects.models import Membership, Project, Role


@prepared
def _authors(project: Project, user_id: int) -> QuerySet[Author]:
    return Author.objects.filter(project=project, user=user_id)


def author_of(project: Project, user: User) -> Author:
    if known := _authors(project, user.pk):
        return known[0]
    defaults = {"name": user.username}
    return Author.objects.get_or_create(project=project, user=user, defaults=defaults)[0]


def imported_author(project: Project, name: str) -> Author:
    return Author.objects.get_or_create(project=project, user=None, name=name[:255])[0]


def users_with_access(project: Project) -> QuerySet[User]:
    members = Membership.objects.filter(project=project).values("user")
    return User.objects.filter(Q(is_admin=True) | Q(pk__in=members), is_active=True)


def overlap_people(project: Project) -> int:
    """How many people label a shared sentence."""
    return project.overlap_people or len(_two_annotators(project)) or 1


def labellers(project: Project) -> QuerySet[User]:
    """The annotators, and those reviewers and managers who have labelled."""
    annotators = Membership.objects.filter(project=project, role=Role.ANNOTATOR).values("user")
    have_labelled = Author.objects.filter(project=project, has_labelled=True).values("user")
    return users_with_access(project).filter(Q(pk__in=annotators) | Q(pk__in=have_labelled))


@prepared
def _two_annotators(project: Project) -> QuerySet[User]:
    return labellers(project)[:2]
