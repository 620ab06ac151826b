"""Markup as the API sends and takes it: as in JSONL, but with the ids of labels."""

from typing import Annotated, Any

import msgspec
from drf_spectacular.utils import extend_schema_field
from msgspec.structs import asdict
from rest_framework import serializers

from annotator.api.errors import say
from annotator.api.fields import MAX_ID, IdField, Serializer, StrictSerializer
from annotator.projects.labels import MAX_LABELS
from nermodels.markup import Markup, Relation
from nermodels.spans import CODE_CHARACTERS, CODES_OF_A_SPAN, Span
from nermodels.suggestions.proposals import SuggestedSpan, SuggesterId, SuggesterKind

MAX_SPANS = 10_000
MAX_SOURCE = 100
SUGGESTER_KINDS = [kind.value for kind in SuggesterKind]


class SpanSerializer(StrictSerializer):
    # A program may save a suggestion, or a predicted span, just as it came.
    ignored = ("confidence", "source", "suggester", "text")

    start = IdField()
    end = IdField()
    label = IdField()  # type: ignore[assignment]
    attributes = serializers.ListField(
        child=IdField(), max_length=MAX_LABELS, required=False, help_text="Ids of values."
    )
    codes = serializers.ListField(
        child=serializers.CharField(max_length=CODE_CHARACTERS),
        max_length=CODES_OF_A_SPAN,
        required=False,
    )

    def to_representation(self, instance: Span[int]) -> dict[str, Any]:
        row: dict[str, Any] = {
            "start": instance.start,
            "end": instance.end,
            "label": instance.label,
        }
        if instance.attributes:
            row["attributes"] = sorted(instance.attributes)
        if instance.codes:
            row["codes"] = sorted(instance.codes)
        return row

    def to_internal_value(self, data: Any) -> Span[int]:
        values = super().to_internal_value(data)
        for name in values.keys() & {"attributes", "codes"}:
            values[name] = frozenset(values[name])
        return Span(**values)


class RelationSerializer(StrictSerializer):
    head = IdField(help_text="A position in `spans`, from 0.")
    tail = IdField()
    label = IdField()  # type: ignore[assignment]

    def to_representation(self, instance: Relation[int]) -> dict[str, Any]:
        return asdict(instance)

    def to_internal_value(self, data: Any) -> Relation[int]:
        return Relation(**super().to_internal_value(data))


class TakesMarkup(StrictSerializer):
    # The base of a request that has markup among its fields. Its valid data has it as `markup`.
    spans = serializers.ListField(child=SpanSerializer(), max_length=MAX_SPANS)
    relations = serializers.ListField(
        child=RelationSerializer(), max_length=MAX_SPANS, required=False
    )
    categories = serializers.ListField(child=IdField(), max_length=MAX_LABELS, required=False)

    def to_internal_value(self, data: Any) -> Any:
        values = super().to_internal_value(data)
        spans, relations = values.pop("spans"), values.pop("relations", ())
        return values | {
            "markup": Markup(spans, relations, frozenset(values.pop("categories", ())))
        }


class MarkupSerializer(TakesMarkup):
    def to_internal_value(self, data: Any) -> Any:
        return super().to_internal_value(data)["markup"]

    def to_representation(self, instance: Markup[int]) -> dict[str, Any]:
        row: dict[str, Any] = {"spans": [_SPAN.to_representation(s) for s in instance.spans]}
        if instance.relations:
            row["relations"] = [asdict(relation) for relation in instance.relations]
        if instance.categories:
            row["categories"] = sorted(instance.categories)
        return row


_SPAN = SpanSerializer()
markup_to_api = MarkupSerializer().to_representation


class SpansField(serializers.ListField):
    """The spans of the `markup` of a `ShowsMarkup`."""

    def __init__(self, **options: Any) -> None:
        super().__init__(child=SpanSerializer(), source="markup", **options)

    def to_representation(self, value: Markup[int]) -> list[Any]:  # type: ignore[override]
        return super().to_representation(list(value.spans))


