from rest_framework import serializers

from annotator.api.fields import IdField, PageQuery, Serializer
from annotator.corpus.models import Sentence, Split
from annotator.corpus.spans import MAX_SPANS, ShowsMarkup, SpansField, SuggestionSerializer
from annotator.projects.serializers import LabelSerializer


def text_filter(help_text: str) -> serializers.CharField:
    return serializers.CharField(
        max_length=1000,
        allow_blank=True,
        default="",
        trim_whitespace=False,
        help_text=help_text,
    )


class SearchQuery(PageQuery):
    text = text_filter("Occurs in the sentence, literally. Upper and lower case are alike.")
    entity = text_filter("Is the whole text of an accepted span.")
    label = IdField(required=False, help_text="Of an accepted span: of `entity`, if given.")  # type: ignore[assignment]
    author = IdField(required=False, help_text="Has labelled it.")
    state = serializers.ChoiceField(Sentence.State.choices, required=False)
    split = serializers.ChoiceField(Split.choices, required=False)
    source = text_filter("Is its document's.")  # type: ignore[assignment]
    document = IdField(required=False)


class FoundSentenceSerializer(ShowsMarkup):
    id = serializers.IntegerField()
    text = serializers.CharField()
    state = serializers.ChoiceField(Sentence.State.choices)
    spans = SpansField(help_text="The accepted ones.")
    source = serializers.CharField()  # type: ignore[assignment]


class SearchResultSerializer(Serializer):
    count = serializers.IntegerField()
    sentences = FoundSentenceSerializer(many=True)


class FacetAuthorSerializer(Serializer):
    id = serializers.IntegerField()
    name = serializers.CharField()


class FacetsSerializer(Serializer):
    authors = FacetAuthorSerializer(many=True)
    sources = serializers.ListField(child=serializers.CharField(), help_text="Largest first.")


class ExtentSerializer(Serializer):
    start = serializers.IntegerField()
    end = serializers.IntegerField()


class HistoryEventSerializer(ShowsMarkup):
    kind = serializers.ChoiceField(
        ["import", "save", "check", "decision", "fix", "comment", "flag"]
    )
    author = serializers.CharField()
    created_at = serializers.DateTimeField()
    standing = serializers.ChoiceField(["current", "replaced", "undone"], required=False)
    spans = SpansField(required=False, help_text="As drawn, so a label may be a retired one.")
    removed = ExtentSerializer(many=True, required=False, help_text="By a decision or a fix.")
    suggested = serializers.ListField(
        child=SuggestionSerializer(),
        max_length=MAX_SPANS,
        required=False,
        allow_null=True,
        help_text="Null: unassisted.",
    )
    seconds = serializers.FloatField(required=False, allow_null=True)
    round = serializers.IntegerField(required=False)
    guidelines_version = serializers.IntegerField(required=False)
    comment = serializers.CharField(required=False)
    reply = serializers.CharField(required=False, help_text="To a flag. It may be empty.")
    answered_by = serializers.CharField(required=False, allow_null=True)
    answered_at = serializers.DateTimeField(required=False, allow_null=True)


class HistoryDocumentSerializer(Serializer):
    id = serializers.IntegerField()
    name = serializers.CharField()
    meta = serializers.DictField()
    sentences = serializers.IntegerField()


class HistoryNeighbourSerializer(Serializer):
    id = serializers.IntegerField()
    role = serializers.CharField()
    text = serializers.CharField()


class SentenceHistorySerializer(FoundSentenceSerializer):
    role = serializers.CharField()
    split = serializers.ChoiceField(Split.choices)
    is_check = serializers.BooleanField()
    document = HistoryDocumentSerializer()
    surroundings = HistoryNeighbourSerializer(many=True)
    events = HistoryEventSerializer(many=True, help_text="Oldest first.")
    retired_labels = LabelSerializer(many=True)


class FrequentTermsQuery(PageQuery):
    text = text_filter("Occurs in the term.")
    label = IdField(default=None)  # type: ignore[assignment]


class LabelTotalSerializer(Serializer):
    label = serializers.IntegerField()  # type: ignore[assignment]
    count = serializers.IntegerField()


class FrequentTermSerializer(Serializer):
    text = serializers.CharField()
    count = serializers.IntegerField()
    labels = LabelTotalSerializer(many=True)


class FrequentTermsSerializer(Serializer):
    terms = FrequentTermSerializer(many=True)
    more = serializers.BooleanField()
