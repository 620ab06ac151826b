"""What `Intake` stores. A field without a comment is the model's field of that name.

Whoever makes these has validated their markup against their sentence.
"""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from msgspec import Struct

from annotator.labelling.edits import AnyEdit
from annotator.labelling.models import InPass
from nermodels.markup import Markup
from nermodels.suggestions.proposals import Candidate, SuggestedSpan


class NewAnnotation(Struct, gc=False):
    author_id: int
    markup: Markup[int]
    #: True to enter as accepted; False to count as one person's opinion.
    is_trusted: bool = True
    #: The version of the label set that its author knew. By default, the latest.
    labels_version: int | None = None
    repeats: str = ""
    place: int | None = None
    edits: Sequence[AnyEdit] | None = None

    # Only an archive has the rest.
    #: False if it was saved in the editor, so that it belongs to no changeset.
    is_imported: bool = True
    #: These three are by default the present ones.
    round: int | None = None
    guidelines_version: int | None = None
    created_at: datetime | None = None
    suggested: Sequence[SuggestedSpan[int]] | None = None
    seconds: float | None = None
    is_check: bool = False
    is_independent: bool = True
    is_completion: bool = False
    in_pass: InPass | None = None


class NewDecision(Struct, gc=False, kw_only=True):
    author_id: int
    markup: Markup[int] | None
    edits: Sequence[AnyEdit] | None
    #: How many of the sentence's annotations came before it.
    after: int
    is_bulk_fix: bool
    labels_version: int
    comment: str
    example: str
    created_at: datetime
    undone_at: datetime | None


class NewComment(Struct, gc=False, kw_only=True):
    author_id: int
    text: str
    is_flag: bool
    created_at: datetime
    answered_at: datetime | None
    answered_by_id: int | None
    reply: str
    #: Which of the sentence's decisions answered it, counting from 1.
    decision_number: int | None


class NewSentence(Struct, gc=False):
    text: str
    offset: int = 0
    role: str = ""
    #: In the order in which they were made, like its decisions and comments.
    annotations: Sequence[NewAnnotation] = ()
    suggestions: Sequence[Candidate[int]] = ()
    meta: dict[str, Any] | None = None

    # Only an archive has the rest.
    #: By default, its document's.
    split: str | None = None
    needed: int = 0
    is_check: bool = False
    review_waived: bool = False
    #: By default now, if its work makes it accepted.
    accepted_at: datetime | None = None
    decisions: Sequence[NewDecision] = ()
    comments: Sequence[NewComment] = ()
    #: The ids of the authors who have an `Exposure` to it.
    exposed_authors: Sequence[int] = ()


class NewDocument(Struct, gc=False):
    sentences: Sequence[NewSentence]
    name: str = ""
    source: str = ""
    meta: dict[str, Any] | None = None
    #: Without one, a stable hash holds out about a tenth of documents.
    split: str | None = None
    #: By default the `text_digest` of its sentences.
    digest: int | None = None
    #: Its sentences join the last document that was stored, which was too long for one batch.
    is_continuation: bool = False


class NewRepeat(Struct, gc=False):
    """How an import describes a document that the project has already."""

    name: str
    source: str
    meta: dict[str, Any]
    split: str | None
    #: The `Sentence.meta` of each of the document's sentences that the import has, by id.
    sentence_meta: dict[int, dict[str, Any] | None]
