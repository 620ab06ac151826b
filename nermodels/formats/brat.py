"""brat's standoff format: a `.txt`, and an `.ann` of offsets into it."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import PurePath

from nermodels.formats.offsets import check_inside, match_quote, misquoted
from nermodels.formats.raw import RawLocated, RawRecord, span_to_suggestion
from nermodels.formats.report import Kind, Place, Report
from nermodels.formats.source import Source
from nermodels.formats.zips import Entry, zip_stream
from nermodels.messages import Message, UserError
from nermodels.records import Record
from nermodels.spans import Span

_OFFSETS = r"\d{1,9} \d{1,9}"
_ENTITY = re.compile(rf"T\S*[\t ](\S+) ({_OFFSETS}(?:;{_OFFSETS})*)(?:[\t ](.*))?")
_OTHER = re.compile(r"[REAMN#*]\d*\t\S")
_LINE = re.compile(r"[^\n]+")
#: brat turns any other character of a configured type into "_", so we write 症 as "_x75C7_".
_NOT_IN_A_TYPE = re.compile(r"[^A-Za-z0-9_-]|_(?=x[0-9A-F]{4})")
_ESCAPE = re.compile(r"_x((?!D[89A-F])[0-9A-F]{4}|[1-9A-F][0-9A-F]{4})_")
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
    entities = list(_entities(source))
    text = saved.replace("\r\n", "\n").replace("\r", "\n")
    # Offsets count the carriage returns unless those were added after the labelling.
    counted = max((saved.replace("\r", "\n"), text), key=lambda each: _matches(each, entities))
    spans, faults = [], []
    for place, label, fragments, quote in entities:
        try:
            span = _span(counted, label, fragments, quote, place, source.report)
        except UserError as error:
            faults.append((place, error.message))
            continue
        if span and len(counted) != len(text):
            start, end = (at - saved.count("\r\n", 0, at + 1) for at in (span.start, span.end))
            span = Span(start, end, label)
        if span:
            spans.append(span)
    record = RawRecord(text, spans, name)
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
        record.spans = None
        record.suggestions = [span_to_suggestion(span, source="brat") for span in spans]


#: Its line, its label, the extents of its fragments, and the words that it quotes.
_Entity = tuple[Place, str, list[tuple[int, int]], str | None]


def _entities(source: Source) -> Iterator[_Entity]:
    with source.text() as lines:
        for number, line in enumerate(lines, 1):
            place = source.place(number)
            if match := _ENTITY.fullmatch(line.removesuffix("\n")):
                pairs = (fragment.split() for fragment in match[2].split(";"))
                fragments = sorted((int(a), int(b)) for a, b in pairs)
                yield place, _label(match[1]), fragments, match[3] or None
            elif _OTHER.match(line):
                kind = Kind.RELATION if line[0] in "RE*" else Kind.OTHER_ANNOTATION
                source.report.note(kind, place)
            elif line.strip():
                source.refuse_or_skip(place, _MALFORMED)


def _label(type_name: str) -> str:
    return _ESCAPE.sub(lambda match: chr(int(match[1], 16)), type_name)


def _type_name(label: str) -> str:
    return _NOT_IN_A_TYPE.sub(lambda match: f"_x{ord(match[0]):04X}_", label)


def _matches(text: str, entities: list[_Entity]) -> int:
    """How many entities have their quoted words at their offsets in this text."""
    return sum(
        " ".join(text[start:end] for start, end in fragments).split() == (quote or "").split()
        for _, _, fragments, quote in entities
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


def write(records: Iterable[Record], report: Report) -> Iterator[bytes]:
    return zip_stream(write_files(records, report))


def write_files(records: Iterable[Record], report: Report) -> Iterator[Entry]:
    types: dict[str, str] = {}
    for number, record in enumerate(records, 1):
        place = Place.of_record(number)
        if not record.text.strip() or record.text[0] == "\ufeff":
            report.note(Kind.UNWRITABLE, place)
            continue
        text = record.text.replace("\r", " ")
        changed = text != record.text
        lines = []
        for index, span in enumerate(record.spans or (), 1):
            start, end, label = span.start, span.end, span.label
            name = types.get(label) or types.setdefault(label, _type_name(label))
            fragments = list(_LINE.finditer(text, start, end))  # brat breaks a span at each line
            changed = changed or "\n" in (text[start], text[end - 1])
            if fragments:
                offsets = ";".join(f"{each.start()} {each.end()}" for each in fragments)
                lines.append(f"T{index}\t{name} {offsets}\t{' '.join(f[0] for f in fragments)}\n")
        report.note(Kind.CHANGED_TEXT, place, changed)
        report.note(Kind.READS_BACK_OTHERWISE, place, record.markup is not None and not lines)
        report.note(Kind.SUGGESTIONS_LEFT_OUT, place, bool(record.suggestions))
        yield f"{number:06}.txt", [text.encode()]
        yield f"{number:06}.ann", ["".join(lines).encode()]
    sections = ["[entities]", *types.values(), "[relations]", "[events]", "[attributes]", ""]
    yield "annotation.conf", ["\n".join(sections).encode()]
    shown = [f"{name} | {label.replace('|', '/')}" for label, name in types.items()]
    yield "visual.conf", ["\n".join(["[labels]", *shown, "[drawing]", ""]).encode()]
