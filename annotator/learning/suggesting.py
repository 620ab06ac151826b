"""Suggestions for sentences as they are shown. This runs in the web process, with no model."""

from collections.abc import Sequence

from annotator.corpus.models import Sentence
from annotator.labelling.models import Author
from annotator.projects.label_set import LabelSet
from annotator.projects.models import Project
from annotator.suggestions.store import stored_proposals
from nermodels.suggestions.proposals import SuggestedSpan, gather_proposals


def suggestions_for(
    project: Project, labels: LabelSet, sentences: Sequence[Sentence], author: Author
) -> dict[int, list[SuggestedSpan[int]]]:
    """Combine each sentence's stored proposals with those of the live suggesters."""
    # These load NumPy, which commands and workers should not pay for.
    from annotator.learning.live_lexicons import live_suggesters
    from nermodels.suggestions.combine import combine

    stored, suggestions = stored_proposals([sentence.pk for sentence in sentences]), {}
    with live_suggesters(project, labels, author) as live:
        gathered = gather_proposals(live, [sentence.text for sentence in sentences])
        for sentence, proposals in zip(sentences, gathered, strict=True):
            proposals += (each.map_labels(labels.names) for each in stored[sentence.pk])
            combined = combine(sentence.text, proposals, live.lexicon)
            suggestions[sentence.pk] = [s.with_label(labels.ids[s.label]) for s in combined]
    return suggestions
