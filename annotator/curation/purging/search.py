"""What the places share: one search of one project, and what it finds."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

from annotator.corpus.models import Changeset
from annotator.curation.purging.matching import Excerpt, Phrase
from annotator.projects.models import Project
from nermodels.messages import Message

#: The kinds of the two jobs. The first is also the kind and state of the changeset that stands for
#: a purge until it has ended. Documents in it are invisible, take no saves and are never swept.
PURGE, SEARCH = Changeset.Kind.PURGE.value, "find-everywhere"
#: A job's `report`, which also stops it when it is cancelled.
Progress = Callable[..., None]


def folder_of(project_id: int) -> str:
    """Where searches and purges keep their string while they need it."""
    return f"projects/{project_id}/purging/"


@dataclass
class Search:
    project: Project
    phrase: Phrase
    report: Progress
    #: None for a preview.
    purge: Changeset | None = None
    #: The documents that go whole, with all work on them, and so need no masking.
    documents: set[int] = field(default_factory=set)
    #: The ids of their sentences.
    sentences: set[int] = field(default_factory=set)
    #: Whether training may have read it, in one of those sentences or in a term list.
    is_learnt: bool = False


class Hit(NamedTuple):
    #: Whatever its place needs in order to remove it.
    key: Any
    title: Message | None = None
    excerpt: Excerpt | None = None
    #: A sentence whose page shows it.
    sentence: int | None = None


class Place(Protocol):
    @property
    def name(self) -> str: ...
    @property
    def title(self) -> Message: ...
    @property
    def effect(self) -> Message:
        """What a purge does there."""

    def find(self, search: Search) -> Iterator[Hit]: ...
    def remove(self, search: Search, hits: list[Hit]) -> None: ...
