"""What several of the review endpoints send."""

from typing import Any

from rest_framework import serializers as s

from annotator.api.fields import Serializer
from annotator.corpus.models import Sentence
from annotator.corpus.spans import MarkupValueField, ShowsMarkup, SpanSerializer, SpansField
from annotator.labelling.serializers import NeighbourSerializer, OwnFlagSerializer
from annotator.review.queue import LISTS
from nermodels.facts import Fact, FactKind
from nermodels.quality.differences import KINDS


def interval_field(**options: Any) -> s.ListField:
    return s.ListField(child=s.FloatField(), allow_null=True, help_text="95%.", **options)


def job_field() -> s.IntegerField:
    note = "The job that is bringing this up to date, if it is not."
    return s.IntegerField(source="job.pk", allow_null=True, help_text=note)


def layer_field(**options: Any) -> s.ChoiceField:
    return s.ChoiceField([kind.value for kind in FactKind], **options)


class FactSerializer(Serializer):
    # A span; an attribute's value or a code on it; a relation from it; or a category.
    span = SpanSerializer(required=False)
    label = s.IntegerField(required=False)  # type: ignore[assignment]
    tail = SpanSerializer(required=False)
    code = s.CharField(required=False)

    def to_representation(self, instance: Fact[int]) -> dict[str, Any]:
        row = super().to_representation(instance)
        return {name: value for name, value in row.items() if value is not None}


class DifferenceSerializer(Serializer):
    layer = layer_field()
    kind = s.ChoiceField(KINDS, help_text="Only stretches of spans are listed when agreed.")
    start = s.IntegerField()
    end = s.IntegerField(help_text="Both are 0 for categories.")
    facts = FactSerializer(many=True, help_text="All that anyone said about it.")
    no_say = s.ListField(
        child=s.IntegerField(),
        help_text="Positions, among the answers and then what was decided, of those that lack its "
        "spans or were not offered its labels.",
    )


class CaseAnswerSerializer(ShowsMarkup):
    author = s.IntegerField(source="author.pk")
    name = s.CharField(source="author.name")
    has_account = s.BooleanField()
    unknown_labels = s.ListField(
        source="side.unknown_labels",
        child=s.IntegerField(),
        help_text="Not on offer to its author.",
    )
    assisted = s.BooleanField()
    is_check = s.BooleanField(help_text="Given after the sentence became a known answer.")
    after_decision = s.BooleanField(help_text="It came after the last decision or bulk fix.")
    sent_back = s.BooleanField(help_text="It was sent back, and has not been saved since.")


class LaterFixSerializer(Serializer):
    term = s.CharField()
    label = s.IntegerField(allow_null=True, help_text="Null is unlabelled.")  # type: ignore[assignment]
    codes = s.ListField(
        child=s.CharField(), allow_null=True, help_text="Null unless it was a fix of codes."
    )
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
    state = s.ChoiceField(Sentence.State.values, help_text="Its pass's, if `in_pass`.")
    in_pass = s.BooleanField(
        help_text="A pass's answers wait for review. `accepted` does not hold them yet."
    )
    revision = s.IntegerField(source="sentence.revision", help_text="Send it with a decision.")
    held_out = s.BooleanField()
    is_check = s.BooleanField(source="sentence.is_check", help_text="Whether it is a known answer.")
    accepted = MarkupValueField(allow_null=True)
    answers = CaseAnswerSerializer(many=True)
    differences = DifferenceSerializer(many=True)
    decision = CaseDecisionSerializer(allow_null=True, help_text="The last by a reviewer.")
    earlier_decisions = CaseDecisionSerializer(many=True, help_text="Not undone, oldest first.")
    decided = s.ListField(
        source="decided_markups",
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
