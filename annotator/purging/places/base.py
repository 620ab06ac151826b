"""The interface of a place, the search that is passed to each, and the hits that they return."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

from annotator.corpus.models import Changeset
from annotator.projects.models import Project
from annotator.purging.matching import Excerpt, Phrase
from nermodels.messages import Message

#: The names that `Job` rows hold.
PURGE_JOB = "purge"
SEARCH_JOB = "find-everywhere"
#: The action of a purge's audit entry. A release counts these entries, to notice a purge.
AUDIT_ACTION = Changeset.Kind.PURGE.value
#: A job's `report`. Calling it also raises an exception if the job has been cancelled.
Progress = Callable[..., None]


def purging_folder(project_id: int) -> str:
    """Where searches and purges keep their string while they need it."""
    return f"projects/{project_id}/purging/"


@dataclass
class Search:
    """One pass over a project's places. Earlier places note here what later ones need to know."""

    project: Project
    phrase: Phrase
    report: Progress
    #: The purge that this pass is part of. None if it only previews one.
    purge: Changeset | None = None
    #: The documents that will be deleted, with all work on them, and so need no masking.
    documents: set[int] = field(default_factory=set)
    #: The ids of their sentences.
    sentences: set[int] = field(default_factory=set)
    #: Whether training may have read the string, in one of those sentences or in a term list.
    is_learnt: bool = False


class Hit(NamedTuple):
    #: Whatever the place needs in order to remove the hit, such as a row's id.
    key: Any
    title: Message | None = None
    excerpt: Excerpt | None = None
    #: The id of a sentence whose page shows the hit.
    sentence: int | None = None


class Place(Protocol):
    """Somewhere that a project stores text, such as its documents, uploads or comments."""

    @property
    def name(self) -> str: ...
    @property
    def title(self) -> Message: ...
    @property
    def effect(self) -> Message:
        """What a purge does there."""

    def find(self, search: Search) -> Iterator[Hit]: ...
    def remove(self, search: Search, hits: list[Hit]) -> None: ...
