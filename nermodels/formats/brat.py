"""brat's standoff format: a `.txt`, and an `.ann` of offsets into it."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import PurePath

from nermodels.formats import brat_config
from nermodels.formats.brat_config import escape_type, unescape
from nermodels.formats.brat_layers import add_layers, layer_lines
from nermodels.formats.offsets import check_inside, match_quote, misquoted
from nermodels.formats.raw import RawLocated, RawRecord, span_to_suggestion
from nermodels.formats.report import Kind, Place, Report
from nermodels.formats.schema import Schema
from nermodels.formats.source import Source
from nermodels.formats.zips import Entry, zip_stream
from nermodels.layers import LabelKind
from nermodels.messages import Message, UserError
from nermodels.records import Record
from nermodels.spans import Span

_OFFSETS = r"\d{1,9} \d{1,9}"
_ENTITY = re.compile(rf"(T\S*)[\t ](\S+) ({_OFFSETS}(?:;{_OFFSETS})*)(?:[\t ](.*))?")
_OTHER = re.compile(r"[REAMN#*]\d*\t\S")
_LINE = re.compile(r"[^\n]+")
_MALFORMED = Message(
    "Expected a brat annotation, such as “T1<tab>Disease 0 3<tab>高血压”.",
    "应是一条 brat 标注，如“T1<制表符>Disease 0 3<制表符>高血压”。",
)


def recognises(source: Source) -> bool:
    lines = [line for line in source.head[:50] if line.strip()]
    return (
        bool(lines)
        and bool(_ENTITY.fullmatch(lines[0]) or _OTHER.match(lines[0]))
        and (source.name.lower().endswith(".ann") or any(map(_ENTITY.fullmatch, lines)))
    )


def read(source: Source) -> Iterator[RawLocated]:
    name = PurePath(source.name).stem
    if source.companion is None:
        raise source.place().error(
            f"These brat annotations need their text, {name}.txt. Give both files.",
            f"这些 brat 标注需要对应的文本 {name}.txt，请同时提供两个文件。",
        )
    with source.companion.text(newline="") as stream:
        saved = stream.read()
    entities, others = _lines(source)
    text = saved.replace("\r\n", "\n").replace("\r", "\n")
    # Offsets count the carriage returns unless those were added after the labelling.
    counted = max((saved.replace("\r", "\n"), text), key=lambda each: _matches(each, entities))
    returns = [each.start() for each in re.finditer("\r\n", saved)] * (len(counted) != len(text))
    spans: list[Span] = []
    positions: dict[str, int | None] = {}
    faults = []
    for place, span_id, label, fragments, quote in entities:
        positions.setdefault(span_id, None)
        try:
            span = _span(counted, label, fragments, quote, place, source.report)
        except UserError as error:
            faults.append((place, error.message))
            continue
        if span and returns:
            start, end = (at - bisect_left(returns, at) for at in (span.start, span.end))
            span = Span(start, end, label)
        if span:
            positions[span_id] = len(spans)
            spans.append(span)
    record = RawRecord(text, spans, name)
    if others:
        add_layers(record, others, positions, source)
    if faults:
        _handle_faults(record, faults, source)
    yield source.place(), record if entities else source.mark_unfinished(source.place(), record)


def _handle_faults(record: RawRecord, faults: list[tuple[Place, Message]], source: Source) -> None:
    """Report the faulty spans, and make the others suggestions unless faults are to be skipped.

    A document that has lost a span is no longer fully labelled.
    """
    spans, options = record.spans or (), source.options
    of_another_text = len(faults) > max(1, len(spans))
    for place, message in faults:
        if of_another_text or options.skip_faulty or options.unfinished_as_labelled:
            source.refuse_or_skip(place, message)
        else:
            source.report.note(Kind.MISQUOTED, place, detail=message)
    if of_another_text or not spans or not options.skip_faulty:
        source.report.note(Kind.SUGGESTED_LAYERS, source.place(), record.count_layers())
        record.unlabel()
        record.suggestions = [span_to_suggestion(span, source="brat") for span in spans]


#: Its line, its id, its label, the extents of its fragments, and the words that it quotes.
_Entity = tuple[Place, str, str, list[tuple[int, int]], str | None]


def _lines(source: Source) -> tuple[list[_Entity], list[tuple[Place, str]]]:
    """The entities, and the lines of every other kind."""
    entities: list[_Entity] = []
    others = []
    with source.text() as lines:
        for number, line in enumerate(lines, 1):
            place = source.place(number)
            if match := _ENTITY.fullmatch(line.removesuffix("\n")):
                pairs = (fragment.split() for fragment in match[3].split(";"))
                fragments = sorted((int(a), int(b)) for a, b in pairs)
                entities.append((place, match[1], unescape(match[2]), fragments, match[4] or None))
            elif _OTHER.match(line):
                others.append((place, line.rstrip()))
            elif line.strip():
                source.refuse_or_skip(place, _MALFORMED)
    return entities, others


def _matches(text: str, entities: list[_Entity]) -> int:
    """How many entities have their quoted words at their offsets in this text."""
    return sum(
        " ".join(text[start:end] for start, end in fragments).split() == (quote or "").split()
        for *_, fragments, quote in entities
    )


def _span(
    text: str,
    label: str,
    fragments: list[tuple[int, int]],
    quote: str | None,
    place: Place,
    report: Report,
) -> Span | None:
    span = Span(fragments[0][0], fragments[-1][1], label)
    if len(fragments) == 1:
        span = match_quote(span, quote, text, place, report)
    elif any(text[before[1] : after[0]].strip() for before, after in pairwise(fragments)):
        report.note(Kind.DISCONTINUOUS, place)
        return None
    else:
        report.note(Kind.JOINED, place)
        if quote and "".join(text[span.start : span.end].split()) != "".join(quote.split()):
            raise misquoted(span)
    check_inside(span.start, span.end, len(text))
    return span


def write(records: Iterable[Record], report: Report, schema: Schema | None) -> Iterator[bytes]:
    return zip_stream(write_files(records, report, schema))


def write_files(
    records: Iterable[Record], report: Report, schema: Schema | None
) -> Iterator[Entry]:
    types: dict[str, str] = {}
    used: set[tuple[LabelKind, str]] = set()
    for number, record in enumerate(records, 1):
        place = Place.of_record(number)
        if not record.text.strip() or record.text[0] == "\ufeff":
            report.note(Kind.UNWRITABLE, place)
            continue
        text = record.text.replace("\r", " ")
        changed = text != record.text
        lines = {}
        for index, span in enumerate(record.spans or ()):
            start, end, label = span.start, span.end, span.label
            name = types.get(label) or types.setdefault(label, escape_type(label))
            fragments = list(_LINE.finditer(text, start, end))  # brat breaks a span at each line
            changed = changed or "\n" in (text[start], text[end - 1])
            if fragments:
                offsets = ";".join(f"{each.start()} {each.end()}" for each in fragments)
                lines[index] = (
                    f"T{index + 1}\t{name} {offsets}\t{' '.join(f[0] for f in fragments)}\n"
                )
        content = "".join(lines.values())
        if record.markup is not None and record.markup.layers():
            used |= record.markup.labels_by_kind()
            content += "".join(layer_lines(record.markup, lines, place, report))
        report.note(Kind.CHANGED_TEXT, place, changed)
        report.note(Kind.READS_BACK_OTHERWISE, place, record.markup is not None and not lines)
        report.note(Kind.SUGGESTIONS_LEFT_OUT, place, bool(record.suggestions))
        yield f"{number:06}.txt", [text.encode()]
        yield f"{number:06}.ann", [content.encode()]
    span_labels = [(LabelKind.SPAN, label) for label in types]
    yield from brat_config.write_files(schema or (), [*span_labels, *sorted(used)])
