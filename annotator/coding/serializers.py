from rest_framework import serializers

from annotator.api.fields import IdField, MessageField, Serializer
from annotator.jobs.serializers import JobSerializer
from nermodels.spans import CODE_CHARACTERS

MOST_TERMS = 500


def _choice(help_text: str) -> serializers.CharField:
    return serializers.CharField(
        max_length=100, required=False, allow_blank=True, help_text=help_text
    )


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


class TerminologyUploadSerializer(Serializer):
    file = serializers.FileField(help_text="CSV, TSV or Excel, with a code and a name on each row.")
    code_column = _choice("Its header, letter or number from 1. By default it is recognised.")
    name_column = _choice("Like `code_column`.")
    synonym_columns = serializers.ListField(
        child=serializers.CharField(max_length=100), max_length=100, required=False
    )
    sheet = _choice("The one sheet to read. By default, all that have codes.")


class ConceptSerializer(Serializer):
    code = serializers.CharField()
    name = serializers.CharField()
    synonyms = serializers.ListField(child=serializers.CharField())


class TerminologySerializer(Serializer):
    id = serializers.IntegerField()
    name = serializers.CharField()
    code_count = serializers.IntegerField()
    synonym_count = serializers.IntegerField()
    created_at = serializers.DateTimeField()


class TerminologyStatusSerializer(Serializer):
    terminology = TerminologySerializer(allow_null=True)
    first_rows = ConceptSerializer(many=True)
    notes = serializers.ListField(
        child=MessageField(), help_text="Which columns were read, and what was left out."
    )
    missing_count = serializers.IntegerField(help_text="Codes of accepted spans that it lacks.")
    missing_codes = serializers.ListField(child=serializers.CharField(), help_text="The first.")
    job = JobSerializer(allow_null=True, help_text="The latest upload.")
