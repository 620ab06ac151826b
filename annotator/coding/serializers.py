from rest_framework import serializers

from annotator.api.fields import IdField, Serializer
from nermodels.spans import CODE_CHARACTERS

MOST_TERMS = 500


class CodeSerializer(Serializer):
    code = serializers.CharField()
    name = serializers.CharField(help_text="Empty unless the project's terminology has the code.")


class CodeSearchQuery(Serializer):
    text = serializers.CharField(
        max_length=200,
        allow_blank=True,
        help_text="Words, each part of a name, of a code or of a name's pinyin initials.",
    )
    limit = serializers.IntegerField(min_value=1, max_value=200, default=30)
    sentence = IdField(required=False, help_text="The sentence that is being coded, if any.")


class FoundCodeSerializer(Serializer):
    code = serializers.CharField()
    name = serializers.CharField()
    synonym = serializers.CharField(help_text="The other name by which it was found, if any.")
    is_near = serializers.BooleanField(help_text="It only shares characters with the query.")


class CodeNamesRequestSerializer(Serializer):
    codes = serializers.ListField(
        child=serializers.CharField(max_length=CODE_CHARACTERS), max_length=5000
    )


class EarlierCodesRequestSerializer(Serializer):
    terms = serializers.ListField(
        child=serializers.CharField(trim_whitespace=False), max_length=MOST_TERMS
    )


class CodeUseSerializer(Serializer):
    term = serializers.CharField()
    codes = CodeSerializer(many=True, help_text="The codes that a span had together.")
    count = serializers.IntegerField()


class EarlierCodesSerializer(Serializer):
    assisted = serializers.BooleanField(help_text="If false, no earlier code may be shown.")
    uses = CodeUseSerializer(many=True, help_text="For each term, the commonest comes first.")


class TerminologySerializer(Serializer):
    name = serializers.CharField()
    code_count = serializers.IntegerField()
    synonym_count = serializers.IntegerField()
    created_at = serializers.DateTimeField()


class TerminologyStatusSerializer(Serializer):
    terminology = TerminologySerializer(allow_null=True)
