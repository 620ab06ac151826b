"""The one rule that turns annotations and decisions into a sentence's accepted spans."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from django.db import transaction
from django.utils import timezone

from annotator.bulk import batched
from annotator.corpus.clock import tick
from annotator.corpus.entities import index_entities
from annotator.corpus.models import Entity, Sentence
from annotator.labelling import lookups
from annotator.labelling.models import Annotation, Decision
from annotator.prepared import update_row
from annotator.projects.labels import LabelSet, Stored
from annotator.projects.models import Project

State = Sentence.State
SETTLE_BATCH = 50


class Answer(NamedTuple):
    """What the rule needs of a current annotation. Its labels are resolved."""

    spans: list[Stored]
    labels_version: int
    is_trusted: bool = False
    id: int = 0


class Verdict(NamedTuple):
    state: str
    spans: list[Stored] | None = None
    labels_version: int = 0


def judge(
    answers: Sequence[Answer],
    decision: Decision | None,
    *,
    needed: int,
    require_review: bool,
    labels: LabelSet,
) -> Verdict:
    if decision:
        decided = Answer(labels.resolve(decision.spans), decision.labels_version, is_trusted=True)
        # A later annotation reopens the decision, unless it agrees with it.
        answers = [decided, *(answer for answer in answers if answer.id > decision.through)]
    if not answers:
        return Verdict(State.OPEN)
    newest = answers[0]
    if len(answers) > 1:
        newest = max(answers, key=lambda answer: answer.labels_version)
    elif newest.is_trusted:  # as is every sentence of a large import
        return Verdict(State.ACCEPTED, newest.spans, newest.labels_version)
    if not any(answer.is_trusted for answer in answers):
        if len(answers) < needed:
            return Verdict(State.PARTIAL)
        if len(answers) == 1 and require_review:
            return Verdict(State.UNREVIEWED)
    if all(answer is newest or _agrees(answer, newest, labels) for answer in answers):
        return Verdict(State.ACCEPTED, newest.spans, newest.labels_version)
    return Verdict(State.DISPUTED)


def _agrees(answer: Answer, newest: Answer, labels: LabelSet) -> bool:
    """Whether two answers differ in no more than labels that the older one could not have used."""
    known = [
        span
        for span in newest.spans
        if labels.by_id[span[2]].since_version <= answer.labels_version or span in answer.spans
    ]
    return answer.spans == known


def settle(project: Project, sentence_ids: Iterable[int], labels: LabelSet | None = None) -> None:
    """Bring sentences up to date, in transactions short enough to keep nobody waiting."""
    for batch in batched(sentence_ids, SETTLE_BATCH):
        with transaction.atomic(savepoint=False):
            revision = tick(project)
            _settle(project, batch, labels or LabelSet(project), revision)


def _settle(project: Project, ids: list[int], labels: LabelSet, revision: int) -> None:
    hidden = {changeset.pk for changeset in lookups.hidden(project)}
    answers = _current_answers(ids, hidden, labels)
    decisions = {
        decision.sentence_id: decision
        for decision in lookups.decisions(ids)
        if decision.changeset_id not in hidden
    }
    outdated, respanned = [], []
    for sentence in lookups.sentences(ids):
        verdict = judge(
            answers[sentence.pk],
            decisions.get(sentence.pk),
            needed=sentence.needed,
            require_review=project.require_review,
            labels=labels,
        )
        changes = {**verdict._asdict(), "answers": len(answers[sentence.pk]), "revision": revision}
        if verdict.spans != sentence.spans:
            changes["accepted_at"] = None if verdict.spans is None else timezone.now()
            respanned.append(sentence)
            if sentence.spans:
                outdated.append(sentence.pk)
        update_row(sentence, **changes)
    if outdated:
        Entity.objects.filter(sentence__in=outdated).delete()
    index_entities(project, ((s.pk, s.changeset_id, s.text, s.spans) for s in respanned if s.spans))


def _current_answers(ids: list[int], hidden: set[int], labels: LabelSet) -> dict[int, list[Answer]]:
    """Mark each author's latest annotation as current, and return those that have a say."""
    rows = lookups.annotations(ids)
    latest = {(a.sentence_id, a.author_id): a for a in rows if a.changeset_id not in hidden}
    current, marked = {a.pk for a in latest.values()}, {a.pk for a in rows if a.is_current}
    for is_current, wrong in ((False, marked - current), (True, current - marked)):
        if wrong:
            Annotation.objects.filter(pk__in=wrong).update(is_current=is_current)
    answers = defaultdict(list)
    for a in latest.values():
        if not a.is_check:
            answer = Answer(labels.resolve(a.spans), a.labels_version, a.is_trusted, a.pk)
            answers[a.sentence_id].append(answer)
    return answers
