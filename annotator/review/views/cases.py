"""The review queue, and what a reviewer does with a case."""

from typing import Any

from django.db.models import Max
from django.shortcuts import get_object_or_404
from rest_framework import serializers as s

from annotator.api.errors import say
from annotator.api.fields import IdField, PageQuery, Serializer, page_of
from annotator.api.views import Access, endpoint
from annotator.corpus.spans import TakesMarkup
from annotator.labelling.exposure import record_seen
from annotator.labelling.models import Decision
from annotator.labelling.views import AuthorView
from annotator.review import deciding, queue
from annotator.review.tasks import refresh_comparisons
from annotator.review.views.serializers import (
    CasePageSerializer,
    OpenCaseSerializer,
)


class ReviewRequestSerializer(Serializer):
    list = s.ChoiceField(queue.LISTS, default="disputed")
    count = s.IntegerField(min_value=0, max_value=20, default=3, help_text="0 only counts.")
    exclude = s.ListField(child=IdField(), max_length=2000, default=[])


class ReviewQueueSerializer(Serializer):
    cases = OpenCaseSerializer(many=True)
    counts = s.DictField(child=s.IntegerField(), help_text="How many wait in each list.")


class ReviewQueue(AuthorView):
    @endpoint(Access.REVIEWER, body=ReviewRequestSerializer, returns=ReviewQueueSerializer)
    def post(self, data: dict[str, Any]) -> dict[str, Any]:
        """Your next cases. Other reviewers are dealt different ones while there are any."""
        from annotator.review.cases import open_cases

        refresh_comparisons(self.project)
        name = data.pop("list")
        ids = queue.deal_cases(self.project, self.author, name, **data) if data["count"] else []
        record_seen(self.project, self.user, ids)
        return {
            "cases": open_cases(self.author, ids),
            "counts": {name: queue.waiting(self.project, name).count() for name in queue.LISTS},
        }


class AnswersFlagsSerializer(Serializer):
    last_comment = IdField(
        required=False,
        help_text="The id of the case's last comment, or 0. Flags raised after it stay open.",
    )


class DecideSerializer(AnswersFlagsSerializer, TakesMarkup):
    revision = IdField(help_text="The case's. It is refused with 409 if that has changed.")
    comment = s.CharField(max_length=5000, allow_blank=True, default="")
    labels_version = s.IntegerField(
        min_value=1, required=False, help_text="Of the labels that were on offer."
    )
    keep_unknown = s.BooleanField(
        default=False,
        help_text="Layers that no annotator was offered stay unknown, unless this marks something "
        "in one of them.",
    )
    as_example = s.BooleanField(default=False, help_text="Add it to the guidelines too.")


class DecidedSerializer(Serializer):
    id = s.IntegerField(help_text="The decision's.")


class Case(AuthorView):
    @endpoint(Access.REVIEWER, returns=OpenCaseSerializer)
    def get(self, sentence_id: int) -> object:
        from annotator.review.cases import open_cases

        record_seen(self.project, self.user, ids := [self.sentence(sentence_id).pk])
        return open_cases(self.author, ids)[0]

    @endpoint(Access.REVIEWER, body=DecideSerializer, returns=DecidedSerializer, status=201)
    def post(self, sentence_id: int, data: dict[str, Any]) -> Decision:
        """Decide a sentence's spans. The annotations stay as they are."""
        language = say("en", "zh") if data.pop("as_example") else None
        sentence = self.sentence(sentence_id)
        return deciding.decide_case(sentence, self.author, example_language=language, **data)


class SendBackSerializer(AnswersFlagsSerializer):
    authors = s.ListField(child=IdField(), min_length=1, max_length=100)
    note = s.CharField(max_length=5000)


class SendBack(AuthorView):
    @endpoint(Access.REVIEWER, body=SendBackSerializer)
    def post(self, sentence_id: int, data: dict[str, Any]) -> None:
        """Put a sentence at the head of its annotators' queues, with a note."""
        deciding.send_back(self.sentence(sentence_id), self.author, data.pop("authors"), **data)


class FlagReplySerializer(AnswersFlagsSerializer):
    reply = s.CharField(max_length=5000, allow_blank=True, default="")


class Flags(AuthorView):
    @endpoint(Access.REVIEWER, body=FlagReplySerializer)
    def post(self, sentence_id: int, data: dict[str, Any]) -> None:
        """Answer a sentence's flags without deciding it. Their authors see the reply."""
        from annotator.review.feedback import reply_to_flags

        reply_to_flags(self.sentence(sentence_id), self.author, **data)

    @endpoint(Access.REVIEWER)
    def delete(self, sentence_id: int) -> None:
        """Clear a sentence's flags with no reply. Their comments stay."""
        from annotator.review.feedback import reply_to_flags

        reply_to_flags(self.sentence(sentence_id), self.author, "")


class Decisions(AuthorView):
    @endpoint(Access.REVIEWER, query=PageQuery, returns=CasePageSerializer)
    def get(self, query: dict[str, int]) -> dict[str, Any]:
        """The sentences of reviewers' decisions, latest first."""
        from annotator.review.cases import describe_cases

        made = Decision.objects.by_reviewers(self.project).values_list("sentence", flat=True)
        latest_first = made.annotate(latest=Max("id")).order_by("-latest")
        record_seen(self.project, self.user, ids := list(page_of(latest_first, query)))
        return {"count": latest_first.count(), "cases": describe_cases(self.project, ids)}


class OneDecision(AuthorView):
    @endpoint(Access.REVIEWER)
    def delete(self, decision_id: int) -> None:
        """Undo a decision, whatever came after it. It stays in the sentence's history."""
        decisions = Decision.objects.filter(project=self.project, changeset=None)
        deciding.undo_case_decision(get_object_or_404(decisions, pk=decision_id), by=self.user)
