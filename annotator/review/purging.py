from collections.abc import Sequence
from typing import Any

from annotator.projects.models import Project


def forget_fixed_terms(project: Project, texts: Sequence[str], **_: Any) -> None:
    """A bulk fix is titled with its term, which may be a purged patient's name."""
    fixes = project.changeset_set.filter(kind="fix")
    for pk, title in fixes.values_list("pk", "title"):
        if any(title in text for text in texts):
            fixes.filter(pk=pk).update(title="…")
