from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema

from annotator.api.views import Access, endpoint
from annotator.corpus.models import Sentence
from annotator.curation import serializers as shapes
from annotator.curation.history import history_of
from annotator.curation.terms import frequent_terms
from annotator.projects.access import ProjectView

SOURCES_OFFERED = 1000


class Dashboard(ProjectView):
    @endpoint(Access.REVIEWER, query=shapes.DashboardQuery, returns=shapes.DashboardSerializer)
    def get(self, query: dict[str, int]) -> dict[str, Any]:
        """Progress, pace, expected finish, and the counts and lengths of accepted spans."""
        from annotator.curation.dashboard import dashboard_of

        return dashboard_of(self.project, **query)


class Sentences(ProjectView):
    @extend_schema(operation_id="projects_sentences_search")
    @endpoint(Access.REVIEWER, query=shapes.SearchQuery, returns=shapes.SearchResultSerializer)
    def get(self, query: dict[str, Any]) -> dict[str, Any]:
        """The sentences that pass every filter, in the order of import."""
        from annotator.curation.search import Filters, search

        paging = {name: query.pop(name) for name in ("offset", "limit")}
        return search(self.project, Filters(**query), **paging)


class Facets(ProjectView):
    @endpoint(Access.REVIEWER, returns=shapes.FacetsSerializer)
    def get(self) -> dict[str, Any]:
        """The people and sources to search by."""
        from annotator.curation.dashboard import counts_of, source_sizes

        sources = source_sizes(counts_of(self.project)).most_common(SOURCES_OFFERED)
        return {
            "authors": self.project.author_set.order_by("name"),
            "sources": [source for source, _ in sources if source],
        }


class OneSentence(ProjectView):
    @endpoint(Access.REVIEWER, returns=shapes.SentenceHistorySerializer)
    def get(self, sentence_id: int) -> dict[str, Any]:
        """A sentence with every revision, decision and comment."""
        sentences = Sentence.objects.of(self.project).select_related("document")
        return history_of(self.project, get_object_or_404(sentences, pk=sentence_id))


class Terms(ProjectView):
    @endpoint(
        Access.REVIEWER, query=shapes.FrequentTermsQuery, returns=shapes.FrequentTermsSerializer
    )
    def get(self, query: dict[str, Any]) -> dict[str, Any]:
        """The texts of accepted spans, most frequent first."""
        return frequent_terms(self.project, **query)
