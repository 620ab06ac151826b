"""The only module that knows how markup is stored, in the database and in project archives.

Plain spans are a bare list, `[[start, end, label id], …]`. Markup with more in it is an object:
`{"spans": [[start, end, label id, attribute ids, codes], …], "relations": [[head, tail, label id],
…], "categories": ids}`.
"""

from typing import Any

import msgspec

from nermodels.markup import Markup
from nermodels.spans import Span

#: Either form, as msgspec reads it.
StoredMarkup = list[Span[int]] | Markup[int]

_decode = msgspec.json.Decoder(StoredMarkup).decode
_encode = msgspec.json.Encoder().encode


def stored_to_markup(stored: StoredMarkup) -> Markup[int]:
    return stored if isinstance(stored, Markup) else Markup(stored)


def markup_to_stored(markup: Markup[int]) -> Any:
    """The markup's stored form, as lists and dictionaries that are ready for JSON."""
    plain = [[s.start, s.end, s.label] for s in markup.spans if not (s.attributes or s.codes)]
    if len(plain) < len(markup.spans) or markup.relations or markup.categories:
        return msgspec.to_builtins(markup, order="deterministic")
    return plain


def json_to_markup(text: str | bytes) -> Markup[int]:
    return stored_to_markup(_decode(text))


def json_to_stored(text: str | bytes) -> StoredMarkup:
    """For a pass over every row. It is quicker, since it builds no `Markup` for plain spans."""
    stored: StoredMarkup = _decode(text)
    return stored


def markup_to_json(markup: Markup[int] | None) -> str | None:
    """The value of a `MarkupField`, for `bulk.insert_rows`."""
    return None if markup is None else _encode(markup_to_stored(markup)).decode()
