"""These views show accepted spans or other people's answers, so each needs a reviewer at least.

Modules that need numpy are imported on first use, which keeps an idle site small.
"""

from typing import Any

from django.db.models import Exists, OuterRef
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema

from annotator.api.views import Access, endpoint
from annotator.corpus.models import Sentence, hidden_changesets
from annotator.labelling.exposure import record_seen
from annotator.labelling.models import Annotation
from annotator.projects.access import ProjectView
from annotator.search import serializers
from annotator.search.sentence_history import history_of
from annotator.search.terms import frequent_terms

SOURCES_OFFERED = 1000


class SentenceSearch(ProjectView):
    @extend_schema(operation_id="projects_sentences_search")
    @endpoint(
        Access.REVIEWER, query=serializers.SearchQuery, returns=serializers.SearchResultSerializer
    )
    def get(self, query: dict[str, Any]) -> dict[str, Any]:
        """The sentences that pass every filter, in the order of import."""
        from annotator.search.sentences import Filters, search

        paging = {name: query.pop(name) for name in ("offset", "limit")}
        return search(self.project, Filters.from_query(query), **paging)


class Facets(ProjectView):
    @endpoint(Access.REVIEWER, returns=serializers.FacetsSerializer)
    def get(self) -> dict[str, Any]:
        """The people who have answered a sentence, and the sources, to search by."""
        from annotator.search.index import counts_of

        sources = counts_of(self.project).sentences_by_source().most_common(SOURCES_OFFERED)
        answers = Annotation.objects.current(self.project).filter(author=OuterRef("pk"))
        # Undoing an import hides its own annotations, but not other people's on its sentences.
        answers = answers.exclude(sentence__changeset__in=hidden_changesets(self.project))
        return {
            "authors": self.project.author_set.filter(Exists(answers)).order_by("name"),
            "sources": [source for source, _ in sources if source],
        }


class SentenceHistory(ProjectView):
    @endpoint(Access.REVIEWER, returns=serializers.SentenceHistorySerializer)
    def get(self, sentence_id: int) -> dict[str, Any]:
        """A sentence with every revision, decision and comment."""
        sentences = Sentence.objects.of(self.project).select_related("document")
        history = history_of(self.project, get_object_or_404(sentences, pk=sentence_id))
        record_seen(self.project, self.user, [sentence_id])
        return history


class Terms(ProjectView):
    @endpoint(
        Access.REVIEWER,
        query=serializers.FrequentTermsQuery,
        returns=serializers.FrequentTermsSerializer,
    )
    def get(self, query: dict[str, Any]) -> dict[str, Any]:
        """The texts of accepted spans, most frequent first."""
        return frequent_terms(self.project, **query)
