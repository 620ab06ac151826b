from rest_framework import serializers

from annotator.api.edits import base_field
from annotator.api.errors import say
from annotator.api.fields import IdField, MessageField, ModelSerializer, PageQuery, Serializer
from annotator.corpus.spans import SUGGESTER_KINDS, SuggestionSerializer
from annotator.jobs.serializers import JobSerializer
from annotator.learning.gate_messages import explain_verdict
from annotator.learning.models import TIERS, Plan, TermList, Version
from nermodels import MODELS
from nermodels.suggestions.retraining import WaitsFor

MAX_TRIAL_CHARACTERS = 20_000


def _nullable_float() -> serializers.FloatField:
    return serializers.FloatField(allow_null=True)


def _interval() -> serializers.ListField:
    return serializers.ListField(child=serializers.FloatField(), allow_null=True, help_text="95%")


class ModelScoreSerializer(Serializer):
    correct = serializers.IntegerField()
    spurious = serializers.IntegerField()
    missed = serializers.IntegerField()
    precision = _nullable_float()
    recall = _nullable_float()
    f1 = _nullable_float()
    f1_interval = _interval()


class ModelVersionSerializer(ModelSerializer):
    score = ModelScoreSerializer(help_text="On the held-out set as it was then.")
    explanation = serializers.SerializerMethodField(help_text="What the gate decided, and why.")
    has_weights = serializers.SerializerMethodField()

    class Meta:
        model = Version
        fields = read_only_fields = [
            "number", "tier", "model", "encoder", "size", "sentences", "seconds", "created_at",
            "held_out", "score", "verdict", "explanation", "is_served", "served_at", "has_weights",
        ]  # fmt: skip

    def get_explanation(self, version: Version) -> str:
        return say(*explain_verdict(version))

    def get_has_weights(self, version: Version) -> bool:
        return bool(version.weights)


class VersionQuery(PageQuery):
    tier = serializers.ChoiceField(TIERS, required=False)


class ModelConfusionSerializer(Serializer):
    labels = serializers.ListField(child=serializers.CharField())
    counts = serializers.ListField(
        child=serializers.ListField(child=serializers.IntegerField()),
        help_text="By true label, then predicted label. The last row and column are for none.",
    )


class NamedSpanSerializer(Serializer):
    start = serializers.IntegerField()
    end = serializers.IntegerField()
    label = serializers.CharField()  # type: ignore[assignment]


class ModelMistakeSerializer(Serializer):
    sentence = serializers.IntegerField()
    text = serializers.CharField(help_text="An excerpt, in which the offsets count.")
    gold = NamedSpanSerializer(many=True)
    predicted = NamedSpanSerializer(many=True)


class ModelMistakesSerializer(Serializer):
    kind = serializers.CharField()
    count = serializers.IntegerField()
    examples = ModelMistakeSerializer(many=True)


class ModelReportSerializer(Serializer):
    version = ModelVersionSerializer()
    by_label = serializers.DictField(child=ModelScoreSerializer())
    by_source = serializers.DictField(child=ModelScoreSerializer())
    classification = ModelScoreSerializer()
    identification = ModelScoreSerializer()
    confusion = ModelConfusionSerializer()
    mistakes = ModelMistakesSerializer(many=True)


class TrainingPlanSerializer(ModelSerializer):
    new_sentences = serializers.IntegerField(
        min_value=1,
        max_value=10**6,
        allow_null=True,
        help_text="How many start a run. Null lets that grow with the corpus.",
    )

    class Meta:
        model = Plan
        fields = ["model", "encoder", "schedule", "new_sentences", "daily_at"]
        extra_kwargs = {"daily_at": {"help_text": "In UTC."}}

    def validate_model(self, name: str) -> str:
        if name not in MODELS:
            known = ", ".join(MODELS)
            raise serializers.ValidationError(say(f"The models are: {known}", f"可用模型：{known}"))
        return name


class TrainingPlanEditSerializer(TrainingPlanSerializer):
    base = base_field()

    class Meta(TrainingPlanSerializer.Meta):
        fields = [*TrainingPlanSerializer.Meta.fields, "base"]


class ModelChoiceSerializer(Serializer):
    name = serializers.CharField()
    description = MessageField()
    main = serializers.BooleanField(help_text="False for the papers' variants.")
    needs_encoder = serializers.BooleanField()


class LearningSerializer(Serializer):
    plan = TrainingPlanSerializer()
    choices = ModelChoiceSerializer(many=True)
    served = ModelVersionSerializer(many=True)
    new_sentences = serializers.IntegerField(help_text="Since the main model was last trained.")
    new_sentences_wanted = serializers.IntegerField()
    waits_for = serializers.ChoiceField(
        [each.value for each in WaitsFor], help_text="What keeps the next run from starting."
    )
    paused_until = serializers.DateTimeField(
        allow_null=True, help_text="After a failed or cancelled run, none starts by itself."
    )
    held_out_spans = serializers.IntegerField(help_text="Counted up to the number wanted.")
    held_out_spans_wanted = serializers.IntegerField(help_text="Before the gate compares closely.")


class PoolSerializer(Serializer):
    pool = serializers.IntegerField(help_text="Unlabelled sentences that are not held out.")
    preannotated = serializers.IntegerField()


class EpochSerializer(Serializer):
    epoch = serializers.IntegerField()
    loss = _nullable_float()
    dev_f1 = _nullable_float()


class LogLineSerializer(Serializer):
    seconds = serializers.FloatField()
    text = MessageField()


class TrainingRunSerializer(Serializer):
    job = JobSerializer()
    model = serializers.CharField(help_text="Blank until it starts.")
    curve = EpochSerializer(many=True)
    log = LogLineSerializer(many=True)


class TrialRequestSerializer(Serializer):
    text = serializers.CharField(max_length=MAX_TRIAL_CHARACTERS, trim_whitespace=False)
    version = IdField(required=False, help_text="By default the served main model, or quick one.")


class TrialSerializer(Serializer):
    version = serializers.IntegerField()
    model = serializers.CharField()
    spans = SuggestionSerializer(many=True)


class ComparisonRequestSerializer(Serializer):
    first = IdField()
    second = IdField()


class TermListSerializer(ModelSerializer):
    class Meta:
        model = TermList
        fields = read_only_fields = ["id", "name", "count", "labelled", "created_at"]


class TermUploadSerializer(Serializer):
    file = serializers.FileField(help_text="A term a line, with or without a tab and its label.")
    label = IdField(required=False, help_text="For terms that have none.")  # type: ignore[assignment]


class SuggestionSourceSerializer(Serializer):
    kind = serializers.ChoiceField(SUGGESTER_KINDS)
    name = serializers.CharField()
    suggestions = serializers.IntegerField()
    accepted_share = serializers.FloatField()


class LabellingPaceSerializer(Serializer):
    sentences = serializers.IntegerField()
    seconds = serializers.FloatField(help_text="The median.")
    seconds_per_100_characters = serializers.FloatField()


class EffortSerializer(Serializer):
    sentences = serializers.IntegerField(help_text="Labelled with suggestions on.")
    suggestions = serializers.IntegerField()
    accepted_share = _nullable_float()
    untouched_share = _nullable_float()
    corrections_per_span = _nullable_float()
    sources = SuggestionSourceSerializer(many=True)
    assisted = LabellingPaceSerializer(allow_null=True)
    unassisted = LabellingPaceSerializer(allow_null=True)
