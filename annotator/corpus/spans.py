"""Spans as the API sends and takes them: `{start, end, label}`, with the label's id."""

from typing import Annotated, Any

import msgspec
from drf_spectacular.utils import extend_schema_field
from msgspec.structs import asdict
from rest_framework import serializers

from annotator.api.errors import say
from annotator.api.fields import MAX_ID, IdField, Serializer, StrictSerializer
from nermodels.markup import Markup
from nermodels.spans import Span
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

    def to_representation(self, instance: Span[int]) -> dict[str, Any]:
        return {"start": instance.start, "end": instance.end, "label": instance.label}

    def to_internal_value(self, data: Any) -> Span[int]:
        return Span(**super().to_internal_value(data))


class SpansField(serializers.ListField):
    """A `Markup[int]`, as the list of its spans."""

    def __init__(self, **options: Any) -> None:
        super().__init__(child=SpanSerializer(), max_length=MAX_SPANS, **options)

    def run_validation(self, data: Any = serializers.empty) -> Markup[int] | None:
        spans = super().run_validation(data)
        return None if spans is None else Markup(spans)

    def to_representation(self, value: Markup[int]) -> list[Any]:  # type: ignore[override]
        return super().to_representation(list(value.spans))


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
