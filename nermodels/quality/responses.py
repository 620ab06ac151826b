"""How each person responded to a span that someone marked."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from enum import IntEnum
from itertools import permutations

from nermodels.layers import Layer
from nermodels.markup import Markup
from nermodels.metrics.clusters import similarity
from nermodels.metrics.unknown import NO_NAMES, unknown_layers
from nermodels.spans import Span, overlap


class Response(IntEnum):
    SAME = 0
    OTHER_LABEL = 1
    SHORTER = 2
    LONGER = 3
    CROSSING = 4
    SILENT = 5
    #: They marked nothing in the whole text, and may not have read it.
    BLANK = 6


class Votes:
    """The spans that some people marked in one text."""

    def __init__(
        self, text: str, readings: Mapping[str, Markup], unknown: Mapping[str, Collection[str]]
    ) -> None:
        self.text = text
        #: The same for the same votes on the same text.
        self.identity = text, frozenset(readings.items())
        self.by_person = {name: sorted(readings[name].bare_spans()) for name in sorted(readings)}
        self.counts = Counter(sorted(span for spans in self.by_person.values() for span in spans))
        self._unknown = unknown
        #: Each two spans that overlap and that one person marked together.
        self._together = {
            (a, b)
            for name, spans in self.by_person.items()
            if Layer.NESTING in readings[name].layers()
            for a, b in permutations(spans, 2)
            if overlap(a, b)
        }

    def compete(self, a: Span, b: Span) -> bool:
        """Overlapping spans are two views of one entity, unless someone marked them both."""
        return overlap(a, b) and (a, b) not in self._together

    def responses(self, span: Span) -> dict[str, Response]:
        """Those of everyone who could have marked it."""
        found = {}
        for person, spans in self.by_person.items():
            response = self._response(span, spans)
            if response == Response.SAME or not self._was_barred(person, span):
                found[person] = response
        return found

    def _response(self, span: Span, spans: list[Span]) -> Response:
        near = [other for other in spans if self.compete(span, other)]
        if not near:
            return Response.SILENT if spans else Response.BLANK
        other = max(near, key=lambda each: (each == span, similarity(span, each)))
        if (other.start, other.end) == (span.start, span.end):
            return Response.SAME if other == span else Response.OTHER_LABEL
        if span.start <= other.start and other.end <= span.end:
            return Response.SHORTER
        if other.start <= span.start and span.end <= other.end:
            return Response.LONGER
        return Response.CROSSING

    def _was_barred(self, person: str, span: Span) -> bool:
        """Whether its label, or the nesting that it takes, came after their work."""
        unknown = self._unknown.get(person)
        if not unknown:
            return False
        nests = any((span, own) in self._together for own in self.by_person[person])
        return span.label in unknown or (
            nests and Layer.NESTING in unknown_layers(unknown, NO_NAMES)
        )

    def treatments(self, start: int, end: int) -> Iterator[Response | str]:
        """What each person did with an extent: the label that they gave it, or else a response."""
        for spans in self.by_person.values():
            labels = [span.label for span in spans if span.start == start and span.end == end]
            yield from labels
            if not labels:
                yield self._response(Span(start, end, ""), spans)
