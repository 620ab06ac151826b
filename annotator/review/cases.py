"""A sentence as a reviewer sees it: everyone's spans, how they differ, and a proposal."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from django.db.models import F

from annotator.corpus.models import Sentence
from annotator.corpus.reading import surroundings
from annotator.labelling.acceptance import histories
from annotator.labelling.models import Claim, Comment, Decision
from annotator.projects.labels import LabelSet
from annotator.projects.models import Project
from annotator.review.comparing import current_work
from annotator.review.proposals import merger_of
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
    standing = Decision.objects.by_reviewers(project).filter(sentence__in=sentences)
    decisions: dict[int, dict[str, Any]] = {
        row["sentence"]: {**row, "spans": labels.resolve(row["spans"])}
        for row in standing.order_by("id").values(
            "id", "sentence", "spans", "comment", "created_at", by=F("author__name")
        )
    }
    folded = histories(project, list(sentences), labels)
    sent_back = Claim.objects.filter(sentence__in=sentences, kind=Claim.Kind.SENT_BACK)
    awaited = set(sent_back.values_list("sentence", "author"))
    comments = defaultdict(list)
    said = Comment.objects.filter(sentence__in=sentences).order_by("id")
    for row in said.values("sentence", "text", "is_flag", "created_at", by=F("author__name")):
        comments[row["sentence"]].append(row)

    cases = []
    for sentence in (sentences[pk] for pk in ids if pk in sentences):
        decision, history = decisions.get(sentence.pk), folded[sentence.pk]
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
        if history.decided:
            readings += [labels.named(each.spans) for each in history.decided]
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
                "decision": decision,
                "decided": [labels.resolve(each.spans) for each in history.decided],
                "comments": comments[sentence.pk],
            }
        )
    return cases


def open_cases(project: Project, ids: Sequence[int]) -> list[dict[str, Any]]:
    """Describe sentences, with the spans that a reviewer starts from."""
    labels = LabelSet(project)
    merger = merger_of(project, labels)
    cases = describe_cases(project, ids)
    for case in cases:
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
