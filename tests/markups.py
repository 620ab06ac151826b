"""Markup as triples, which are shorter to write and to read in a test."""

from nermodels.markup import Markup
from nermodels.spans import Span


def markup_of(*triples):
    """Markup with a span for each `(start, end, label)`."""
    return Markup([Span(*triple) for triple in triples])


def triples(markup):
    """`[start, end, label]` for each span, or None for no markup."""
    return None if markup is None else [[s.start, s.end, s.label] for s in markup.spans]
