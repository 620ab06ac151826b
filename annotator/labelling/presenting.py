"""What the editor is given for a sentence. It never includes another person's annotation."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from annotator.corpus.models import Sentence
from annotator.corpus.reading import surroundings
from annotator.labelling import lookups
from annotator.labelling.models import Author, Claim
from annotator.projects.labels import LabelSet
from annotator.projects.models import Project

#: `[start, end, label id, confidence, source]`, in text order and never overlapping.
Suggested = Sequence[Sequence[Any]]
Provider = Callable[[Project, LabelSet, Sequence[Sentence]], Mapping[int, Suggested]]


def imported_suggestions(
    project: Project, labels: LabelSet, sentences: Sequence[Sentence]
) -> dict[int, Suggested]:
    return {
        sentence.pk: [
            [start, end, labels.successors[label], confidence, "import"]
            for start, end, label, confidence in sentence.suggestions or ()
            if label in labels.successors
        ]
        for sentence in sentences
    }


_provider: Provider = imported_suggestions


def set_suggestion_provider(provider: Provider) -> None:
    """Let a higher app supply the suggestions. It is asked only about assisted sentences."""
    global _provider
    _provider = provider


def present(
    project: Project, author: Author, sentences: Sequence[Sentence]
) -> list[dict[str, Any]]:
    if not sentences:
        return []
    labels = LabelSet(project)
    ids = [sentence.pk for sentence in sentences]
    own = {a.sentence_id: a for a in lookups.own_annotations(ids, author)}
    claims = {c.sentence_id: c for c in lookups.claims(ids) if c.author_id == author.pk}
    fresh = [sentence for sentence in sentences if sentence.assisted and sentence.pk not in own]
    suggestions = dict(_provider(project, labels, fresh)) if fresh else {}
    for sentence in fresh:
        claim = claims.get(sentence.pk)
        if claim and claim.kind == Claim.Kind.REQUEUED and sentence.spans is not None:
            suggestions[sentence.pk] = [[*span, 1.0, "accepted"] for span in sentence.spans]
    context = surroundings(list(sentences))
    return [
        {
            "id": sentence.pk,
            "text": sentence.text,
            "role": sentence.role,
            "surroundings": context[sentence.pk],
            "assisted": sentence.assisted,
            "suggestions": suggestions.get(sentence.pk, ()),
            "spans": labels.resolve(own[sentence.pk].spans) if sentence.pk in own else None,
            "save_id": own[sentence.pk].save_id if sentence.pk in own else None,
            "note": claims[sentence.pk].note if sentence.pk in claims else "",
        }
        for sentence in sentences
    ]
