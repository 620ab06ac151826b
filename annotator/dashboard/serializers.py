from rest_framework import serializers

from annotator.api.fields import Serializer
from annotator.search.serializers import CodeTotalSerializer, LabelTotalSerializer


class DashboardQuery(Serializer):
    utc_offset = serializers.IntegerField(
        min_value=-1440, max_value=1440, default=0, help_text="Minutes: 480 in China."
    )


class DashboardStatesSerializer(Serializer):
    open = serializers.IntegerField()
    partial = serializers.IntegerField()  # type: ignore[assignment]
    unreviewed = serializers.IntegerField()
    disputed = serializers.IntegerField()
    accepted = serializers.IntegerField()


class DashboardDaySerializer(Serializer):
    date = serializers.DateField()
    answers = serializers.IntegerField()


class EntityLengthsSerializer(Serializer):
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


class DashboardLayerSerializer(Serializer):
    unknown_in = serializers.IntegerField(
        help_text="Sentences accepted while the project lacked the layer, or one of its labels."
    )


class DashboardNestingSerializer(DashboardLayerSerializer):
    nested = serializers.IntegerField(help_text="Spans that share a character with another.")


class DashboardAttributeSerializer(Serializer):
    values = LabelTotalSerializer(many=True)
    unset = serializers.IntegerField(help_text="Spans that it applies to, and that have no value.")


class DashboardAttributesSerializer(DashboardLayerSerializer):
    attributes = DashboardAttributeSerializer(many=True)


class DashboardCodesSerializer(DashboardLayerSerializer):
    coded = serializers.IntegerField(help_text="Spans with a code.")
    uncoded = serializers.IntegerField(help_text="Spans that take codes, and have none.")
    distinct = serializers.IntegerField()
    commonest = CodeTotalSerializer(many=True)


class DashboardRelationsSerializer(DashboardLayerSerializer):
    labels = LabelTotalSerializer(many=True)


class DashboardCategoriesSerializer(DashboardRelationsSerializer):
    unset = serializers.IntegerField(help_text="Accepted sentences with no category.")


class DashboardLayersSerializer(Serializer):
    nesting = DashboardNestingSerializer(required=False)
    attributes = DashboardAttributesSerializer(required=False)
    codes = DashboardCodesSerializer(required=False)
    relations = DashboardRelationsSerializer(required=False)
    categories = DashboardCategoriesSerializer(required=False)


class DashboardSerializer(Serializer):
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
    layers = DashboardLayersSerializer(required=False, help_text="Those that are on, if any.")
    sources = DashboardSourceSerializer(many=True, help_text="The largest.")
    more_sources = serializers.IntegerField()
