from rest_framework import serializers

from annotator.api.fields import IdField, PageQuery, Serializer
from annotator.corpus.models import Sentence, Split
from annotator.corpus.spans import MAX_SPANS, ShowsMarkup, SpansField, SuggestionSerializer
from annotator.projects.serializers import LayerLabelSerializer
from nermodels.facts import FactKind


def text_filter(help_text: str) -> serializers.CharField:
    return serializers.CharField(
        max_length=1000,
        allow_blank=True,
        default="",
        trim_whitespace=False,
        help_text=help_text,
    )


def yes_or_no(help_text: str) -> serializers.BooleanField:
    return serializers.BooleanField(allow_null=True, default=None, help_text=help_text)


class SearchQuery(PageQuery):
    # One span must pass all of the filters from `entity` to `nested`.
    text = text_filter("Occurs in the sentence, literally. Upper and lower case are alike.")
    entity = text_filter("Is the whole text of an accepted span.")
    label = IdField(required=False, help_text="Of an accepted span: of `entity`, if given.")  # type: ignore[assignment]
    attribute = IdField(required=False, help_text="A value that the same span has.")
    attribute_unset = IdField(
        required=False, help_text="Any value of an attribute that the span takes and lacks."
    )
    code = text_filter("Is one of the span's codes. Upper and lower case are alike.")
    code_prefix = text_filter("Starts one of the span's codes.")
    coded = yes_or_no("The span has a code or, if false, takes codes and has none.")
    relation = IdField(required=False, help_text="Of a relation from or to the span.")
    nested = yes_or_no("The span shares a character with another.")
    category = IdField(required=False, help_text="An accepted one.")
    categorised = yes_or_no("It has a category or, if false, was accepted with none.")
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


class ChangedSpanSerializer(ExtentSerializer):
    label = serializers.IntegerField(allow_null=True)  # type: ignore[assignment]


class HistoryChangeSerializer(Serializer):
    kind = serializers.ChoiceField([kind.value for kind in FactKind])
    adds = serializers.BooleanField(help_text="False if it was removed.")
    span = ChangedSpanSerializer(required=False, help_text="For a relation, its head.")
    label = serializers.IntegerField(  # type: ignore[assignment]
        required=False, help_text="The value, the relation's label or the category."
    )
    tail = ChangedSpanSerializer(required=False)
    code = serializers.CharField(required=False)


class HistoryEventSerializer(ShowsMarkup):
    kind = serializers.ChoiceField(
        ["import", "save", "check", "decision", "fix", "comment", "flag"]
    )
    author = serializers.CharField()
    created_at = serializers.DateTimeField()
    standing = serializers.ChoiceField(["current", "replaced", "undone"], required=False)
    spans = SpansField(required=False, help_text="As drawn, so a label may be a retired one.")
    removed = ExtentSerializer(many=True, required=False, help_text="By a decision or a fix.")
    changes = HistoryChangeSerializer(
        many=True, required=False, help_text="To the markup that its author started from, if any."
    )
    suggested = serializers.ListField(
        child=SuggestionSerializer(),
        max_length=MAX_SPANS,
        required=False,
        allow_null=True,
        help_text="Null: unassisted.",
    )
    in_pass = serializers.BooleanField(required=False, help_text="Saved in a pass.")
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
    retired_labels = LayerLabelSerializer(many=True)


class FrequentTermsQuery(PageQuery):
    text = text_filter("Occurs in the term.")
    label = IdField(default=None)  # type: ignore[assignment]


class LabelTotalSerializer(Serializer):
    label = serializers.IntegerField()  # type: ignore[assignment]
    count = serializers.IntegerField()


class CodeTotalSerializer(Serializer):
    code = serializers.CharField()
    count = serializers.IntegerField()


class RestingSerializer(Serializer):
    attributes = serializers.IntegerField()
    codes = serializers.IntegerField()
    relations = serializers.IntegerField()


class FrequentTermSerializer(Serializer):
    text = serializers.CharField()
    count = serializers.IntegerField()
    labels = LabelTotalSerializer(many=True)
    codes = CodeTotalSerializer(many=True, required=False, help_text="If the project uses codes.")


class FrequentTermsSerializer(Serializer):
    terms = FrequentTermSerializer(many=True)
    more = serializers.BooleanField()
