from rest_framework import serializers

from annotator.api.fields import IdField, MessageField, ModelSerializer, Serializer
from annotator.curation.models import LabelChange
from annotator.projects.labels import MAX_LABELS
from annotator.search.serializers import FoundSentenceSerializer, RestingSerializer
from nermodels.layers import SWITCH_NAMES, LabelKind


class LabelUseSerializer(Serializer):
    entities = serializers.IntegerField()
    sentences = serializers.IntegerField()
    samples = FoundSentenceSerializer(many=True)
    resting = RestingSerializer(help_text="What is said of a span label's spans.")


class LabelNamesSerializer(Serializer):
    name = serializers.CharField(max_length=100, required=False)
    name_en = serializers.CharField(max_length=100, required=False, allow_blank=True)
    name_zh = serializers.CharField(max_length=100, required=False, allow_blank=True)


class LabelMergeSerializer(Serializer):
    into = IdField()


class LabelChangeSerializer(ModelSerializer):
    summary = MessageField()
    created_by = serializers.CharField(source="created_by.username", allow_null=True)

    class Meta:
        model = LabelChange
        fields = read_only_fields = [
            "id", "kind", "summary", "unsettled", "created_by", "created_at", "undone_at",
        ]  # fmt: skip


class RequeuedSerializer(Serializer):
    author = serializers.CharField()
    sentences = serializers.IntegerField()


class RequeueToSerializer(Serializer):
    user = IdField()


class SwitchSerializer(Serializer):
    kind = serializers.ChoiceField([kind.value for kind in SWITCH_NAMES])


class NewPassSerializer(Serializer):
    users = serializers.ListField(child=IdField(), allow_empty=False, max_length=200)
    labels = serializers.ListField(
        child=IdField(),
        allow_empty=False,
        max_length=MAX_LABELS * len(LabelKind),
        required=False,
        help_text="Only the sentences that lack one of these. Each is completed for all it lacks.",
    )


class LackingSerializer(Serializer):
    labels = serializers.ListField(child=serializers.IntegerField())
    sentences = serializers.IntegerField()


class PassWorkerSerializer(RequeuedSerializer):
    done = serializers.IntegerField()


class PassSerializer(Serializer):
    lacking = LackingSerializer(
        many=True, help_text="The accepted sentences that nobody has, by the labels that they lack."
    )
    people = PassWorkerSerializer(
        many=True, help_text="With the `sentences` that they still have. Empty once none is left."
    )
    disputed = serializers.IntegerField()
    unreviewed = serializers.IntegerField()
