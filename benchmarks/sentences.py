"""Any number of distinct sentences like those on which doccano and Label Studio are timed."""

import json
from functools import cache
from itertools import cycle, islice

from benchmarks.corpora import load_corpus
from nermodels.markup import Markup
from nermodels.sentences import split_sentences
from nermodels.spans import Span


def _within(markup: Markup, start: int, end: int) -> Markup:
    """The markup of one sentence of a text, with offsets that count from the sentence's start."""
    return markup.moved(lambda a, b: (a - start, b - start) if start <= a and b <= end else None)


@cache
def pieces() -> list[tuple[str, list[Span]]]:
    """cMedQANER's training sentences of 25 to 110 characters with 2 to 5 spans."""
    found = []
    for record in load_corpus("cmedqaner").train:
        for start, end in split_sentences(record.text):
            spans = list(_within(record.markup or Markup(), start, end).spans)
            if 25 <= end - start <= 110 and 2 <= len(spans) <= 5:
                found.append((record.text[start:end], spans))
    return found


def numbered(count: int, *, first: int = 0) -> list[tuple[str, list[Span]]]:
    """Repeat the pieces, each with its own number before the closing mark."""
    repeated = enumerate(islice(cycle(pieces()), count), first)
    return [
        (f"{text}{n}" if spans[-1].end == len(text) else f"{text[:-1]}{n}{text[-1]}", spans)
        for n, (text, spans) in repeated
    ]


def spans_to_rows(spans: list[Span]) -> list[dict[str, int | str]]:
    return [{"start": span.start, "end": span.end, "label": span.label} for span in spans]


def numbered_rows(count: int, *, first: int = 0, labelled: bool = True) -> bytes:
    """The same, as our JSONL."""
    rows = (
        {"text": text, "spans": spans_to_rows(spans)} if labelled else {"text": text}
        for text, spans in numbered(count, first=first)
    )
    return "\n".join(json.dumps(row, ensure_ascii=False) for row in rows).encode()
