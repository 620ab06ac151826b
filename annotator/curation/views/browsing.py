from typing import Any

from django.db.models import Exists, OuterRef
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema

from annotator.api.views import Access, endpoint
from annotator.corpus.models import Sentence, hidden_changesets
from annotator.curation import serializers as shapes
from annotator.curation.history import history_of
from annotator.curation.terms import frequent_terms
from annotator.labelling.exposure import record_seen
from annotator.labelling.models import Annotation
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
        """The people who have answered a sentence, and the sources, to search by."""
        from annotator.curation.dashboard import counts_of, source_sizes

        sources = source_sizes(counts_of(self.project)).most_common(SOURCES_OFFERED)
        answers = Annotation.objects.current(self.project).filter(author=OuterRef("pk"))
        # An import's own annotations are hidden with it, but others' stay on its hidden sentences.
        answers = answers.exclude(sentence__changeset__in=hidden_changesets(self.project))
        return {
            "authors": self.project.author_set.filter(Exists(answers)).order_by("name"),
            "sources": [source for source, _ in sources if source],
        }


class OneSentence(ProjectView):
    @endpoint(Access.REVIEWER, returns=shapes.SentenceHistorySerializer)
    def get(self, sentence_id: int) -> dict[str, Any]:
        """A sentence with every revision, decision and comment."""
        sentences = Sentence.objects.of(self.project).select_related("document")
        history = history_of(self.project, get_object_or_404(sentences, pk=sentence_id))
        record_seen(self.project, self.user, [sentence_id])
        return history


class Terms(ProjectView):
    @endpoint(
        Access.REVIEWER, query=shapes.FrequentTermsQuery, returns=shapes.FrequentTermsSerializer
    )
    def get(self, query: dict[str, Any]) -> dict[str, Any]:
        """The texts of accepted spans, most frequent first."""
        return frequent_terms(self.project, **query)
