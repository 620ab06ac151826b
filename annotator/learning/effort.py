"""What suggestions are worth to the people who label, from their latest work."""

from collections import Counter
from collections.abc import Sequence
from statistics import median
from typing import Any

from django.db.models import Exists, OuterRef
from django.db.models.functions import Length

from annotator.labelling.models import Annotation
from annotator.projects.models import Project
from nermodels.metrics.counts import ratio
from nermodels.simulation.effort import count_corrections
from nermodels.spans import Span

LATEST = 2000


def measure_effort(project: Project) -> dict[str, Any]:
    same = {"sentence": OuterRef("sentence"), "author": OuterRef("author")}
    earlier = Annotation.objects.filter(**same, pk__lt=OuterRef("pk"))
    first_answers = Annotation.objects.filter(~Exists(earlier), project=project, changeset=None)
    rows = first_answers.order_by("-pk").values_list(
        "spans", "suggested", "seconds", Length("sentence__text")
    )
    shown, kept, totals = Counter[str](), Counter[str](), Counter[str]()
    times: dict[bool, list[tuple[float, int]]] = {True: [], False: []}
    for stored, suggested, seconds, length in rows[:LATEST]:
        if seconds and suggested != []:  # one that was offered nothing belongs to neither side
            times[suggested is not None].append((seconds, length))
        if suggested is None:
            continue
        spans, offered = {Span(*span) for span in stored}, [Span(*s[:3]) for s in suggested]
        corrections = count_corrections(spans, offered)
        totals.update(sentences=1, spans=len(spans), corrections=corrections, right=not corrections)
        for span, (*_, source) in zip(offered, suggested, strict=True):
            model = source.partition(" ")[0]  # without its version
            shown[model] += 1
            kept[model] += span in spans
    return {
        "sentences": totals["sentences"],
        "suggestions": shown.total(),
        "accepted_share": ratio(kept.total(), shown.total()),
        "untouched_share": ratio(totals["right"], totals["sentences"]),
        "corrections_per_span": ratio(totals["corrections"], totals["spans"]),
        "sources": [
            {"name": name, "suggestions": count, "accepted_share": kept[name] / count}
            for name, count in shown.most_common()
        ],
        "assisted": _pace(times[True]),
        "unassisted": _pace(times[False]),
    }


def _pace(times: Sequence[tuple[float, int]]) -> dict[str, Any] | None:
    """Medians, since a sentence left open over lunch would swamp a mean."""
    if not times:
        return None
    return {
        "sentences": len(times),
        "seconds": median(seconds for seconds, _ in times),
        "seconds_per_100_characters": median(100 * seconds / max(n, 1) for seconds, n in times),
    }
