"""Spans as the API sends and takes them: `{start, end, label}`, with the label's id."""

from collections.abc import Sequence
from typing import Any

from rest_framework import serializers

from annotator.api.fields import IdField, Shape
from annotator.projects.label_set import LabelSet, Stored
from nermodels.messages import UserError

MAX_SPANS = 10_000


class SpanSerializer(Shape):
    """Turns the API's object into the stored list, and back."""

    start = IdField()
    end = IdField()
    label = IdField()  # type: ignore[assignment]

    def to_representation(self, instance: Sequence[Any]) -> dict[str, Any]:
        return dict(zip(self._declared_fields, instance, strict=False))

    def to_internal_value(self, data: Any) -> Any:
        return list(super().to_internal_value(data).values())


class SuggestionSerializer(SpanSerializer):
    confidence = serializers.FloatField(min_value=0, max_value=1)
    source = serializers.CharField(max_length=100, allow_blank=True)  # type: ignore[assignment]


def spans_field(child: type[SpanSerializer] = SpanSerializer, **options: Any) -> Any:
    return serializers.ListField(child=child(), max_length=MAX_SPANS, **options)


def checked_spans(spans: Sequence[Stored], text: str, labels: LabelSet) -> list[Stored]:
    """Return the spans in text order, or say what is wrong with them."""
    ordered = sorted(spans)
    reached = 0
    for start, end, label in ordered:
        where = f"{start}–{end}"
        if not 0 <= start < end <= len(text):
            raise UserError(
                f"Span {where} is empty or outside its text of {len(text)} characters.",
                f"片段 {where} 为空，或超出了文本范围（共 {len(text)} 个字符）。",
            )
        if start < reached:
            raise UserError(f"Span {where} overlaps another.", f"片段 {where} 与其他片段重叠。")
        if label not in labels.by_id:
            raise UserError(
                f"Span {where} has a label that is not this project's.",
                f"片段 {where} 的标签不属于本项目。",
            )
        reached = end
    return ordered
