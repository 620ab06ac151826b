from rest_framework import serializers

from annotator.api.fields import IdField, MessageField, ModelShape, PageQuery, Shape
from annotator.corpus.models import Sentence, Split
from annotator.corpus.spans import SuggestionSerializer, spans_field
from annotator.curation.models import LabelChange
from annotator.projects.serializers import LabelSerializer


def words(help_text: str, max_length: int = 1000) -> serializers.CharField:
    return serializers.CharField(
        max_length=max_length,
        allow_blank=True,
        default="",
        trim_whitespace=False,
        help_text=help_text,
    )


class SearchQuery(PageQuery):
    text = words("Occurs in the sentence, literally. Upper and lower case are alike.")
    entity = words("Is the whole text of an accepted span.")
    label = IdField(required=False, help_text="Of an accepted span: of `entity`, if given.")  # type: ignore[assignment]
    author = IdField(required=False, help_text="Has labelled it.")
    state = serializers.ChoiceField(Sentence.State.choices, required=False)
    split = serializers.ChoiceField(Split.choices, required=False)
    source = words("Is its document's.")  # type: ignore[assignment]
    document = IdField(required=False)


class FoundSentenceSerializer(Shape):
    id = serializers.IntegerField()
    text = serializers.CharField()
    state = serializers.ChoiceField(Sentence.State.choices)
    spans = spans_field(help_text="The accepted ones.")
    source = serializers.CharField()  # type: ignore[assignment]


class SearchResultSerializer(Shape):
    count = serializers.IntegerField()
    sentences = FoundSentenceSerializer(many=True)


class FacetAuthorSerializer(Shape):
    id = serializers.IntegerField()
    name = serializers.CharField()


class FacetsSerializer(Shape):
    authors = FacetAuthorSerializer(many=True)
    sources = serializers.ListField(child=serializers.CharField(), help_text="Largest first.")


class ExtentSerializer(Shape):
    start = serializers.IntegerField()
    end = serializers.IntegerField()


class HistoryEventSerializer(Shape):
    kind = serializers.ChoiceField(
        ["import", "save", "check", "decision", "fix", "comment", "flag"]
    )
    author = serializers.CharField()
    created_at = serializers.DateTimeField()
    standing = serializers.ChoiceField(["current", "replaced", "undone"], required=False)
    spans = spans_field(required=False, help_text="As drawn, so a label may be a retired one.")
    removed = ExtentSerializer(many=True, required=False, help_text="By a decision or a fix.")
    suggested = spans_field(
        SuggestionSerializer, required=False, allow_null=True, help_text="Null: unassisted."
    )
    seconds = serializers.FloatField(required=False, allow_null=True)
    round = serializers.IntegerField(required=False)
    guidelines_version = serializers.IntegerField(required=False)
    comment = serializers.CharField(required=False)
    reply = serializers.CharField(required=False, help_text="To a flag. It may be empty.")
    answered_by = serializers.CharField(required=False, allow_null=True)
    answered_at = serializers.DateTimeField(required=False, allow_null=True)


class HistoryDocumentSerializer(Shape):
    id = serializers.IntegerField()
    name = serializers.CharField()
    meta = serializers.DictField()
    sentences = serializers.IntegerField()


class HistoryNeighbourSerializer(Shape):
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
    text = words("Occurs in the term.")
    label = IdField(default=None)  # type: ignore[assignment]


class LabelTotalSerializer(Shape):
    label = serializers.IntegerField()  # type: ignore[assignment]
    count = serializers.IntegerField()


class FrequentTermSerializer(Shape):
    text = serializers.CharField()
    count = serializers.IntegerField()
    labels = LabelTotalSerializer(many=True)


class FrequentTermsSerializer(Shape):
    terms = FrequentTermSerializer(many=True)
    more = serializers.BooleanField()


class DashboardQuery(Shape):
    utc_offset = serializers.IntegerField(
        min_value=-1440, max_value=1440, default=0, help_text="Minutes: 480 in China."
    )


class DashboardStatesSerializer(Shape):
    open = serializers.IntegerField()
    partial = serializers.IntegerField()  # type: ignore[assignment]
    unreviewed = serializers.IntegerField()
    disputed = serializers.IntegerField()
    accepted = serializers.IntegerField()


class DashboardDaySerializer(Shape):
    date = serializers.DateField()
    answers = serializers.IntegerField()


class EntityLengthsSerializer(Shape):
    entities = serializers.IntegerField()
    mean_length = serializers.FloatField(allow_null=True)
    longest = serializers.IntegerField(allow_null=True)
    lengths = serializers.ListField(
        child=serializers.IntegerField(),
        help_text="How many have 1, 2, … characters. The last includes all longer ones.",
    )


class DashboardLabelSerializer(EntityLengthsSerializer):
    label = serializers.IntegerField()  # type: ignore[assignment]
    unknown_in = serializers.IntegerField(
        help_text="Sentences accepted while the project lacked it."
    )


class DashboardSourceSerializer(EntityLengthsSerializer):
    source = serializers.CharField()  # type: ignore[assignment]
    sentences = serializers.IntegerField()
    accepted = serializers.IntegerField()
    labels = LabelTotalSerializer(many=True)


class DashboardSerializer(Shape):
    total = serializers.IntegerField()
    states = DashboardStatesSerializer()
    held_out = serializers.IntegerField()
    remaining = serializers.IntegerField(
        help_text="Answers still needed, with overlap, assignments and returned work."
    )
    waiting = serializers.DictField(
        child=serializers.IntegerField(), help_text="Sentences in each of the review queue's lists."
    )
    days = DashboardDaySerializer(many=True)
    pace = serializers.FloatField(allow_null=True, help_text="Answers a day, over `pace_days`.")
    pace_days = serializers.IntegerField()
    finish = serializers.DateField(allow_null=True)
    labels = DashboardLabelSerializer(many=True)
    sources = DashboardSourceSerializer(many=True, help_text="The largest.")
    more_sources = serializers.IntegerField()


class LabelUseSerializer(Shape):
    entities = serializers.IntegerField()
    sentences = serializers.IntegerField()
    samples = FoundSentenceSerializer(many=True)


class LabelNamesSerializer(Shape):
    name = serializers.CharField(max_length=100, required=False)
    name_en = serializers.CharField(max_length=100, required=False, allow_blank=True)
    name_zh = serializers.CharField(max_length=100, required=False, allow_blank=True)


class LabelMergeSerializer(Shape):
    into = IdField()


class LabelChangeSerializer(ModelShape):
    summary = MessageField()
    created_by = serializers.CharField(source="created_by.username", allow_null=True)

    class Meta:
        model = LabelChange
        fields = read_only_fields = [
            "id", "kind", "summary", "unsettled", "created_by", "created_at", "undone_at",
        ]  # fmt: skip


class RequeuedSerializer(Shape):
    author = serializers.CharField()
    sentences = serializers.IntegerField()


class RequeueToSerializer(Shape):
    user = IdField()


class ProjectDeletionSerializer(Shape):
    name = serializers.CharField(max_length=1000, help_text="The project's, as a confirmation.")


class ArchiveQuery(Shape):
    metadata = serializers.BooleanField(default=False, help_text="Include documents' metadata.")


class ArchiveUploadSerializer(Shape):
    file = serializers.FileField()
    name = serializers.CharField(
        max_length=100, allow_blank=True, default="", help_text="By default, the archived name."
    )
    link_accounts = serializers.BooleanField(
        default=False, help_text="Give people's work to the accounts here that have their names."
    )
