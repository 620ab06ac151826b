"""Taking an import back, and saying beforehand what that will do."""

from typing import Any

from annotator.accounts.models import User
from annotator.api.errors import Conflict
from annotator.corpus.models import Changeset
from annotator.exchange.importing.shortcuts import take_back_keys
from annotator.exchange.models import Upload
from annotator.labelling.changesets import undo_changeset
from annotator.labelling.imported_labels import (
    narrow_schema,
    orphaned_labels,
    remove_orphaned_labels,
)
from annotator.labelling.ownership import find_heirs
from nermodels.layers import LabelKind


def preview_undo(upload: Upload) -> dict[str, Any]:
    """How many of its documents would go or stay, and which labels would go."""
    changeset = _changeset_of(upload)
    heirs, orphans = list(find_heirs(changeset).values()), orphaned_labels(changeset)
    others = [label.pk for label in orphans if label.kind != LabelKind.SPAN]
    return {
        "removed": changeset.document_set.count() - len(heirs),
        "in_other_imports": len(heirs) - heirs.count(None),
        "worked_on": heirs.count(None),
        "labels": [label.name for label in orphans if label.kind == LabelKind.SPAN],
        **({"layer_labels": others} if others else {}),
    }


def undo_import(upload: Upload, *, by: User | None) -> int:
    """Return how many of its documents stay, for another import or for people's work on them."""

    def take_back_labels(changeset: Changeset) -> None:
        remove_orphaned_labels(changeset)
        narrow_schema(changeset)
        take_back_keys(changeset)

    return undo_changeset(_changeset_of(upload), by=by, on_undo=take_back_labels)


def _changeset_of(upload: Upload) -> Changeset:
    if upload.changeset is None:
        raise Conflict("This upload has not been imported.", "此次上传尚未导入。")
    if upload.changeset.state != Changeset.State.APPLIED:
        raise Conflict("This has already been undone.", "此操作已被撤销。")
    return upload.changeset
