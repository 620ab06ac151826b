"""A sentence as a reviewer sees it: everyone's spans, how they differ, and a proposal."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from django.db.models import F

from annotator.corpus.models import Sentence
from annotator.corpus.reading import surroundings
from annotator.labelling.acceptance import histories
from annotator.labelling.history import Answer, History, consensus
from annotator.labelling.models import Author, Claim, Comment, Decision, Exposure
from annotator.projects.label_set import LabelSet, Stored
from annotator.projects.models import Project
from annotator.review.comparing import current_work
from annotator.review.proposals import merger_of
from annotator.review.queue import LISTS, waiting
from nermodels.quality.differences import compare_readings


def describe_cases(project: Project, ids: Sequence[int]) -> list[dict[str, Any]]:
    """Describe those of the sentences that the project has, in the order given."""
    # Sentences are read first. Whatever is saved meanwhile then makes their revision stale, and so
    # cannot be decided over unseen.
    sentences = Sentence.objects.of(project).in_bulk(ids)
    labels = LabelSet(project)
    work = current_work(list(sentences), labels)
    authors = {author.pk: author for author in project.author_set.all()}
    around = surroundings(list(sentences.values()))
    folded = histories(project, list(sentences), labels)
    decisions = standing_decisions(folded, labels)
    sent_back = Claim.objects.filter(sentence__in=sentences, kind=Claim.Kind.SENT_BACK)
    awaited = set(sent_back.values_list("sentence", "author"))
    comments = defaultdict(list)
    said = Comment.objects.filter(sentence__in=sentences).order_by("id")
    for row in said.annotate(by=F("author__name"), answerer=F("answered_by__name")):
        comments[row.sentence_id].append(row)

    cases = []
    for sentence in (sentences[pk] for pk in ids if pk in sentences):
        history, standing = folded[sentence.pk], decisions[sentence.pk]
        decided = _distinct(history.decided, labels)
        answers = [
            {
                "author": reading.person,
                "name": authors[reading.person].name,
                "has_account": authors[reading.person].user_id is not None,
                "spans": labels.stored(reading.spans),
                "assisted": reading.suggested is not None,
                "is_check": is_check,
                "after_decision": bool(history.decided) and reading.person in history.since_decided,
                "sent_back": (sentence.pk, reading.person) in awaited,
            }
            for reading, _, is_check in work[sentence.pk]
        ]
        readings = [each.reading.spans for each in work[sentence.pk]]
        if decided:
            readings += map(labels.named, decided)
        elif sentence.spans is not None and sentence.is_check:
            readings.append(labels.named(sentence.spans))
        cases.append(
            {
                "id": sentence.pk,
                "text": sentence.text,
                "state": sentence.state,
                "revision": sentence.revision,
                "held_out": sentence.split == "test",
                "is_check": sentence.is_check,
                "surroundings": around[sentence.pk],
                "accepted": None if sentence.spans is None else labels.resolve(sentence.spans),
                "answers": answers,
                "differences": compare_readings(readings),
                "decision": standing[-1] if standing else None,
                "earlier_decisions": standing[:-1],
                "decided": decided,
                "comments": comments[sentence.pk],
            }
        )
    return cases


def standing_decisions(
    folded: Mapping[int, History], labels: LabelSet
) -> defaultdict[int, list[dict[str, Any]]]:
    """Each sentence's decisions, oldest first, as they read now and with the fixes after each."""
    decisions = defaultdict[int, list[dict[str, Any]]](list)
    applied = [pk for history in folded.values() for pk in history.outcomes]
    rows = Decision.objects.filter(pk__in=applied).select_related("author", "sentence")
    for row in rows.order_by("id"):
        made = {"by": row.author.name, "created_at": row.created_at}
        earlier = decisions[row.sentence_id]
        if row.changeset_id is None:
            outcomes = _distinct(folded[row.sentence_id].outcomes[row.pk], labels)
            common = [span for span in outcomes[0] if all(span in each for each in outcomes)]
            details = {"id": row.pk, "comment": row.comment, "spans": common, "outcomes": outcomes}
            earlier.append({**made, **details, "later_fixes": []})
        elif earlier and row.edits:
            start, end, label = row.edits[0]  # each is one use of the same term
            term = row.sentence.text[start:end]
            fix = {"term": term, "label": labels.successors.get(label, label)}
            earlier[-1]["later_fixes"].append({**made, **fix})
    return decisions


def _distinct(outcome: Sequence[Answer], labels: LabelSet) -> list[list[Stored]]:
    """One list of spans, unless people differ in a label that has been restored since."""
    agreed = consensus(outcome, labels)
    lists = [labels.resolve(each.spans) for each in ([agreed] if agreed else outcome)]
    return [spans for at, spans in enumerate(lists) if spans not in lists[:at]]


def open_cases(reviewer: Author, ids: Sequence[int]) -> list[dict[str, Any]]:
    """Describe sentences, with the spans that a reviewer starts from and why they wait."""
    project = reviewer.project
    labels = LabelSet(project)
    merger = merger_of(project, labels)
    cases = describe_cases(project, ids)
    lists = {
        name: set(waiting(project, name).filter(pk__in=ids).values_list("pk", flat=True))
        for name in LISTS
    }
    withheld = _withheld(reviewer, ids)
    for case in cases:
        case["lists"] = [name for name in LISTS if case["id"] in lists[name]]
        case["withheld"] = case["id"] in withheld
        readings = {
            str(answer["author"]): labels.named(answer["spans"])
            for answer in case["answers"]
            if not answer["is_check"] and (answer["after_decision"] or not case["decided"])
        }
        for number, spans in enumerate(case["decided"]):
            readings[f"decision {number}"] = labels.named(spans)
        merged = labels.stored(merger.merge(case["text"], readings))
        case["proposal"] = merged if case["accepted"] is None else case["accepted"]
    return cases


def _withheld(reviewer: Author, ids: Sequence[int]) -> set[int]:
    """The unfinished sentences that the queue would deal them, had they not seen the answers."""
    seen = Exposure.objects.filter(author=reviewer, sentence__in=ids).values("sentence")
    unfinished = Sentence.objects.filter(pk__in=seen, state=Sentence.State.PARTIAL)
    others = unfinished.exclude(annotations__author=reviewer).exclude(claims__author=reviewer)
    return set(others.values_list("pk", flat=True))
