"""What an import's changeset records in `details`, so that the import can be undone."""

from typing import TypedDict, cast

from annotator.corpus.models import Changeset


class ImportDetails(TypedDict, total=False):
    """Each key is missing from the imports that were made before it existed."""

    #: The ids of the labels that its files use.
    named: list[int]
    #: The ids of the labels that it added to the project.
    created: list[int]
    #: The ids of the labels that were retired when it was undone.
    removed: list[int]
    #: Whether its documents' splits came from its files or its options, and not from the hash.
    gave_splits: bool
    #: `[key before, key after]` for each label whose shortcut it changed, by the label's id.
    keys: dict[str, list[str]]


def import_details(changeset: Changeset) -> ImportDetails:
    """The changeset's own dictionary, so that a change to it can be saved."""
    return cast(ImportDetails, changeset.details)
