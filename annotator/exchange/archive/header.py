"""Making a project, with its labels, rounds and authors, from an archive's header."""

from collections.abc import Iterator
from itertools import count
from typing import Any

from django.db import transaction
from msgspec.structs import asdict, replace

from annotator.accounts.models import User
from annotator.api.fields import Serializer
from annotator.api.handlers import describe_invalid
from annotator.exchange.archive import schema
from annotator.exchange.archive.reading import damaged, too_large
from annotator.labelling.models import Author, Round
from annotator.projects.actions import create_project
from annotator.projects.labels import COLOURS, MAX_LABELS, change_label
from annotator.projects.models import Label, Project
from annotator.projects.serializers import NewLabelSerializer, ProjectSettingsSerializer


@transaction.atomic
def create_hidden_project(header: schema.Header, name: str, *, link_accounts: bool) -> Project:
    """Labels and authors are stored in the header's order, by which `RowConverter` finds them."""
    _check_references(header)
    # A setting that is newer than the archive keeps its default.
    settings = _validated(ProjectSettingsSerializer(data=header.settings, partial=True))
    settings |= {"name": name or settings.get("name", ""), "guidelines": header.guidelines}
    project = create_project(settings["name"])
    _add_labels(project, header.labels)
    Project.objects.filter(pk=project.pk).update(
        **settings,
        state=Project.State.OPENING,
        labels_version=max(header.labels_version, 1),
        guidelines_version=header.guidelines_version,
        round=header.round,
    )
    project.refresh_from_db()
    for each in header.rounds:
        each.labels_version = each.labels_version or project.labels_version
        Round.objects.create(project=project, **asdict(each))
    Author.objects.bulk_create(_authors(project, header.authors, link_accounts))
    return project


def _validated(serializer: Serializer) -> dict[str, Any]:
    if not serializer.is_valid():
        raise damaged(1, describe_invalid(serializer.errors))
    return dict(serializer.validated_data)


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
    merges = {label.id: label.merged_into for label in header.labels}
    targets = {absence.merged_into for label in header.labels for absence in label.absences}
    if targets - {None, *merges}:
        raise damaged(1, "merged labels lead to no label.", "合并的标签没有去向。")
    # Take away, again and again, the labels that are merged into no other. If any remain, they are
    # merged in a circle, or into a label that is missing.
    while merges:
        ends = {pk for pk, into in merges.items() if into is None}
        if not ends:
            raise damaged(1, "merged labels lead to no label.", "合并的标签没有去向。")
        merges = {
            pk: None if into in ends else into for pk, into in merges.items() if pk not in ends
        }


def _add_labels(project: Project, labels: list[schema.Label]) -> None:
    if sum(not label.retired for label in labels) > MAX_LABELS:
        raise too_large(f"{MAX_LABELS} labels in use", f" {MAX_LABELS} 个在用标签")
    new = {}
    for label in labels:
        fields = _validated(NewLabelSerializer(data=label.fields))
        row = new[label.id] = Label(
            project=project,
            since_version=label.since_version,
            state=Label.State.RETIRED if label.retired else Label.State.ACTIVE,
            **{"colour": COLOURS[0]} | fields,
        )
        change_label(row, {})  # checks that its name and key are free, and saves it
    ids = {None: None} | {old: row.pk for old, row in new.items()}
    for label in labels:
        Label.objects.filter(pk=new[label.id].pk).update(
            merged_into=ids[label.merged_into] if label.retired else None,
            absences=[replace(each, merged_into=ids[each.merged_into]) for each in label.absences]
            or None,
        )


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
