"""How far a project has come, when it will finish, and what its corpus holds."""

import math
from collections import Counter, defaultdict
from datetime import UTC, date, datetime, timedelta
from typing import Any

from django.db.models import Count, Q
from django.utils import timezone

from annotator.corpus.models import Sentence, Split
from annotator.dashboard.layers import accepted_by_version, layer_figures
from annotator.labelling.authors import overlap_people
from annotator.labelling.models import Claim, PassCase
from annotator.projects.label_set import LabelSet
from annotator.projects.models import Project
from annotator.review.queue import LISTS, waiting
from annotator.search.index import SLOT_SECONDS, Counts, counts_of

State = Sentence.State
DAYS_SHOWN = 28
PACE_DAYS = 14
#: Fewer answers than this say nothing about a pace.
LEAST_ANSWERS = 10
#: No expected finish is given beyond this many days.
FURTHEST_DAYS = 36_500
#: Entities of this length or more share the last bar of a histogram.
HISTOGRAM_BARS = 15
SOURCES_SHOWN = 20


def dashboard_of(project: Project, *, utc_offset: int) -> dict[str, Any]:
    """`utc_offset` is the reader's, in minutes east of Greenwich."""
    counts, labels = counts_of(project), LabelSet(project)
    states = dict.fromkeys(State.values, 0)
    held_out = 0
    for group, count in counts.sentences.items():
        states[group.state] += count
        held_out += count * (group.split == Split.TEST)
    remaining = _answers_remaining(project, counts)
    return {
        "total": sum(states.values()),
        "states": states,
        "held_out": held_out,
        "remaining": remaining,
        "waiting": _waiting(project, counts, states),
        **_pace(counts, remaining, timedelta(minutes=utc_offset)),
        "labels": _by_label(counts, labels),
        **({"layers": layer_figures(project, counts, labels)} if labels.layers else {}),
        **_by_source(counts, labels),
    }


def _waiting(project: Project, counts: Counts, states: dict[str, int]) -> dict[str, int]:
    """The length of each list on the review page. One that must be empty costs no query."""
    # A sentence whose pass waits for review is still accepted, under its earlier version.
    has_earlier = any(version < project.labels_version for version in accepted_by_version(counts))
    in_passes = PassCase.objects.filter(project=project).count() if has_earlier else 0
    upper_bounds = {
        "disputed": states[State.DISPUTED] + in_passes,
        "unreviewed": states[State.UNREVIEWED] + states[State.PARTIAL] + in_passes,
    }
    return {name: upper_bounds.get(name, 1) and waiting(project, name).count() for name in LISTS}


def _answers_remaining(project: Project, counts: Counts) -> int:
    """How many more answers the project expects: the pool's, and those given to people."""
    people = overlap_people(project)

    def expected(split: str, assignees: int) -> float:
        """The answers that an unlabelled sentence will get, on average."""
        share = 1 if split == Split.TEST else project.overlap_share
        return share * max(people, assignees) + (1 - share) * max(1, assignees)

    remaining = 0.0
    for group, count in counts.sentences.items():
        is_open = group.state == State.OPEN
        remaining += count * (expected(group.split, 0) if is_open else group.missing_answers)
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
    for entity, count in counts.entities.items():
        if entity.label in labels.successors:
            lengths[labels.successors[entity.label]][entity.length] += count
    versions = accepted_by_version(counts)
    return [
        {
            "label": label.pk,
            **_length_figures(lengths[label.pk]),
            "unknown_in": sum(
                n for version, n in versions.items() if not labels.knows(version, label.pk)
            ),
        }
        for label in labels.active
    ]


def _by_source(counts: Counts, labels: LabelSet) -> dict[str, Any]:
    sizes = counts.sentences_by_source()
    rows: dict[str, Any] = {
        source: {"accepted": 0, "labels": Counter(), "lengths": Counter()}
        for source, _ in sizes.most_common(SOURCES_SHOWN)
    }
    for group, count in counts.sentences.items():
        if group.source in rows and group.state == State.ACCEPTED:
            rows[group.source]["accepted"] += count
    for entity, count in counts.entities.items():
        if entity.source in rows and entity.label in labels.successors:
            rows[entity.source]["labels"][labels.successors[entity.label]] += count
            rows[entity.source]["lengths"][entity.length] += count
    sources = [
        {
            "source": source,
            "sentences": sizes[source],
            "accepted": row["accepted"],
            "labels": [{"label": pk, "count": n} for pk, n in sorted(row["labels"].items())],
            **_length_figures(row["lengths"]),
        }
        for source, row in rows.items()
    ]
    return {"sources": sources, "more_sources": len(sizes) - len(rows)}


def _length_figures(lengths: Counter[int]) -> dict[str, Any]:
    total = lengths.total()
    histogram = [0] * HISTOGRAM_BARS
    for length, count in lengths.items():
        histogram[min(length, HISTOGRAM_BARS) - 1] += count
    return {
        "entities": total,
        "mean_length": sum(size * n for size, n in lengths.items()) / total if total else None,
        "longest": max(lengths, default=None),
        "lengths": histogram,
    }
