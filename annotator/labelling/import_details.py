"""What an import's changeset records in `details`, so that the import can be undone."""

from typing import TypedDict, cast

from annotator.corpus.models import Changeset


class ImportDetails(TypedDict, total=False):
    """Any key may be missing, since an older import may not have recorded it."""

    #: The ids of the labels that the import's files use.
    named: list[int]
    #: The ids of the labels that the import added to the project.
    created: list[int]
    #: The ids of the labels that were retired when the import was undone.
    removed: list[int]
    #: Each `Allowance` that the import's files need.
    needs: list[list[int]]
    #: Each `Allowance` that the import added to the schema, and that no undo has withdrawn.
    allowed: list[list[int]]
    #: Each `Allowance` that was withdrawn when the import was undone.
    withdrawn: list[list[int]]
    #: Whether the import's files or options gave its documents' splits, in place of `split_of`.
    gave_splits: bool
    #: `[key before, key after]` for each label whose shortcut the import changed, by label id.
    keys: dict[str, list[str]]


def import_details(changeset: Changeset) -> ImportDetails:
    """Return `changeset.details` itself, not a copy, so that saving the changeset saves edits."""
    return cast(ImportDetails, changeset.details)
