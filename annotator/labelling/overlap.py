"""Which sentences are labelled by more than one person."""

from annotator.corpus.models import Sentence, Split
from annotator.labelling import lookups
from annotator.labelling.authors import overlap_people
from annotator.labelling.models import Claim
from annotator.prepared import update_row
from annotator.projects.models import Project

# Only the low digits of a sentence's shuffle key decide whether it is shared. The whole key gives
# the queue's random order, so using that would put all of the shared sentences first.
LOW_DIGITS = 2**24


def people_wanted(project: Project, sentence: Sentence) -> int:
    shared = (
        sentence.split == Split.TEST
        or sentence.shuffle_key * LOW_DIGITS % 1 < project.overlap_share
    )
    return overlap_people(project) if shared else 1


def update_need(project: Project, sentence: Sentence) -> bool:
    """Work out again how many people a sentence needs, and return whether `needed` changed.

    It needs its overlap, and enough more that everyone to whom it is assigned gets to answer.
    """
    involved = {c.author_id for c in lookups.claims([sentence.pk]) if c.kind == Claim.Kind.ASSIGNED}
    if involved:
        answers = lookups.annotations([sentence.pk])
        involved |= {a.author_id for a in answers if a.is_current and not a.is_check}
    return set_need(sentence, max(people_wanted(project, sentence), len(involved)))


def set_need(sentence: Sentence, needed: int) -> bool:
    if needed == max(sentence.needed, 1):
        return False
    update_row(sentence, needed=needed)
    return True