class _LayerField(serializers.ListField):
    """The relations or categories of a `ShowsMarkup`. It is left out if there are none."""

    def __init__(self, **options: Any) -> None:
        super().__init__(source="markup", required=False, **options)

    def get_attribute(self, instance: Any) -> Any:
        if values := getattr(super().get_attribute(instance), str(self.field_name), None):
            return sorted(values)
        raise serializers.SkipField


class ShowsMarkup(Serializer):
    # The base of an answer that has the `markup` of its object among its fields.
    spans = SpansField()
    relations = _LayerField(child=RelationSerializer())
    categories = _LayerField(child=serializers.IntegerField())


@extend_schema_field(
    {
        "oneOf": [
            {"type": "array", "items": {"$ref": "#/components/schemas/Span"}},
            {
                "type": "object",
                "required": ["spans"],
                "properties": {
                    "spans": {"type": "array", "items": {"$ref": "#/components/schemas/Span"}},
                    "relations": {
                        "type": "array",
                        "items": {"$ref": "#/components/schemas/Relation"},
                    },
                    "categories": {"type": "array", "items": {"type": "integer"}},
                },
            },
        ]
    }
)
class MarkupValueField(serializers.Field):  # type: ignore[type-arg]
    """Markup in one field: a list of spans, or an object if it has relations or categories."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self._whole = MarkupSerializer()

    def to_representation(self, value: Markup[int]) -> Any:
        row = markup_to_api(value)
        return row if len(row) > 1 else row["spans"]

    def to_internal_value(self, data: Any) -> Any:
        return self._whole.run_validation({"spans": data} if isinstance(data, list) else data)


class SuggesterSerializer(Serializer):
    kind = serializers.ChoiceField(SUGGESTER_KINDS)
    name = serializers.CharField(max_length=MAX_SOURCE, allow_blank=True)
    version = IdField(help_text="A model's version, the number of an import's changeset, or 0.")


class _SentSuggester(msgspec.Struct):
    kind: SuggesterKind
    #: A database can store neither NUL nor half of a surrogate pair.
    name: Annotated[str, msgspec.Meta(max_length=MAX_SOURCE, pattern=r"^[^\x00\ud800-\udfff]*$")]
    version: Annotated[int, msgspec.Meta(ge=0, le=MAX_ID)]


@extend_schema_field(SuggesterSerializer)
class SuggesterField(serializers.Field):  # type: ignore[type-arg]
    """Checked by msgspec, since a nested serializer for each suggestion would slow every save."""

    def to_internal_value(self, data: Any) -> SuggesterId:
        try:
            return SuggesterId(**asdict(msgspec.convert(data, _SentSuggester)))
        except msgspec.ValidationError, UnicodeError:
            problem = say("Send the suggester as it came.", "请原样发送建议的来源。")
            raise serializers.ValidationError(problem) from None


class SuggestionSerializer(Serializer):
    start = IdField()
    end = IdField()
    label = IdField()  # type: ignore[assignment]
    confidence = serializers.FloatField(min_value=0, max_value=1)
    source = serializers.CharField(  # type: ignore[assignment]
        max_length=MAX_SOURCE, allow_blank=True, help_text="The suggester, for display."
    )
    suggester = SuggesterField(
        required=False, help_text="Without it, a save is credited by `source`."
    )

    def to_representation(self, instance: SuggestedSpan[int]) -> dict[str, Any]:
        return {
            **asdict(instance),
            "source": instance.suggester.source,
            "suggester": asdict(instance.suggester),
        }

    def to_internal_value(self, data: Any) -> SuggestedSpan[int]:
        values = super().to_internal_value(data)
        source = values.pop("source")
        if "suggester" not in values:
            values["suggester"] = SuggesterId.from_source(source)
        return SuggestedSpan(**values)
