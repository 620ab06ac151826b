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
from nermodels.suggestions.proposals import SuggesterId, SuggesterKind

LATEST = 2000


def measure_effort(project: Project) -> dict[str, Any]:
    same = {"sentence": OuterRef("sentence"), "author": OuterRef("author")}
    earlier = Annotation.objects.filter(**same, pk__lt=OuterRef("pk"))
    first_answers = Annotation.objects.filter(~Exists(earlier), project=project, changeset=None)
    rows = first_answers.order_by("-pk").values_list(
        "markup", "suggested", "seconds", Length("sentence__text")
    )
    shown, kept, totals = Counter[SuggesterId](), Counter[SuggesterId](), Counter[str]()
    times: dict[bool, list[tuple[float, int]]] = {True: [], False: []}
    for markup, suggested, seconds, length in rows[:LATEST]:
        # A sentence that might have had suggestions, and had none, is timed on neither side.
        if seconds and suggested != []:
            times[suggested is not None].append((seconds, length))
        if suggested is None:
            continue
        spans = markup.bare_spans()
        corrections = count_corrections(spans, (each.span for each in suggested))
        totals.update(sentences=1, spans=len(spans), corrections=corrections, right=not corrections)
        for each in suggested:
            group = _reported_as(each.suggester)
            shown[group] += 1
            kept[group] += each.span in spans
    return {
        "sentences": totals["sentences"],
        "suggestions": shown.total(),
        "accepted_share": ratio(kept.total(), shown.total()),
        "untouched_share": ratio(totals["right"], totals["sentences"]),
        "corrections_per_span": ratio(totals["corrections"], totals["spans"]),
        "sources": [
            {
                "kind": group.kind,
                "name": group.name,
                "suggestions": count,
                "accepted_share": kept[group] / count,
            }
            for group, count in shown.most_common()
        ],
        "assisted": _pace(times[True]),
        "unassisted": _pace(times[False]),
    }


def _reported_as(suggester: SuggesterId) -> SuggesterId:
    """A suggester's versions count together, and term lists count with the lexicon."""
    is_list = suggester.kind == SuggesterKind.TERM_LIST
    return SuggesterId(SuggesterKind.LEXICON if is_list else suggester.kind, suggester.name)


def _pace(times: Sequence[tuple[float, int]]) -> dict[str, Any] | None:
    """Medians, since a sentence left open over lunch would swamp a mean."""
    if not times:
        return None
    return {
        "sentences": len(times),
        "seconds": median(seconds for seconds, _ in times),
        "seconds_per_100_characters": median(100 * seconds / max(n, 1) for seconds, n in times),
    }
