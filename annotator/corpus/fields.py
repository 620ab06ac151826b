"""The column that holds markup. Migrations import this module, so it must keep its path."""

from typing import Any

from annotator.corpus.codec import json_to_markup, markup_to_stored
from annotator.json_fields import JSONField
from nermodels.markup import Markup


class MarkupField[Written, Read](JSONField[Written, Read]):
    """Holds a `Markup[int]`. Give that type as both type arguments, with `| None` if nullable."""

    def from_db_value(self, value: Any, expression: Any, connection: Any) -> Markup[int] | None:
        return None if value is None else json_to_markup(value)

    def get_prep_value(self, value: Any) -> Any:
        return markup_to_stored(value) if isinstance(value, Markup) else value
