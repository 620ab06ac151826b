from typing import Any

from django.http import FileResponse
from django.shortcuts import get_object_or_404

from annotator.accounts.audit import audit
from annotator.api.errors import Conflict
from annotator.api.fields import page_of
from annotator.api.views import Access, endpoint
from annotator.jobs.control import submit
from annotator.jobs.models import Job
from annotator.jobs.serializers import JobSerializer
from annotator.learning import serializers
from annotator.learning.models import Version
from annotator.learning.reports import version_report
from annotator.learning.tasks import compare_models
from annotator.learning.versions import current_names, serve_by_choice, served, versions_of
from annotator.learning.weights import WeightsGone, for_download
from annotator.learning.worker_predictions import predict_in_worker
from annotator.projects.access import ProjectView
from annotator.projects.label_set import LabelSet
from nermodels.suggestions.retraining import Tier


class VersionView(ProjectView):
    def numbered(self, number: int) -> Version:
        return get_object_or_404(versions_of(self.project), number=number)

    def runnable(self, number: int) -> Version:
        version = self.numbered(number)
        if not version.weights:
            raise WeightsGone(version)
        return version


class Versions(VersionView):
    @endpoint(
        Access.MANAGER,
        query=serializers.VersionQuery,
        returns=serializers.ModelVersionSerializer,
        many=True,
    )
    def get(self, query: dict[str, Any]) -> Any:
        """Model versions, newest first."""
        tiers = [query["tier"]] if "tier" in query else list(Tier)
        return page_of(versions_of(self.project).filter(tier__in=tiers), query)


class OneVersion(VersionView):
    @endpoint(Access.MANAGER, returns=serializers.ModelReportSerializer)
    def get(self, number: int) -> dict[str, Any]:
        return version_report(self.numbered(number))


class Serving(VersionView):
    @endpoint(Access.MANAGER, returns=serializers.ModelVersionSerializer)
    def put(self, number: int) -> Version:
        """Serve this version in place of its tier's, whatever the gate said. This rolls back."""
        version = self.numbered(number)
        serve_by_choice(version, serving=True, by=self.user)
        return version

    @endpoint(Access.MANAGER)
    def delete(self, number: int) -> None:
        """Stop serving it. Its tier is empty until the next version."""
        serve_by_choice(self.numbered(number), serving=False, by=self.user)


class Download(VersionView):
    @endpoint(Access.MANAGER, file=True)
    def get(self, number: int) -> FileResponse:
        """A zip of the folder that `nermodels` loads. It holds words from the corpus."""
        version = self.runnable(number)
        file = for_download(version, current_names(version, LabelSet(self.project)))
        words = f"Downloaded model {number}", f"下载了模型版本 {number}"
        audit(self.user, self.project.pk, "export", *words)
        return FileResponse(file, as_attachment=True, filename=f"{version.model}-v{number}.zip")


class Comparison(VersionView):
    @endpoint(
        Access.MANAGER,
        body=serializers.ComparisonRequestSerializer,
        returns=JobSerializer,
        status=202,
    )
    def post(self, data: dict[str, int]) -> Job:
        """Score two versions on today's held-out set. The job's result has both sets of scores."""
        ids = [self.runnable(data[side]).pk for side in ("first", "second")]
        key = f"compare-{ids[0]}-{ids[1]}"
        return submit(compare_models, self.project.pk, by=self.user, key=key, versions=ids)


class Trial(VersionView):
    @endpoint(
        Access.MANAGER, body=serializers.TrialRequestSerializer, returns=serializers.TrialSerializer
    )
    def post(self, data: dict[str, Any]) -> dict[str, Any]:
        """Tag any text with a model. The text is not kept."""
        if "version" in data:
            version = self.runnable(data["version"])
        elif serving := served(self.project):
            version = serving.get(Tier.MAIN) or serving[Tier.QUICK]
        else:
            raise Conflict(
                "No model is served yet. Mark spans in a few sentences first.",
                "还没有启用的模型。请先在几句话中标注实体。",
            )
        spans = predict_in_worker(version, data["text"], by=self.user)
        return {"version": version.number, "model": version.model, "spans": spans}
