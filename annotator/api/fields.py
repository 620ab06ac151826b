from collections.abc import Sequence
from typing import Any

from rest_framework import serializers

from annotator.api.errors import say

MAX_ID = 2**53
#: The base of serializers that are not tied to a model.
Serializer = serializers.Serializer[Any]
ModelSerializer = serializers.ModelSerializer[Any]


# Refuses a field that it does not know, so that no part of someone's work is dropped. This is no
# docstring, since the API's documentation would show that for each subclass.
class StrictSerializer(Serializer):
    #: Unknown fields to let pass, such as those that a client sends back from an earlier response.
    ignored: tuple[str, ...] = ()

    def to_internal_value(self, data: Any) -> Any:
        values = super().to_internal_value(data)
        if unknown := data.keys() - self.fields.keys() - set(self.ignored):
            raise serializers.ValidationError(
                {name: [_unknown(name)] for name in sorted(unknown)[:10]}
            )
        return values


def _unknown(field: str) -> str:
    shown = ascii(field[:50])  # it may hold half of a surrogate pair, which JSON cannot
    return say(f"The site does not know the field {shown}.", f"网站不认识字段 {shown}。")


class IdField(serializers.IntegerField):
    def __init__(self, **options: Any) -> None:
        super().__init__(min_value=0, max_value=MAX_ID, **options)


class MessageField(serializers.CharField):
    """A stored `[English, Chinese]` pair, shown in the caller's language."""

    def to_representation(self, value: Sequence[str]) -> str:
        return say(*value) if value else ""


class PageQuery(Serializer):
    offset = serializers.IntegerField(min_value=0, max_value=10**9, default=0)
    limit = serializers.IntegerField(min_value=1, max_value=200, default=50)


def page_of(rows: Any, query: dict[str, Any]) -> Any:
    """Slice a queryset or list as a valid `PageQuery` asks."""
    return rows[query["offset"] : query["offset"] + query["limit"]]
