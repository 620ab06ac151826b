from django.db.models import Q, QuerySet

from annotator.accounts.models import User
from annotator.labelling.models import Author
from annotator.projects.models import Project, Role


def author_of(project: Project, user: User) -> Author:
    defaults = {"name": user.username}
    return Author.objects.get_or_create(project=project, user=user, defaults=defaults)[0]


def imported_author(project: Project, name: str) -> Author:
    return Author.objects.get_or_create(project=project, user=None, name=name[:255])[0]


def users_with_access(project: Project) -> QuerySet[User]:
    members = project.membership_set.values("user")
    return User.objects.filter(Q(is_admin=True) | Q(pk__in=members), is_active=True)


def overlap_people(project: Project) -> int:
    """How many people label a shared sentence. A reviewer or manager counts once they label."""
    if project.overlap_people is not None:
        return project.overlap_people
    annotators = project.membership_set.filter(role=Role.ANNOTATOR).values("user")
    have_labelled = project.author_set.filter(labelled_at__isnull=False).values("user")
    team = users_with_access(project).filter(Q(pk__in=annotators) | Q(pk__in=have_labelled))
    return max(1, team[:2].count())
