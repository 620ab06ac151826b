from typing import Any

from django.db import transaction
from django.shortcuts import get_object_or_404

from annotator.accounts.audit import audit
from annotator.api.fields import PageQuery, page_of
from annotator.api.views import Access, endpoint
from annotator.curation import label_changes, requeueing, serializers, tasks
from annotator.curation.models import LabelChange
from annotator.curation.switches import turn_on
from annotator.jobs.control import submit
from annotator.jobs.models import Job
from annotator.jobs.serializers import JobSerializer
from annotator.labelling.authors import author_of, users_with_access
from annotator.projects.access import ProjectView
from annotator.projects.models import Label
from nermodels.layers import LabelKind
from nermodels.messages import UserError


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
        """Make its uses count as never marked. A `relabel` job settles the sentences."""
        return self.start_relabelling(
            label_changes.delete_label(self.label(label_id), by=self.user)
        )


class RetireAttribute(LabelView):
    @endpoint(Access.MANAGER, returns=serializers.LabelChangeSerializer)
    def post(self, label_id: int) -> LabelChange:
        """Delete the attribute that has this value, with all of its values, as one change."""
        return self.start_relabelling(
            label_changes.delete_attribute(self.label(label_id), by=self.user)
        )


class TurnOnLayer(ProjectView):
    @endpoint(Access.MANAGER, body=serializers.SwitchSerializer)
    def post(self, data: dict[str, str]) -> None:
        """Turn on nesting or codes. If they were on before, what was marked then comes back."""
        turn_on(self.project, LabelKind(data["kind"]), by=self.user)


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


class Pass(LabelView):
    @endpoint(Access.MANAGER, returns=serializers.PassSerializer)
    def get(self) -> dict[str, Any]:
        """What accepted sentences lack, and how far the pass that completes them has come."""
        return requeueing.pass_status(self.project)

    @endpoint(Access.MANAGER, body=serializers.NewPassSerializer, returns=JobSerializer, status=202)
    def post(self, data: dict[str, list[int]]) -> Job:
        """Share out the accepted sentences that lack a label. `DELETE requeue` withdraws them."""
        users = users_with_access(self.project).filter(pk__in=data["users"]).order_by("pk")
        if len(users) < len(set(data["users"])):
            raise UserError(
                "A pass can go only to members of the project.", "补标只能分配给项目成员。"
            )
        label_ids = [self.label(pk).pk for pk in data["labels"]] if "labels" in data else None
        authors = [author_of(self.project, user) for user in users]
        names = ", ".join(author.name for author in authors)
        with transaction.atomic():
            en, zh = f"Started a pass for {names}", f"开始补标，分配给 {names}"
            audit(self.user, self.project.pk, "pass", en, zh)
            return submit(
                tasks.start_a_pass,
                self.project.pk,
                by=self.user,
                author_ids=[author.pk for author in authors],
                label_ids=label_ids,
                since=requeueing.start_of_next_pass(self.project).isoformat(),
            )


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
        """Take a pass's sentences, and any other requeued ones, out of everyone's queue."""
        requeueing.withdraw_requeued(self.project)
