"""The codes that a term was given before, so that one key can give them again."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from typing import Any

from django.db.models import Count

from annotator.corpus.models import Entity, Sentence
from annotator.labelling.models import Annotation, Author
from annotator.projects.models import Project
from annotator.terminology.codes import MAY_TEACH, coded_entities, look_up, unknown_codes

#: How many of a person's latest saves are read. Older ones have mostly been accepted.
OWN_SAVES = 1000
MOST_CHOICES = 5

#: A term, the codes that one span had, and how many spans had just those.
Use = tuple[str, tuple[str, ...], int]


def earlier_codes(
    project: Project, author: Author, sentence: Sentence, terms: Collection[str]
) -> list[dict[str, Any]]:
    """For each term in the sentence, the sets of codes that it has had elsewhere, commonest first.

    A set is left out if a save with it would be refused.
    """
    terms = {term for term in terms if term in sentence.text and len(term) < Entity.MAX_TEXT}
    if not (sentence.assisted and terms):
        return []
    counts: defaultdict[str, Counter[tuple[str, ...]]] = defaultdict(Counter)
    for term, codes, count in (
        *_own_uses(project, author, sentence, terms),  # first, so that they win a tie
        *_accepted_uses(project, sentence, terms),
    ):
        counts[term][codes] += count
    used = {code for sets in counts.values() for codes in sets for code in codes}
    names = {code: concept.name for code, concept in look_up(project, used).items()}
    unknown = unknown_codes(project, used - names.keys())
    return [
        {
            "term": term,
            "codes": [{"code": code, "name": names.get(code, "")} for code in codes],
            "count": count,
        }
        for term in sorted(counts)
        for codes, count in [
            use for use in counts[term].most_common() if unknown.isdisjoint(use[0])
        ][:MOST_CHOICES]
    ]


def _accepted_uses(project: Project, sentence: Sentence, terms: Collection[str]) -> list[Use]:
    entities = coded_entities(project).filter(MAY_TEACH, text__in=terms).exclude(sentence=sentence)
    rows = entities.values_list("text", "codes").annotate(count=Count("*"))
    return sorted((term, tuple(codes), count) for term, codes, count in rows)


def _own_uses(
    project: Project, author: Author, sentence: Sentence, terms: Collection[str]
) -> Iterator[Use]:
    """From saves that still wait for a colleague or a reviewer, latest first."""
    latest = Annotation.objects.filter(project=project, author=author).order_by("-id")
    waiting = (
        Annotation.objects.current(project)
        .filter(MAY_TEACH, pk__in=latest.values("pk")[:OWN_SAVES], is_check=False)
        .exclude(sentence__state=Sentence.State.ACCEPTED)
        .exclude(sentence=sentence)
    )
    for text, markup in waiting.order_by("-id").values_list("sentence__text", "markup"):
        for span in markup.spans:
            if span.codes and (term := text[span.start : span.end]) in terms:
                yield term, tuple(sorted(span.codes)), 1
