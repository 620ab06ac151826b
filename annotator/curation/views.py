from typing import Any

from django.shortcuts import get_object_or_404

from annotator.api.fields import PageQuery, page_of
from annotator.api.views import Access, endpoint
from annotator.curation import label_changes, requeueing, serializers, tasks
from annotator.curation.models import LabelChange
from annotator.jobs.control import submit
from annotator.jobs.models import Job
from annotator.jobs.serializers import JobSerializer
from annotator.labelling.authors import author_of, users_with_access
from annotator.projects.access import ProjectView
from annotator.projects.models import Label


class LabelView(ProjectView):
    def label(self, label_id: int) -> Label:
        return get_object_or_404(self.project.all_labels, pk=label_id, state=Label.State.ACTIVE)

    def start_relabelling(self, change: LabelChange) -> LabelChange:
        if change.unsettled:
            tasks.submit_relabel(self.project.pk, by=self.user)
        return change


class LabelUse(LabelView):
    @endpoint(Access.MANAGER, returns=serializers.LabelUseSerializer)
    def get(self, label_id: int) -> dict[str, Any]:
        """The preview of a change: the accepted spans that have this label."""
        from annotator.search.label_use import label_use  # numpy would enlarge an idle site

        return label_use(self.project, self.label(label_id).pk)


class RenameLabel(LabelView):
    @endpoint(
        Access.MANAGER,
        body=serializers.LabelNamesSerializer,
        returns=serializers.LabelChangeSerializer,
    )
    def post(self, label_id: int, data: dict[str, str]) -> LabelChange:
        return label_changes.rename_label(self.label(label_id), data, by=self.user)


class MergeLabel(LabelView):
    @endpoint(
        Access.MANAGER,
        body=serializers.LabelMergeSerializer,
        returns=serializers.LabelChangeSerializer,
    )
    def post(self, label_id: int, data: dict[str, int]) -> LabelChange:
        """Make its spans count as another label's. A `relabel` job settles the sentences."""
        label, into = self.label(label_id), self.label(data["into"])
        return self.start_relabelling(label_changes.merge_label(label, into, by=self.user))


class RetireLabel(LabelView):
    @endpoint(Access.MANAGER, returns=serializers.LabelChangeSerializer)
    def post(self, label_id: int) -> LabelChange:
        """Make its spans count as never drawn. A `relabel` job settles the sentences."""
        return self.start_relabelling(
            label_changes.delete_label(self.label(label_id), by=self.user)
        )


class LabelChanges(ProjectView):
    @endpoint(Access.MANAGER, query=PageQuery, returns=serializers.LabelChangeSerializer, many=True)
    def get(self, query: dict[str, int]) -> Any:
        """Newest first."""
        changes = LabelChange.objects.filter(project=self.project).select_related("created_by")
        return page_of(changes.order_by("-id"), query)


class UndoLabelChange(LabelView):
    @endpoint(Access.MANAGER, returns=serializers.LabelChangeSerializer)
    def post(self, change_id: int) -> LabelChange:
        change = get_object_or_404(LabelChange, project=self.project, pk=change_id)
        label_changes.undo_label_change(change, by=self.user)
        return self.start_relabelling(change)


class Requeue(ProjectView):
    @endpoint(Access.MANAGER, returns=serializers.RequeuedSerializer, many=True)
    def get(self) -> Any:
        """Who has requeued sentences still to complete."""
        return requeueing.requeued(self.project)

    @endpoint(
        Access.MANAGER, body=serializers.RequeueToSerializer, returns=JobSerializer, status=202
    )
    def post(self, data: dict[str, int]) -> Job:
        """Give a person the sentences that were accepted before a label was added."""
        user = get_object_or_404(users_with_access(self.project), pk=data["user"])
        author = author_of(self.project, user)
        return submit(tasks.requeue, self.project.pk, by=self.user, author_id=author.pk)

    @endpoint(Access.MANAGER)
    def delete(self) -> None:
        """Take the requeued sentences out of everyone's queue again."""
        requeueing.withdraw_requeued(self.project)
