"""What several of the review endpoints send."""

from typing import Any

from rest_framework import serializers as s

from annotator.api.fields import Serializer
from annotator.corpus.models import Sentence
from annotator.corpus.spans import MarkupValueField, ShowsMarkup, SpansField
from annotator.labelling.serializers import NeighbourSerializer, OwnFlagSerializer
from annotator.review.queue import LISTS
from nermodels.quality.differences import KINDS


def interval_field(**options: Any) -> s.ListField:
    return s.ListField(child=s.FloatField(), allow_null=True, help_text="95%.", **options)


def job_field() -> s.IntegerField:
    note = "The job that is bringing this up to date, if it is not."
    return s.IntegerField(source="job.pk", allow_null=True, help_text=note)


class DifferenceSerializer(Serializer):
    kind = s.ChoiceField(KINDS)
    start = s.IntegerField()
    end = s.IntegerField()


class CaseAnswerSerializer(ShowsMarkup):
    author = s.IntegerField(source="author.pk")
    name = s.CharField(source="author.name")
    has_account = s.BooleanField()
    assisted = s.BooleanField()
    is_check = s.BooleanField(help_text="Given after the sentence became a known answer.")
    after_decision = s.BooleanField(help_text="It came after the last decision or bulk fix.")
    sent_back = s.BooleanField(help_text="It was sent back, and has not been saved since.")


class LaterFixSerializer(Serializer):
    term = s.CharField()
    label = s.IntegerField(allow_null=True, help_text="Null is unlabelled.")  # type: ignore[assignment]
    by = s.CharField()
    created_at = s.DateTimeField()


class CaseDecisionSerializer(ShowsMarkup):
    id = s.IntegerField()
    by = s.CharField()
    spans = SpansField(
        help_text="What it amounts to now: with restored labels, without undone fixes.",
    )
    comment = s.CharField()
    created_at = s.DateTimeField()
    later_fixes = LaterFixSerializer(many=True, help_text="Until the next decision.")


class CaseCommentSerializer(OwnFlagSerializer):
    id = s.IntegerField()
    by = s.CharField()
    is_flag = s.BooleanField(help_text="It is a flag that has not been answered.")


class CaseSerializer(Serializer):
    id = s.IntegerField(source="sentence.pk", help_text="The sentence's.")
    text = s.CharField(source="sentence.text")
    state = s.ChoiceField(Sentence.State.values, source="sentence.state")
    revision = s.IntegerField(source="sentence.revision", help_text="Send it with a decision.")
    held_out = s.BooleanField()
    is_check = s.BooleanField(source="sentence.is_check", help_text="Whether it is a known answer.")
    accepted = MarkupValueField(allow_null=True)
    answers = CaseAnswerSerializer(many=True)
    differences = DifferenceSerializer(many=True)
    decision = CaseDecisionSerializer(allow_null=True, help_text="The last by a reviewer.")
    earlier_decisions = CaseDecisionSerializer(many=True, help_text="Not undone, oldest first.")
    decided = s.ListField(
        child=MarkupValueField(),
        help_text="The spans that decisions and bulk fixes have led to, if any. There are several "
        "lists if people differ in a label that was deleted or merged at the time.",
    )
    comments = CaseCommentSerializer(many=True)


class OpenCaseSerializer(CaseSerializer):
    surroundings = NeighbourSerializer(many=True)
    proposal = MarkupValueField()
    lists = s.ListField(child=s.ChoiceField(LISTS), help_text="The review lists that hold it.")
    withheld = s.BooleanField(
        help_text="It needs more answers, but you have seen the others and will not be dealt it."
    )


class CasePageSerializer(Serializer):
    count = s.IntegerField()
    cases = CaseSerializer(many=True)


class ChangedCountSerializer(Serializer):
    count = s.IntegerField()
