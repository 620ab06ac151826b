"""Counting the sentences that an import leaves to a reviewer, since their annotations differ."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain

from annotator.exchange.importing.plan import ImportPlan
from annotator.exchange.importing.planned_labels import PlannedLabels
from annotator.exchange.importing.stored_documents import ACCEPTED
from annotator.labelling.consensus import Answer, consensus


def count_differing(plan: ImportPlan, planned: PlannedLabels) -> int:
    """It waits for the whole plan, since only that shows what each file knows nothing of."""
    if not plan.counts["added_to_known"]:
        return 0
    return sum(
        any(answer.markup != answers[0].markup for answer in answers)
        and consensus(answers, planned.labels) is None
        for answers in chain(_of_stored_sentences(plan, planned), _of_new_sentences(plan, planned))
    )


def _of_new_sentences(plan: ImportPlan, planned: PlannedLabels) -> Iterator[list[Answer]]:
    for document in plan.new_documents:
        for sentence in document.sentences:
            if len(sentence.annotations) > 1:
                yield [
                    planned.answer(author, markup, sentence.unknown_labels.get(author, ()))
                    for author, markup in sentence.annotations.items()
                ]


def _of_stored_sentences(plan: ImportPlan, planned: PlannedLabels) -> Iterator[list[Answer]]:
    uploaded: dict[int, dict[str, Answer]] = defaultdict(dict)
    for (pk, author), each in plan.annotations.items():
        if not each.repeats:
            uploaded[pk][author] = planned.answer(author, each.markup, each.unknown_labels)
    for pk, new in uploaded.items():
        earlier = {name: each.answer() for name, each in plan.stored_work.get(pk, {}).items()}
        accepted = earlier.pop(ACCEPTED, None)
        unrevised = [answer for name, answer in earlier.items() if name not in new]
        # Accepted markup speaks for all earlier work, unless that work is what is being revised.
        if accepted and (unrevised or all(a.markup != accepted.markup for a in earlier.values())):
            unrevised = [accepted]
        yield [*unrevised, *new.values()]
