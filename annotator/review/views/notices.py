"""The agreement threshold, and the notices of labels and people below it."""

from typing import Any

from django.db import transaction
from django.shortcuts import get_object_or_404
from rest_framework import serializers as s

from annotator.accounts.audit import audit_settings
from annotator.api.edits import base_field, resolve_edit
from annotator.api.fields import Serializer
from annotator.api.views import Access, endpoint
from annotator.jobs.control import submit_unless_running
from annotator.labelling.views import AuthorView
from annotator.review.models import Notice, review_state_of, update_review_state
from annotator.review.tasks import compare_annotations
from annotator.review.views.serializers import layer_field
from nermodels.messages import Message


class QualityNoticeSerializer(Serializer):
    id = s.IntegerField()
    kind = s.ChoiceField(Notice.Kind.values)
    layer = layer_field()
    label = s.IntegerField(source="label_id", allow_null=True)  # type: ignore[assignment]
    name = s.CharField(source="author.name", allow_null=True)
    round = s.IntegerField()
    f1 = s.FloatField()
    sentences = s.IntegerField()


class ThresholdSerializer(Serializer):
    threshold = s.FloatField(min_value=0, max_value=1)


class ThresholdEditSerializer(ThresholdSerializer):
    base = base_field()


class QualityNoticesSerializer(ThresholdSerializer):
    notices = QualityNoticeSerializer(many=True)


class Notices(AuthorView):
    @endpoint(Access.MANAGER, returns=QualityNoticesSerializer)
    def get(self) -> dict[str, Any]:
        """The labels and people that the last periodic check found below the threshold."""
        notices = Notice.objects.filter(project=self.project, dismissed=False)
        return {
            "threshold": review_state_of(self.project).threshold,
            "notices": notices.select_related("author").order_by("f1"),
        }

    @endpoint(Access.MANAGER, body=ThresholdEditSerializer)
    def put(self, data: dict[str, Any]) -> None:
        """Set the threshold, and check again."""
        with transaction.atomic():
            self.project.lock_and_refresh()
            state = review_state_of(self.project)
            changes = resolve_edit(ThresholdSerializer(), state, data)
            subject = Message("the agreement notices", "一致性提醒")
            audit_settings(self.user, self.project.pk, subject, state, changes)
            update_review_state(self.project, **changes, watched_revision=-1)
        submit_unless_running(compare_annotations, self.project.pk)


class OneNotice(AuthorView):
    @endpoint(Access.MANAGER)
    def delete(self, notice_id: int) -> None:
        notice = get_object_or_404(Notice, project=self.project, pk=notice_id)
        Notice.objects.filter(pk=notice.pk).update(dismissed=True)
