from io import BytesIO
from pathlib import PurePath
from typing import Any

from django.http import FileResponse
from rest_framework.parsers import MultiPartParser

from annotator.accounts.audit import audit
from annotator.api.views import Access, endpoint
from annotator.coding import serializers, tasks, uploads
from annotator.coding.earlier_codes import earlier_codes
from annotator.jobs.models import Job
from annotator.jobs.serializers import JobSerializer
from annotator.labelling.views import AuthorView
from annotator.projects.access import ProjectView
from annotator.snapshots import snapshot
from annotator.terminology.codes import concepts_of, look_up
from annotator.terminology.searching import FoundCode, prepare_search, search_codes
from nermodels.terminology.concepts import Concept
from nermodels.terminology.writing import write_terminology


class Codes(AuthorView):
    @endpoint(
        Access.ANNOTATOR,
        query=serializers.CodeSearchQuery,
        returns=serializers.FoundCodeSerializer,
        many=True,
    )
    def get(self, query: dict[str, Any]) -> list[FoundCode]:
        """Search the terminology or, if there is none, the codes of the accepted spans."""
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
        prepare_search(self.project)  # the editor asks this before its picker can open
        uses = earlier_codes(self.project, self.author, sentence, data["terms"])
        return {"assisted": sentence.assisted, "uses": uses}


class ProjectTerminology(ProjectView):
    parser_classes = [MultiPartParser]

    @endpoint(Access.MANAGER, returns=serializers.TerminologyStatusSerializer)
    def get(self) -> dict[str, Any]:
        """The terminology in use, how its file was read, and the latest upload."""
        prepare_search(self.project)  # its page has a search box
        return uploads.terminology_status(self.project)

    @endpoint(
        Access.MANAGER,
        body=serializers.TerminologyUploadSerializer,
        returns=JobSerializer,
        status=202,
    )
    def post(self, data: dict[str, Any]) -> Job:
        """Replace the terminology, in a job, and turn codes on. No annotation changes."""
        return uploads.receive_upload(self.project, **data, by=self.user)


class TerminologyFile(ProjectView):
    @endpoint(Access.MANAGER, file=True)
    def get(self, terminology_id: int) -> FileResponse:
        """As an Excel workbook, which can be uploaded again."""
        with snapshot():
            terminology = uploads.current_terminology(self.project, terminology_id)
            concepts = list(concepts_of(terminology))
        content, name = BytesIO(write_terminology(concepts)), terminology.name
        what = f"Downloaded the terminology {name}", f"下载了术语集 {name}"
        audit(self.user, self.project.pk, "export", *what)
        return FileResponse(content, as_attachment=True, filename=f"{PurePath(name).stem}.xlsx")


class OneTerminology(ProjectView):
    @endpoint(Access.MANAGER)
    def delete(self, terminology_id: int) -> None:
        """No annotation changes."""
        uploads.remove_terminology(self.project, terminology_id, by=self.user)
        tasks.sweep_terminologies()
