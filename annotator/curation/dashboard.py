"""How far a project has come, when it will finish, and what its corpus holds."""

import math
from collections import Counter, defaultdict
from datetime import UTC, date, datetime, timedelta
from typing import Any, NamedTuple

from django.db.models import Count, Q
from django.utils import timezone

from annotator.corpus.models import Sentence, Split
from annotator.curation.catalogue import SLOT_SECONDS, EntityKind, SentenceKind, catalogue_of
from annotator.labelling.authors import overlap_people
from annotator.labelling.models import Claim
from annotator.projects.label_set import LabelSet
from annotator.projects.models import Project
from annotator.review.queue import LISTS, waiting

State = Sentence.State
DAYS_SHOWN = 28
PACE_DAYS = 14
#: Fewer answers than this say nothing about a pace.
LEAST_ANSWERS = 10
FURTHEST_DAYS = 36_500
#: Entities of this length or more share the last bar of a histogram.
LONGEST = 15
SOURCES_SHOWN = 20


class Counts(NamedTuple):
    sentences: dict[SentenceKind, int]
    entities: dict[EntityKind, int]
    answers: dict[int, int]


def counts_of(project: Project) -> Counts:
    with catalogue_of(project) as held:
        return Counts(held.sentences.counts(), held.entities.counts(), dict(held.answers))


def dashboard_of(project: Project, *, utc_offset: int) -> dict[str, Any]:
    """`utc_offset` is the reader's, in minutes east of Greenwich."""
    counts, labels = counts_of(project), LabelSet(project)
    states = dict.fromkeys(State.values, 0)
    held_out = 0
    for (_, state, split, _, _), count in counts.sentences.items():
        states[state] += count
        held_out += count * (split == Split.TEST)
    remaining = _answers_remaining(project, counts)
    return {
        "total": sum(states.values()),
        "states": states,
        "held_out": held_out,
        "remaining": remaining,
        "waiting": _waiting(project, states),
        **_pace(counts, remaining, timedelta(minutes=utc_offset)),
        "labels": _by_label(counts, labels),
        **_by_source(counts, labels),
    }


def _waiting(project: Project, states: dict[str, int]) -> dict[str, int]:
    """How long each reviewers' list is. One that the states show to be empty costs no query."""
    most = {
        "disputed": states[State.DISPUTED],
        "unreviewed": states[State.UNREVIEWED] + states[State.PARTIAL],
    }
    return {name: most.get(name, 1) and waiting(project, name).count() for name in LISTS}


def _answers_remaining(project: Project, counts: Counts) -> int:
    people = overlap_people(project)

    def expected(split: str, assignees: int) -> float:
        """The answers that an unlabelled sentence will get, on average."""
        share = 1 if split == Split.TEST else project.overlap_share
        return share * max(people, assignees) + (1 - share) * max(1, assignees)

    remaining = 0.0
    for (_, state, split, _, missing), count in counts.sentences.items():
        remaining += count * (expected(split, 0) if state == State.OPEN else missing)
    # Assignees supply the answers that their sentence needs anyway, and then any beyond those.
    if not Claim.objects.filter(author__project=project, kind__in=Claim.GIVEN).exists():
        return round(remaining)
    given = Claim.objects.of(project).filter(kind__in=Claim.GIVEN)
    first_answers = Q(kind=Claim.Kind.ASSIGNED, sentence__state__in=Sentence.UNFINISHED)
    fields = (f"sentence__{name}" for name in ("id", "state", "split", "needed", "answers"))
    assigned = given.filter(first_answers).values_list(*fields).annotate(Count("id"))
    for _, state, split, needed, answers, assignees in assigned:
        if state == State.OPEN:
            remaining += expected(split, assignees) - expected(split, 0)
        else:
            remaining += max(0, assignees - (needed - answers))
    return round(remaining) + given.exclude(first_answers).count()


def _pace(counts: Counts, remaining: int, offset: timedelta) -> dict[str, Any]:
    today = (timezone.now() + offset).date()
    daily: Counter[date] = Counter()
    for slot, count in counts.answers.items():
        daily[(datetime.fromtimestamp(slot * SLOT_SECONDS, UTC) + offset).date()] += count
    days = [today - timedelta(days=ago) for ago in reversed(range(DAYS_SHOWN))]
    # Days off count, since the finish is a date; days before the work began do not.
    began = min(daily, default=today)
    recent = [daily[day] for day in days[-PACE_DAYS:] if day >= began]
    pace = sum(recent) / len(recent) if sum(recent) >= LEAST_ANSWERS else None
    finish = None
    if pace and remaining and remaining / pace < FURTHEST_DAYS:
        finish = today + timedelta(days=math.ceil(remaining / pace))
    return {
        "days": [{"date": day, "answers": daily[day]} for day in days],
        "pace": pace,
        "pace_days": len(recent),
        "finish": finish,
    }


def _by_label(counts: Counts, labels: LabelSet) -> list[dict[str, Any]]:
    lengths: dict[int, Counter[int]] = defaultdict(Counter)
    for (_, label, length), count in counts.entities.items():
        if label in labels.successors:
            lengths[labels.successors[label]][length] += count
    versions: Counter[int] = Counter()
    for (_, state, _, version, _), count in counts.sentences.items():
        versions[version] += count * (state == State.ACCEPTED)
    return [
        {
            "label": label.pk,
            **_lengths(lengths[label.pk]),
            "unknown_in": sum(
                n for version, n in versions.items() if not labels.knows(version, label.pk)
            ),
        }
        for label in labels.active
    ]


def _by_source(counts: Counts, labels: LabelSet) -> dict[str, Any]:
    sizes = source_sizes(counts)
    rows: dict[str, Any] = {
        source: {"accepted": 0, "labels": Counter(), "lengths": Counter()}
        for source, _ in sizes.most_common(SOURCES_SHOWN)
    }
    for (source, state, *_), count in counts.sentences.items():
        if source in rows and state == State.ACCEPTED:
            rows[source]["accepted"] += count
    for (source, label, length), count in counts.entities.items():
        if source in rows and label in labels.successors:
            rows[source]["labels"][labels.successors[label]] += count
            rows[source]["lengths"][length] += count
    sources = [
        {
            "source": source,
            "sentences": sizes[source],
            "accepted": row["accepted"],
            "labels": [{"label": pk, "count": n} for pk, n in sorted(row["labels"].items())],
            **_lengths(row["lengths"]),
        }
        for source, row in rows.items()
    ]
    return {"sources": sources, "more_sources": len(sizes) - len(rows)}


def source_sizes(counts: Counts) -> Counter[str]:
    sizes: Counter[str] = Counter()
    for (source, *_), count in counts.sentences.items():
        sizes[source] += count
    return sizes


def _lengths(lengths: Counter[int]) -> dict[str, Any]:
    total = lengths.total()
    histogram = [0] * LONGEST
    for length, count in lengths.items():
        histogram[min(length, LONGEST) - 1] += count
    return {
        "entities": total,
        "mean_length": sum(size * n for size, n in lengths.items()) / total if total else None,
        "longest": max(lengths, default=None),
        "lengths": histogram,
    }
