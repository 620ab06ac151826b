"""Keeping each sentence's row, and the entity index, up to date with its history."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any, Literal

from django.db import transaction
from django.utils import timezone

from annotator.bulk import batched
from annotator.corpus.clock import tick
from annotator.corpus.entities import index_entities
from annotator.corpus.models import Entity, Sentence
from annotator.labelling import lookups
from annotator.labelling.consensus import Acceptance
from annotator.labelling.history import History
from annotator.labelling.models import Annotation, Claim, Decision, PassCase
from annotator.labelling.overlap import update_need
from annotator.prepared import update_row
from annotator.projects.label_set import LabelSet
from annotator.projects.models import Project

State = Sentence.State
SETTLE_BATCH = 50
#: Why sentences are being settled. "work" raises their `worked_revision`, so that a bulk fix which
#: was prepared earlier skips them. "labels" does so only where the markup now reads differently.
Cause = Literal["work", "fix", "labels"]


def histories(project: Project, ids: list[int], labels: LabelSet) -> dict[int, History]:
    """Fold the live events of a few sentences."""
    return _fold(project, ids, lookups.annotations(ids), labels)


def _fold(
    project: Project, ids: list[int], rows: list[Annotation], labels: LabelSet
) -> dict[int, History]:
    hidden = {changeset.pk for changeset in lookups.hidden(project)}
    annotations: dict[int, list[Annotation]] = defaultdict(list)
    decisions: dict[int, list[Decision]] = defaultdict(list)
    for annotation in rows:
        if annotation.changeset_id not in hidden:
            annotations[annotation.sentence_id].append(annotation)
    for decision in lookups.decisions(ids):
        if decision.changeset_id not in hidden:
            decisions[decision.sentence_id].append(decision)
    return {pk: History(annotations[pk], decisions[pk], labels) for pk in ids}


def sentence_acceptance(project: Project, sentence: Sentence, history: History) -> Acceptance:
    review = project.require_review and not sentence.review_waived
    return history.acceptance(needed=sentence.needed, require_review=review)


def settle(
    project: Project,
    sentence_ids: Iterable[int],
    labels: LabelSet | None = None,
    *,
    cause: Cause = "work",
) -> None:
    """Bring sentences up to date, in transactions short enough to keep nobody waiting."""
    for batch in batched(sentence_ids, SETTLE_BATCH):
        with transaction.atomic(savepoint=False):
            revision = tick(project)
            _settle(project, batch, labels or LabelSet(project), revision, cause)


def _settle(
    project: Project, ids: list[int], labels: LabelSet, revision: int, cause: Cause
) -> None:
    rows = lookups.annotations(ids)
    folded = _fold(project, ids, rows, labels)
    _mark_current(rows, {a.pk for history in folded.values() for a in history.current.values()})
    outdated, changed = [], []
    in_passes = {annotation.sentence_id for annotation in rows if annotation.in_pass}
    for sentence in lookups.sentences(ids):
        history = folded[sentence.pk]
        found = sentence_acceptance(project, sentence, history)
        # Changes to the team skip finished sentences, so `needed` may be stale when one reopens.
        reopened = found.state == State.PARTIAL and sentence.state not in Sentence.UNFINISHED
        if reopened and update_need(project, sentence):
            found = sentence_acceptance(project, sentence, history)
        changes: dict[str, Any] = {**found._asdict(), "answers": history.people}
        changes["revision"] = revision
        shown = sentence.markup and labels.resolve(sentence.markup)
        if cause == "work" or (cause == "labels" and found.markup != shown):
            changes["worked_revision"] = revision
        if found.markup != sentence.markup:
            changes["accepted_at"] = None if found.markup is None else timezone.now()
            changed.append(sentence)
            if sentence.markup and sentence.markup.spans:
                outdated.append(sentence.pk)
        if sentence.is_check and found.state in Sentence.UNFINISHED:  # its known answer is gone
            changes["is_check"] = False
        if found.state == State.OPEN and sentence.state != State.OPEN:
            # A requeue asks someone to complete the accepted spans, and those are gone.
            sentence.claims.filter(kind=Claim.Kind.REQUEUED).delete()
        elif reopened and found.state == State.PARTIAL:
            # A pass waits for accepted spans, and would keep its people from labelling them.
            sentence.claims.filter(pass_from__isnull=False).delete()
        update_row(sentence, **changes)
        if sentence.pk in in_passes:
            _update_pass_case(sentence, history)
    if outdated:
        Entity.objects.filter(sentence__in=outdated).delete()
    index_entities(project, ((s.pk, s.changeset_id, s.text, s.markup) for s in changed if s.markup))


def _update_pass_case(sentence: Sentence, history: History) -> None:
    PassCase.objects.filter(sentence=sentence).delete()
    if sentence.state == State.ACCEPTED and (state := history.pass_state):
        PassCase.objects.create(sentence=sentence, project_id=sentence.project_id, state=state)


def _mark_current(rows: list[Annotation], current: set[int]) -> None:
    marked = {annotation.pk for annotation in rows if annotation.is_current}
    for is_current, wrong in ((False, marked - current), (True, current - marked)):
        if wrong:
            Annotation.objects.filter(pk__in=wrong).update(is_current=is_current)
