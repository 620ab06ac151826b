from rest_framework import serializers

from annotator.api.fields import MessageField, Serializer
from annotator.purging import string_search


class StringSearchSerializer(Serializer):
    text = serializers.CharField(max_length=200)


class ExcerptSerializer(Serializer):
    before = serializers.CharField()
    match = serializers.CharField()
    after = serializers.CharField()


class HitSerializer(Serializer):
    title = MessageField()
    excerpt = ExcerptSerializer(allow_null=True)
    sentence = serializers.IntegerField(allow_null=True, help_text="One whose page shows it.")


class FoundPlaceSerializer(Serializer):
    name = serializers.CharField()
    title = MessageField()
    effect = MessageField(help_text="What a purge does there.")
    count = serializers.IntegerField()
    hits = HitSerializer(many=True, help_text=f"The first {string_search.LISTED}.")


class FindingsSerializer(Serializer):
    places = FoundPlaceSerializer(many=True, help_text="Only those that hold the string.")
