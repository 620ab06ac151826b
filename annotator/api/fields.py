from collections.abc import Sequence
from typing import Any

from rest_framework import serializers

from annotator.api.errors import say

MAX_ID = 2**53
#: The base of serializers that are not tied to a model.
Shape = serializers.Serializer[Any]
ModelShape = serializers.ModelSerializer[Any]


class IdField(serializers.IntegerField):
    def __init__(self, **options: Any) -> None:
        super().__init__(min_value=0, max_value=MAX_ID, **options)


class MessageField(serializers.CharField):
    """A stored `[English, Chinese]` pair, shown in the caller's language."""

    def to_representation(self, value: Sequence[str]) -> str:
        return say(*value) if value else ""


class PageQuery(Shape):
    offset = serializers.IntegerField(min_value=0, max_value=10**9, default=0)
    limit = serializers.IntegerField(min_value=1, max_value=200, default=50)


def page_of(rows: Any, query: dict[str, Any]) -> Any:
    """Slice a queryset or list as a valid `PageQuery` asks."""
    return rows[query["offset"] : query["offset"] + query["limit"]]
