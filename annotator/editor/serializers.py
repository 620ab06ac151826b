from rest_framework import serializers

from annotator.api.fields import IdField, Serializer
from annotator.corpus.spans import (
    MAX_SPANS,
    MarkupValueField,
    RelationSerializer,
    ShowsMarkup,
    SpanSerializer,
    SpansField,
    SuggestionSerializer,
    TakesMarkup,
)
from annotator.labelling.serializers import NeighbourSerializer, OwnFlagSerializer


class QueueRequestSerializer(Serializer):
    count = serializers.IntegerField(min_value=0, max_value=20, default=3)
    exclude = serializers.ListField(
        child=IdField(),
        max_length=2000,
        default=list,
        help_text="Sentences that you hold or have yet to send. Leave out the ones that you "
        "have fetched but not shown, and they come again with the latest suggestions.",
    )


class TaskSerializer(NeighbourSerializer, ShowsMarkup):
    surroundings = NeighbourSerializer(
        many=True, help_text="The document around it, itself included."
    )
    assisted = serializers.BooleanField(help_text="Whether it gets suggestions and term history.")
    suggestions = SuggestionSerializer(many=True)
    spans = SpansField(
        allow_null=True,
        help_text="Your own if you have saved it, or the accepted ones if it is requeued.",
    )
    save_id = serializers.UUIDField(allow_null=True, help_text="The `base` of your next save.")
    note = serializers.CharField(help_text="From whoever assigned it or sent it back.")
    requeued = serializers.BooleanField(help_text="Whether `spans` are the accepted ones.")
    spans_fixed = serializers.BooleanField(help_text="Only its other layers may be changed.")
    pass_from = serializers.IntegerField(required=False, help_text="Names its pass, if it has one.")
    flags = OwnFlagSerializer(many=True)


class QueueSerializer(Serializer):
    sentences = TaskSerializer(many=True)
    empty = serializers.ChoiceField(
        ["no_sentences", "reserved", "skipped", "finished"],
        allow_null=True,
        help_text="Why there are no sentences.",
    )
    taken = serializers.ListField(
        child=serializers.IntegerField(),
        help_text="Those of `exclude` that no longer want you: finished, or withdrawn.",
    )
    labels_version = serializers.IntegerField()
    guidelines_version = serializers.IntegerField()


class QueuedSerializer(Serializer):
    user = IdField(required=False, help_text="Refuse this unless that user is signed in.")


class SaveSerializer(QueuedSerializer, TakesMarkup):
    text = serializers.CharField(
        required=False, trim_whitespace=False, help_text="Refuse this unless it is the sentence's."
    )
    save_id = serializers.UUIDField(
        required=False, help_text="A save that is sent twice with one id is stored once."
    )
    base = serializers.UUIDField(
        required=False, allow_null=True, help_text="The `save_id` of the revision being changed."
    )
    suggested = serializers.ListField(
        child=SuggestionSerializer(),
        max_length=MAX_SPANS,
        required=False,
        help_text="As they were shown.",
    )
    seconds = serializers.FloatField(min_value=0, max_value=10**9, required=False)
    labels_version = serializers.IntegerField(
        min_value=1, required=False, help_text="Of the labels that were on offer."
    )
    completes = MarkupValueField(
        required=False, help_text="A `requeued` task's markup, as it came."
    )
    pass_from = serializers.IntegerField(
        min_value=0, required=False, help_text="As it came with the task."
    )
    unless_taken = serializers.BooleanField(
        required=False, help_text="Refuse this with 409 if colleagues have finished the sentence."
    )
    next = QueueRequestSerializer(required=False, help_text="Also ask the queue, once it is saved.")


class SavedSerializer(Serializer):
    save_id = serializers.UUIDField()
    next = QueueSerializer(required=False)


class StaleSaveSerializer(Serializer):
    detail = serializers.CharField()
    save_id = serializers.UUIDField(
        required=False, allow_null=True, help_text="Send it as `base` to overrule."
    )
    spans = SpanSerializer(many=True, required=False)
    relations = RelationSerializer(many=True, required=False)
    categories = serializers.ListField(child=serializers.IntegerField(), required=False)
    taken = serializers.BooleanField(required=False, help_text="Refused by `unless_taken`.")


class CommentSerializer(QueuedSerializer):
    text = serializers.CharField(max_length=5000)
    is_flag = serializers.BooleanField(default=True)
    save_id = serializers.UUIDField(
        required=False, help_text="A comment that is sent twice with one id is stored once."
    )


class OwnWorkSerializer(ShowsMarkup):
    id = serializers.IntegerField(help_text="The sentence's.")
    text = serializers.CharField()
    saved_at = serializers.DateTimeField()


class ProgressQuery(Serializer):
    since = serializers.DateTimeField(required=False, help_text="Where `recent` counts from.")


class ProgressSerializer(Serializer):
    labelled = serializers.IntegerField(help_text="By you.")
    recent = serializers.IntegerField(help_text="By you, by default in the last 24 hours.")
    skipped = serializers.IntegerField()
    assigned = serializers.IntegerField()
    remaining = serializers.IntegerField(help_text="In the project, still wanting someone.")
    total = serializers.IntegerField()


class TermQuery(Serializer):
    term = serializers.CharField(max_length=2000, trim_whitespace=False)


class TermUseSerializer(Serializer):
    label = serializers.IntegerField()  # type: ignore[assignment]
    count = serializers.IntegerField()
