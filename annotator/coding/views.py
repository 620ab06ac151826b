from typing import Any

from annotator.api.views import Access, endpoint
from annotator.coding import serializers
from annotator.coding.earlier_codes import earlier_codes
from annotator.labelling.views import AuthorView
from annotator.projects.access import ProjectView
from annotator.terminology.codes import look_up, terminology_of
from nermodels.terminology.concepts import Concept


class Codes(AuthorView):
    @endpoint(
        Access.ANNOTATOR,
        query=serializers.CodeSearchQuery,
        returns=serializers.FoundCodeSerializer,
        many=True,
    )
    def get(self, query: dict[str, Any]) -> list[Any]:
        """Search the terminology or, if there is none, the codes of the accepted spans."""
        # Imported here, since it loads numpy, which an idle site does without.
        from annotator.terminology.searching import search_codes

        assisted = "sentence" not in query or self.sentence(query["sentence"]).assisted
        return search_codes(self.project, query["text"], query["limit"], assisted=assisted)


class CodeNames(ProjectView):
    @endpoint(
        Access.ANNOTATOR,
        body=serializers.CodeNamesRequestSerializer,
        returns=serializers.CodeSerializer,
        many=True,
    )
    def post(self, data: dict[str, list[str]]) -> list[Concept]:
        """The names of those of the codes that the terminology has. It changes nothing."""
        return list(look_up(self.project, data["codes"]).values())


class EarlierCodes(AuthorView):
    @endpoint(
        Access.ANNOTATOR,
        body=serializers.EarlierCodesRequestSerializer,
        returns=serializers.EarlierCodesSerializer,
    )
    def post(self, sentence_id: int, data: dict[str, list[str]]) -> dict[str, Any]:
        """The codes that terms in this sentence were given elsewhere. It changes nothing."""
        sentence = self.sentence(sentence_id)
        uses = earlier_codes(self.project, self.author, sentence, data["terms"])
        return {"assisted": sentence.assisted, "uses": uses}


class ProjectTerminology(ProjectView):
    @endpoint(Access.MANAGER, returns=serializers.TerminologyStatusSerializer)
    def get(self) -> dict[str, Any]:
        return {"terminology": terminology_of(self.project)}
