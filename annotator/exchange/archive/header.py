"""Making a project, with its labels, rounds and authors, from an archive's header."""

from collections.abc import Iterator
from itertools import count

from django.db import transaction
from msgspec.structs import asdict

from annotator.accounts.models import User
from annotator.exchange.archive import schema
from annotator.exchange.archive.labels import add_archived_labels, check_merges
from annotator.exchange.archive.reading import damaged, validated
from annotator.labelling.models import Author, Round
from annotator.projects.actions import create_project
from annotator.projects.models import Project
from annotator.projects.serializers import ProjectSettingsSerializer
from annotator.review.models import update_review_state


@transaction.atomic
def create_hidden_project(header: schema.Header, name: str, *, link_accounts: bool) -> Project:
    """Labels and authors are stored in the header's order, by which `RowConverter` finds them."""
    _check_references(header)
    # A setting that is newer than the archive keeps its default.
    settings = validated(ProjectSettingsSerializer(data=header.settings, partial=True))
    settings |= {"name": name or settings.get("name", ""), "guidelines": header.guidelines}
    project = create_project(settings["name"])
    add_archived_labels(project, header.labels)
    Project.objects.filter(pk=project.pk).update(
        **settings,
        state=Project.State.OPENING,
        labels_version=max(header.labels_version, 1),
        guidelines_version=header.guidelines_version,
        round=header.round,
    )
    project.refresh_from_db()
    if header.agreement_threshold is not None:
        update_review_state(project, threshold=header.agreement_threshold)
    for each in header.rounds:
        each.labels_version = each.labels_version or project.labels_version
        Round.objects.create(project=project, **asdict(each))
    Author.objects.bulk_create(_authors(project, header.authors, link_accounts))
    return project


def _check_references(header: schema.Header) -> None:
    for numbers in (
        [label.id for label in header.labels],
        [author.id for author in header.authors],
        [r.number for r in header.rounds],
    ):
        if len(set(numbers)) < len(numbers):
            raise damaged(1, "an id is used twice.", "编号重复。")
    if any(r.number > header.round for r in header.rounds) or any(
        label.since_version > header.labels_version for label in header.labels
    ):
        raise damaged(1, "a round or a label is newer than its project.", "轮次或标签的版本有误。")
    check_merges(header.labels)


def _authors(
    project: Project, authors: list[schema.Author], link_accounts: bool
) -> Iterator[Author]:
    """With `link_accounts`, whoever had an account gets the one here that has their name."""
    accounts = {user.username.lower(): user for user in User.objects.all()} if link_accounts else {}
    taken: set[str] = set()
    copies = count(2)
    for author in authors:
        user = accounts.pop(author.name.lower(), None) if author.had_account else None
        name = author.name
        # An account and an imported author may have had one name, and must stay two people.
        while user is None and name in taken:
            name = f"{author.name[:240]} ({next(copies)})"
        if user is None:
            taken.add(name)
        yield Author(project=project, user=user, name=name)
