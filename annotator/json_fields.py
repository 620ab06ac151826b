"""JSON columns that are read and written as typed values. Migrations name this module."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import msgspec
from django.db import models

if TYPE_CHECKING:
    from django.db.models import JSONField as JSONField
else:

    class JSONField[Written, Read](models.JSONField):
        """Django's own takes type arguments only in its stubs."""


class StructListField[Written, Read](JSONField[Written, Read]):
    """Holds a list of msgspec structs of one type. In a migration it holds plain JSON."""

    def __init__(self, item: Any = Any, **options: Any) -> None:
        self._decode = msgspec.json.Decoder(list[item]).decode
        super().__init__(**options)

    def from_db_value(self, value: Any, expression: Any, connection: Any) -> Sequence[Any] | None:
        return None if value is None else self._decode(value)

    def get_prep_value(self, value: Any) -> Any:
        return msgspec.to_builtins(value) if isinstance(value, list | tuple) else value


class StructField[Written, Read](StructListField[Written, Read]):
    """Holds one msgspec struct."""

    def __init__(self, struct: Any = Any, **options: Any) -> None:
        super().__init__(**options)
        self._decode = msgspec.json.Decoder(struct).decode

    def get_prep_value(self, value: Any) -> Any:
        return msgspec.to_builtins(value) if isinstance(value, msgspec.Struct) else value
