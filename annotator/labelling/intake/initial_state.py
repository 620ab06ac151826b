"""The state in which a new sentence is stored, which follows from the work that comes with it."""

from collections.abc import Collection, Sequence

from msgspec import Struct

from annotator.corpus.models import Sentence
from annotator.labelling.consensus import Acceptance, Answer, acceptance_of
from annotator.labelling.edits import AnyEdit
from annotator.labelling.history import History
from annotator.labelling.intake.rows import NewSentence
from annotator.labelling.models import InPass
from annotator.projects.label_set import LabelSet
from nermodels.markup import Markup


class InitialState(Struct, gc=False):
    acceptance: Acceptance
    people: int
    #: Which annotations are their authors' latest, counting from 1.
    current: Collection[int]


class _AnnotationEvent(Struct, gc=False):
    """An annotation as `History` reads it. It has no id yet, so its number stands in for one."""

    pk: int
    author_id: int
    changeset_id: int | None
    markup: Markup[int]
    edits: Sequence[AnyEdit] | None
    labels_version: int
    is_completion: bool
    is_trusted: bool
    is_check: bool
    repeats: str
    in_pass: InPass | None
    #: A repeat is listed in its place already.
    place: None = None


class _DecisionEvent(Struct, gc=False):
    pk: int
    through: int
    labels_version: int
    markup: Markup[int] | None
    edits: Sequence[AnyEdit] | None


_UNLABELLED = InitialState(Acceptance(Sentence.State.OPEN), 0, ())


def initial_state(
    sentence: NewSentence,
    labels: LabelSet,
    *,
    changeset_id: int,
    default_version: int,
    require_review: bool,
) -> InitialState:
    annotations, needed = sentence.annotations, sentence.needed
    review = require_review and not sentence.review_waived
    # Nearly every sentence has one plain annotation or none, and so no history to fold.
    if not annotations and not sentence.decisions:
        return _UNLABELLED
    if len(annotations) == 1 and not sentence.decisions:
        only = annotations[0]
        if not (only.is_check or only.is_completion):
            version = default_version if only.labels_version is None else only.labels_version
            answers = [Answer(only.markup, (version,), only.is_trusted)]
            acceptance = acceptance_of(
                answers, labels, people=1, needed=needed, require_review=review
            )
            return InitialState(acceptance, 1, (1,))
    history = History(
        (
            _AnnotationEvent(
                number, a.author_id, changeset_id if a.is_imported else None, a.markup, a.edits,
                default_version if a.labels_version is None else a.labels_version,
                a.is_completion, a.is_trusted, a.is_check, a.repeats, a.in_pass,
            )
            for number, a in enumerate(annotations, 1)
        ),
        (
            _DecisionEvent(number, d.after, d.labels_version, d.markup, d.edits)
            for number, d in enumerate(sentence.decisions, 1)
            if not d.undone_at
        ),
        labels,
    )  # fmt: skip
    current = {annotation.pk for annotation in history.current.values()}
    acceptance = history.acceptance(needed=needed, require_review=review)
    return InitialState(acceptance, history.people, current)
