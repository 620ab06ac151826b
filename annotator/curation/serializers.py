from rest_framework import serializers

from annotator.api.fields import IdField, MessageField, ModelSerializer, Serializer
from annotator.curation.models import LabelChange
from annotator.search.serializers import FoundSentenceSerializer, RestingSerializer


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
