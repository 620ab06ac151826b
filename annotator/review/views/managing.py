"""Assignments, known answers and notices."""

from typing import Any

from django.db import transaction
from django.shortcuts import get_object_or_404
from rest_framework import serializers as s

from annotator.accounts.audit import audit_settings
from annotator.api.edits import base_field, resolve_edit
from annotator.api.fields import IdField, PageQuery, Shape, page_of
from annotator.api.views import Access, endpoint
from annotator.labelling.assignments import set_checks
from annotator.labelling.exposure import record_seen
from annotator.labelling.views import AuthorView
from annotator.review import planning
from annotator.review.examples import is_example
from annotator.review.models import Notice, standing_of, update_standing
from annotator.review.tasks import compare_annotations, once
from annotator.review.views.shapes import CasePageSerializer, ChangedCountSerializer
from nermodels.messages import Message, UserError


class WorkloadSerializer(Shape):
    user = s.IntegerField()
    name = s.CharField()
    assigned = s.IntegerField(help_text="Given to them and not yet saved.")


class AssignBatchSerializer(Shape):
    users = s.ListField(child=IdField(), min_length=1, max_length=50)
    count = s.IntegerField(min_value=1, max_value=1000, help_text="For each person.")
    shared = s.BooleanField(default=True, help_text="Give everyone the same sentences.")
    note = s.CharField(max_length=5000, allow_blank=True, default="")


class Assignments(AuthorView):
    @endpoint(Access.MANAGER, returns=WorkloadSerializer, many=True)
    def get(self) -> list[dict[str, Any]]:
        return planning.workloads(self.project)

    @endpoint(Access.MANAGER, body=AssignBatchSerializer, returns=ChangedCountSerializer)
    def post(self, data: dict[str, Any]) -> dict[str, int]:
        """Put unlabelled sentences at the head of people's queues."""
        authors = planning.members_as_authors(self.project, data.pop("users"))
        return {"count": planning.assign_batch(self.project, authors, **data)}


class PersonsAssignments(AuthorView):
    @endpoint(Access.MANAGER)
    def delete(self, user_id: int) -> None:
        """Take back whatever a person was given and has not saved."""
        planning.withdraw_assignments(get_object_or_404(self.project.author_set, user=user_id))


class PickAnswersSerializer(Shape):
    count = s.IntegerField(min_value=1, max_value=1000)


class KnownAnswers(AuthorView):
    @endpoint(Access.MANAGER, query=PageQuery, returns=CasePageSerializer)
    def get(self, query: dict[str, int]) -> dict[str, Any]:
        from annotator.review.cases import describe_cases

        ids = planning.known_answers(self.project).order_by("lot").values_list("pk", flat=True)
        record_seen(self.project, self.user, page := list(page_of(ids, query)))
        return {"count": ids.count(), "cases": describe_cases(self.project, page)}

    @endpoint(Access.MANAGER, body=PickAnswersSerializer, returns=ChangedCountSerializer)
    def post(self, data: dict[str, int]) -> dict[str, int]:
        """Make some reviewed, agreed or imported sentences known answers."""
        return {"count": planning.pick_known_answers(self.project, data["count"])}


class KnownAnswer(AuthorView):
    @endpoint(Access.MANAGER)
    def put(self, sentence_id: int) -> None:
        sentence = self.sentence(sentence_id)
        if is_example(self.project, sentence.text):
            raise UserError(
                "The guidelines give this sentence's answer away, as an example.",
                "这句话是标注规范中的示例，答案已经公开。",
            )
        if sentence.spans is None:
            raise UserError(
                "Only an accepted sentence can be a known answer.",
                "只有已采纳的句子才能作为已知答案。",
            )
        set_checks(self.project, [sentence_id], is_check=True)

    @endpoint(Access.MANAGER)
    def delete(self, sentence_id: int) -> None:
        set_checks(self.project, [self.sentence(sentence_id).pk], is_check=False)


class QualityNoticeSerializer(Shape):
    id = s.IntegerField()
    kind = s.ChoiceField(Notice.Kind.values)
    label = s.IntegerField(source="label_id", allow_null=True)  # type: ignore[assignment]
    name = s.CharField(source="author.name", allow_null=True)
    round = s.IntegerField()
    f1 = s.FloatField()
    sentences = s.IntegerField()


class ThresholdSerializer(Shape):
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
            "threshold": standing_of(self.project).threshold,
            "notices": notices.select_related("author").order_by("f1"),
        }

    @endpoint(Access.MANAGER, body=ThresholdEditSerializer)
    def put(self, data: dict[str, Any]) -> None:
        """Set the threshold, and check again."""
        with transaction.atomic():
            self.project.lock_and_refresh()
            standing = standing_of(self.project)
            changes = resolve_edit(ThresholdSerializer(), standing, data)
            subject = Message("the agreement notices", "一致性提醒")
            audit_settings(self.user, self.project.pk, subject, standing, changes)
            update_standing(self.project, **changes, watched_revision=-1)
        once(compare_annotations, self.project)


class OneNotice(AuthorView):
    @endpoint(Access.MANAGER)
    def delete(self, notice_id: int) -> None:
        notice = get_object_or_404(Notice, project=self.project, pk=notice_id)
        Notice.objects.filter(pk=notice.pk).update(dismissed=True)
