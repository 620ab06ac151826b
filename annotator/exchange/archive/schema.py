"""An archive is gzipped JSON lines: a `Header`, past `Guidelines`, the terminology's `Concept`s,
each `Document` followed by its `Sentence`s, and an `End`.

An archive is untrusted, so these types also say what is valid. Ids are the old installation's.
The names of the fields are part of the format.
"""

from datetime import datetime
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from annotator.corpus.codec import StoredMarkup
from annotator.labelling import edits
from annotator.labelling import models as labelling
from annotator.projects import models
from nermodels.layers import LabelKind
from nermodels.spans import CODE_CHARACTERS
from nermodels.terminology.concepts import MOST_ROWS

FORMAT = "zhupi-project"
#: Versions 2 and 3 only added optional fields and rows, so these types read every version.
#: Version 3 brought the layers, passes, the terminology and the agreement threshold.
VERSION = 3

MAX_FILE_BYTES = 10**9
MAX_UNPACKED_BYTES = 20 * 10**9
MAX_LINE_BYTES = 32 * 10**6
MAX_SENTENCES = 10_000_000

Id = Annotated[int, Meta(ge=0, le=2**53)]
Number = Annotated[int, Meta(ge=0, le=2**30)]
Time = Annotated[datetime, Meta(tz=True)]
Name = Annotated[str, Meta(max_length=255)]


class Edit(edits.Edit, frozen=True, forbid_unknown_fields=True):
    """The site's own type, with bounds on its numbers."""

    start: Number
    end: Number
    label: Id | None


#: A `FactEdit` has no bounds of its own: `MarkupConverter` checks it against its sentence.
Edits = list[Edit | edits.FactEdit]


class Absence(models.Absence, forbid_unknown_fields=True):
    """The site's own type, with bounds on its numbers."""

    first_version: Number
    back_in_version: Number | None
    merged_into: Id | None


class InPass(labelling.InPass, frozen=True, forbid_unknown_fields=True):
    """The site's own type, with bounds on its numbers."""

    from_version: Number


class Suggestion(Struct, array_like=True, forbid_unknown_fields=True, gc=False):
    """A span that came with an import, and that no person has confirmed."""

    start: Number
    end: Number
    label: Id
    confidence: float


class Suggested(Struct, array_like=True, forbid_unknown_fields=True, gc=False):
    """A suggestion that an annotation's author was shown."""

    start: Id
    end: Id
    label: Id
    confidence: float
    #: See `SuggesterId.source`.
    source: Name


class Signature(Struct):
    """What the header of every version has."""

    format: str
    version: int


class EarlierScope(Struct, array_like=True, forbid_unknown_fields=True):
    until_version: Number
    applies_to: list[Id] | None
    pairs: list[tuple[Id, Id]] | None


class Label(Struct, omit_defaults=True):
    id: Id
    #: The fields that the API takes for a new label of spans.
    fields: dict[str, Any]
    since_version: Number
    retired: bool
    merged_into: Id | None
    absences: Annotated[list[Absence], Meta(max_length=10_000)] = []
    kind: LabelKind = LabelKind.SPAN
    applies_to: list[Id] | None = None
    pairs: list[tuple[Id, Id]] | None = None
    earlier_scopes: Annotated[list[EarlierScope], Meta(max_length=10_000)] = []
    is_default: bool = False


class Round(Struct):
    number: Number
    name: Annotated[str, Meta(max_length=100)]
    guidelines_version: Number
    started_at: Time
    labels_version: Number | None = None


class Author(Struct):
    id: Id
    name: Name
    had_account: bool


class Terminology(Struct):
    name: Name
    #: How many `Concept` rows follow.
    codes: Annotated[int, Meta(ge=0, le=MOST_ROWS)]


class Header(Signature):
    #: The fields that the API takes for a project's settings.
    settings: dict[str, Any]
    guidelines: str
    labels_version: Number
    guidelines_version: Number
    round: Number
    labels: Annotated[list[Label], Meta(max_length=10_000)]
    rounds: Annotated[list[Round], Meta(max_length=10_000)]
    authors: Annotated[list[Author], Meta(max_length=100_000)]
    #: How many sentences there were when the writing began.
    sentences: Number
    agreement_threshold: Annotated[float, Meta(ge=0, le=1)] | None = None
    terminology: Terminology | None = None


class Guidelines(Struct, tag="guidelines"):
    version: Number
    text: str


class Concept(Struct, tag="concept", omit_defaults=True, gc=False):
    code: Annotated[str, Meta(min_length=1, max_length=CODE_CHARACTERS)]
    name: str
    synonyms: tuple[str, ...] = ()


class Annotation(Struct, omit_defaults=True, gc=False):
    author: Id
    spans: StoredMarkup
    round: Number
    labels_version: Number
    guidelines_version: Number
    created_at: Time
    suggested: list[Suggested] | None = None
    seconds: Annotated[float, Meta(ge=0)] | None = None
    is_trusted: bool = False
    is_check: bool = False
    repeats: Literal["", "own", "any"] = ""
    is_independent: bool = True
    edits: Edits | None = None
    is_completion: bool = False
    in_pass: InPass | None = None
    imported: bool = False


class Decision(Struct, omit_defaults=True, gc=False):
    author: Id
    #: None for a bulk fix that has `edits`.
    spans: StoredMarkup | None
    #: How many of the sentence's annotations came before it.
    after: Number
    labels_version: Number
    created_at: Time
    comment: str = ""
    edits: Edits | None = None
    example: str = ""
    in_bulk: bool = False
    undone_at: Time | None = None


class Comment(Struct, omit_defaults=True, gc=False):
    author: Id
    text: str
    created_at: Time
    is_flag: bool = False
    answered_at: Time | None = None
    answered_by: Id | None = None
    reply: str = ""
    #: Which of the sentence's decisions answered it, counting from 1.
    decision: Number | None = None


class Document(Struct, tag="document", omit_defaults=True, gc=False):
    digest: Annotated[int, Meta(ge=-(2**63), le=2**63 - 1)]
    name: str = ""
    source: Name = ""
    meta: dict[str, Any] | None = None


class Sentence(Struct, tag="sentence", omit_defaults=True, gc=False):
    """It belongs to the document before it. Its state and accepted spans follow from its work."""

    text: Annotated[str, Meta(min_length=1)]
    split: Literal["train", "dev", "test"]
    offset: Number = 0
    role: Annotated[str, Meta(max_length=20)] = ""
    needed: Annotated[int, Meta(ge=0, le=2**15 - 1)] = 0
    is_check: bool = False
    accepted_at: Time | None = None
    suggestions: list[Suggestion] | None = None
    review_waived: bool = False
    meta: dict[str, Any] | None = None
    #: Each of these three lists is in the order in which its items were made.
    annotations: list[Annotation] = []
    decisions: list[Decision] = []
    comments: list[Comment] = []
    #: The authors who have seen others' answers to it, or a reviewer's words about it.
    informed: list[Id] = []


class End(Struct, tag="end"):
    sentences: Number


Row = Guidelines | Concept | Document | Sentence | End
