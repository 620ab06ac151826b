from typing import Any

from django.http import StreamingHttpResponse
from django.utils import timezone
from rest_framework.parsers import MultiPartParser

from annotator.accounts.audit import audit
from annotator.api.views import Access, View, endpoint
from annotator.deletion.projects import hidden_project_job_key
from annotator.exchange import serializers, tasks
from annotator.exchange.archive.opening import receive_archive
from annotator.exchange.views.downloads import download
from annotator.jobs.control import submit
from annotator.jobs.models import Job
from annotator.jobs.serializers import JobSerializer
from annotator.projects.access import ProjectView
from annotator.snapshots import from_snapshot


class Archive(ProjectView):
    @endpoint(Access.MANAGER, query=serializers.ArchiveQuery, file=True)
    def get(self, query: dict[str, bool]) -> StreamingHttpResponse:
        """Everyone's work on the project, in a file that another installation can open."""
        # Imported here, since it loads numpy, which an idle site does without.
        from annotator.exchange.archive.writing import write_archive

        chunks = from_snapshot(write_archive(self.project, **query))
        en, zh = (", with metadata", "（含元数据）") if query["metadata"] else ("", "")
        what = f"Downloaded the project archive{en}", f"下载了项目归档{zh}"
        audit(self.user, self.project.pk, "export", *what)
        stem = "".join(c if c.isalnum() else "-" for c in self.project.name)
        name = f"{stem}-{timezone.now():%Y%m%d}.zhupi"
        return download(name, chunks)


class Archives(View):
    parser_classes = [MultiPartParser]

    @endpoint(
        Access.ADMIN, body=serializers.ArchiveUploadSerializer, returns=JobSerializer, status=202
    )
    def post(self, data: dict[str, Any]) -> Job:
        """Make a new project from an archive. Follow the job at `/api/project-jobs/{job_id}`."""
        pk = receive_archive(**data).pk
        return submit(
            tasks.open_archive, None, by=self.user, key=hidden_project_job_key(pk), project=pk
        )
