"""Parts of a sentence's description that the editor and the review pages share."""

from rest_framework import serializers

from annotator.api.fields import Serializer


class NeighbourSerializer(Serializer):
    id = serializers.IntegerField()
    role = serializers.CharField()
    text = serializers.CharField()


class OwnFlagSerializer(Serializer):
    text = serializers.CharField()
    created_at = serializers.DateTimeField()
    reply = serializers.CharField(help_text="The reviewer's comment, which may be empty.")
    answered_by = serializers.CharField(source="answerer", allow_null=True)
    answered_at = serializers.DateTimeField(allow_null=True)
