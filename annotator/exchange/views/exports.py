from typing import Any

from django.db import transaction
from django.http import StreamingHttpResponse
from django.shortcuts import get_object_or_404
from rest_framework import serializers

from annotator.accounts.audit import audit
from annotator.api.fields import ModelSerializer, Serializer
from annotator.api.views import Access, endpoint
from annotator.corpus.clock import lock
from annotator.corpus.models import Changeset, Document
from annotator.exchange import tasks
from annotator.exchange.exporting import files
from annotator.exchange.exporting.metadata import MAX_COLUMNS, meta_columns
from annotator.exchange.exporting.releases import check_name, delete_release
from annotator.exchange.exporting.selection import SelectedCorpus, Selection
from annotator.exchange.models import Release
from annotator.exchange.notes import notes_of
from annotator.exchange.serializers import FileNoteSerializer
from annotator.exchange.uploads import stored_chunks
from annotator.exchange.views.downloads import download
from annotator.jobs.control import submit_unless_running
from annotator.jobs.models import Job
from annotator.jobs.serializers import JobSerializer
from annotator.projects.access import ProjectView
from annotator.snapshots import snapshot
from nermodels.formats import WRITERS
from nermodels.layers import Layer
from nermodels.messages import UserError


def _names(help_text: str = "", **options: Any) -> Any:
    child = serializers.CharField(trim_whitespace=False)
    return serializers.ListField(
        child=child, help_text=help_text, max_length=MAX_COLUMNS, **options
    )


class IsoTimeField(serializers.DateTimeField):
    def run_validation(self, data: Any = serializers.empty) -> Any:
        return super().run_validation(data).isoformat()


class CorpusSelectionSerializer(Serializer):
    format = serializers.ChoiceField(list(WRITERS), required=False, help_text="By default, jsonl.")
    labels = _names(
        "Keep only the spans of these labels, by name, and all categories.", required=False
    )
    sources = _names(required=False)
    since = IsoTimeField(required=False, help_text="When it was accepted or saved.")
    until = IsoTimeField(required=False, help_text="Excluded.")
    meta = _names("The metadata columns to carry. By default, none.", required=False)
    split = serializers.CharField(
        required=False, max_length=40, help_text="`train:test:dev`, such as 7:2:1, or `project`."
    )
    folds = serializers.IntegerField(required=False, min_value=2, max_value=100)
    seed = serializers.IntegerField(required=False, min_value=0, max_value=2**53)


class ExportQuery(CorpusSelectionSerializer):
    per_annotator = serializers.BooleanField(required=False, help_text="Not the accepted spans.")
    annotators = _names("Only these people's own spans.", required=False)


class ExportSummarySerializer(Serializer):
    records = serializers.IntegerField(help_text="In the file, each counted once.")
    parts = serializers.DictField(
        child=serializers.IntegerField(), help_text="The records in each part of a split or fold."
    )
    left_out = serializers.IntegerField(help_text="By the split or the format, as `notes` says.")
    unresolved = serializers.IntegerField(help_text="Sentences labelled and not yet accepted.")
    unlabelled = serializers.IntegerField()
    before_a_label = serializers.IntegerField(help_text="Records older than one of the labels.")
    notes = FileNoteSerializer(many=True)


class ExportFormatSerializer(Serializer):
    name = serializers.CharField()
    holds = _names("The layers that it can hold.")


class ExportOptionsSerializer(Serializer):
    sources = _names()
    annotators = _names()
    meta = _names()
    formats = ExportFormatSerializer(many=True, help_text="Those that this project can use.")


class Export(ProjectView):
    @endpoint(Access.MANAGER, query=ExportQuery, file=True)
    def get(self, query: dict[str, Any]) -> StreamingHttpResponse:
        """The accepted sentences in import order, held-out ones too. Several files are a zip."""
        selection = Selection(**query)
        chunks = files.stream_export(self.project, selection)
        files.audit_export(self.project, selection, by=self.user)
        return download(files.export_name(self.project, selection), chunks)


class ExportSummary(ProjectView):
    @endpoint(Access.MANAGER, query=ExportQuery, returns=ExportSummarySerializer)
    def get(self, query: dict[str, Any]) -> dict[str, Any]:
        """What that export would hold, and what it would leave out."""
        with snapshot():
            export = files.Export(self.project, Selection(**query))
            export.dry_run()
            return {**export.counts(), "notes": notes_of(export.report)}


class ExportOptions(ProjectView):
    @endpoint(Access.MANAGER, returns=ExportOptionsSerializer)
    def get(self) -> dict[str, Any]:
        # Given the project itself, SQLite would visit its documents in the order of their hashes.
        imports = self.project.changeset_set.filter(state=Changeset.State.APPLIED)
        sources = Document.objects.filter(changeset__in=imports).exclude(source="")
        selected = SelectedCorpus(self.project, Selection(per_annotator=True))
        return {
            "sources": sources.order_by("source").values_list("source", flat=True).distinct()[:500],
            "annotators": selected.authors().values(),
            "meta": meta_columns(self.project),
            "formats": [
                {"name": name, "holds": [layer for layer in Layer if layer in writer.holds]}
                for name, writer in WRITERS.items()
                if not writer.needs or writer.needs in selected.labels.layers
            ],
        }


class NewReleaseSerializer(CorpusSelectionSerializer):
    name = serializers.CharField(max_length=100)


class ReleaseSerializer(ModelSerializer):
    format = serializers.CharField(source="card.selection.format")
    sentences = serializers.IntegerField(source="card.sentences")
    spans = serializers.IntegerField(source="card.spans")
    is_withdrawn = serializers.SerializerMethodField(help_text="Something in it was purged.")
    created_by = serializers.CharField(source="created_by.username", default="")

    class Meta:
        model = Release
        fields = [
            "id", "name", "format", "sentences", "spans", "size", "sha256", "is_withdrawn", "card",
            "created_by", "created_at",
        ]  # fmt: skip

    def get_is_withdrawn(self, release: Release) -> bool:
        return not release.path


class Releases(ProjectView):
    @endpoint(Access.MANAGER, returns=ReleaseSerializer, many=True)
    def get(self) -> Any:
        releases = self.project.release_set.defer("sentence_ids").select_related("created_by")
        return releases.order_by("-id")

    @endpoint(Access.MANAGER, body=NewReleaseSerializer, returns=JobSerializer, status=202)
    def post(self, data: dict[str, Any]) -> Job:
        """Freeze the accepted corpus under a name, with a data card and checksums."""
        params = {"name": data.pop("name"), "selection": data}
        with transaction.atomic():
            lock(self.project)
            check_name(self.project, params["name"])
            return submit_unless_running(tasks.release, self.project.pk, by=self.user, **params)


class OneRelease(ProjectView):
    @endpoint(Access.MANAGER, file=True)
    def get(self, release_id: int) -> StreamingHttpResponse:
        """The release's zip, the same each time."""
        release = get_object_or_404(self.project.release_set.defer("sentence_ids"), pk=release_id)
        if not release.path:
            raise UserError(
                "This release was withdrawn, because something in it was purged.",
                "此版本中有内容被彻底清除，因此已撤回。",
            )
        what = release.name
        audit(self.user, self.project.pk, "export", f"Downloaded {what}", f"下载了 {what}")
        name = files.file_name(f"{self.project.name}-{what}")
        return download(f"{name}.zip", stored_chunks(release.path), release.size)

    @endpoint(Access.MANAGER)
    def delete(self, release_id: int) -> None:
        delete_release(get_object_or_404(self.project.release_set, pk=release_id), by=self.user)
