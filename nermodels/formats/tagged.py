"""Tag files: a token and its BIO, BMES or BIOES tag on each line, a blank line after a sentence."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, groupby, pairwise

from nermodels.formats.report import Kind, Place, Report
from nermodels.formats.source import Located, Source
from nermodels.messages import Message
from nermodels.records import Record
from nermodels.spans import Span
from nermodels.tags import OUTSIDE, Scheme, spans_to_tags, tags_to_spans

_SEPARATORS = "\t,;| "
#: Some taggers write one kind of entity with bare B and I.
_UNNAMED = "entity"
_PREFIXES = {"B": "B", "I": "I", "M": "I", "E": "E", "L": "E", "S": "S", "U": "S"}
_TAG = re.compile(r"([BIMELSU])(?:[-_](\S.*))?|(\S+)[-_]([BIMES])|([bimes])-(\S+)")
_NOT_A_TAG = "?"
_NOT_DATA = re.compile(r"-DOCSTART-|# ")
_BLANK = re.compile(r"[\s,;|]*")

# A line cannot hold a line break, so such a character is written as its escape. In a file of
# single characters no real token looks like one.
_ESCAPES = {chr(code): f"\\u{code:04x}" for code in (*range(9), *range(10, 32), 0xFEFF)}
_ESCAPES |= {"\n": "\\n", "\r": "\\r"}
_UNESCAPES = {escape: character for character, escape in _ESCAPES.items()}
_ESCAPED = re.compile(f"[{''.join(_ESCAPES)}]")
_WORD = re.compile(r"[0-9A-Za-z\u00c0-\u024f]+|\S")


class _Lines(dict[str, tuple[str, str] | None]):
    """Maps a line to its token and tag, or to None if it is blank. Most lines recur."""

    def __init__(self, separator: str) -> None:
        self.separator = separator

    def __missing__(self, line: str) -> tuple[str, str] | None:
        if len(self) > 100_000:
            self.clear()
        self[line] = parsed = None if _BLANK.fullmatch(line) else self._parse(line.rstrip())
        return parsed

    def _parse(self, line: str) -> tuple[str, str]:
        separator = self.separator
        if _NOT_DATA.match(line) and line[0] == "-":
            return line, _NOT_A_TAG
        line = line.rstrip(separator)
        quoted = re.match(rf'"((?:[^"]|"")+)"{re.escape(separator)}', line)
        if quoted and separator != " ":  # as a spreadsheet saves a comma or a quotation mark
            token, rest = quoted[1].replace('""', '"'), line[quoted.end() :]
        elif (cut := line.find(separator, 1)) > 0:
            token, rest = line[:cut], line[cut + 1 :]
            token = token.strip(" ") or token[0]
        else:  # an editor trimmed the token, which was a space
            token, rest = " ", line.lstrip(separator)
        tag = self._tag(rest.strip())
        return (_UNESCAPES.get(token, token), tag) if tag else (line, _NOT_A_TAG)

    def _tag(self, columns: str) -> str | None:
        """The last column that is a tag, unless they are all one label with the separator in it."""
        cells = [cell.strip(' "') for cell in columns.split(self.separator)]
        tag = _normal_tag(cells[-1])
        if self.separator == "\t":
            return next(filter(None, map(_normal_tag, reversed(cells))), None)
        if columns[1:2] in ("-", "_") and (tag is None or tag[2:] == _UNNAMED):
            return _normal_tag(columns)
        return tag


def _normal_tag(tag: str) -> str | None:
    if tag in ("O", "0", "o"):
        return OUTSIDE
    match = _TAG.fullmatch(tag)
    if match is None:
        return None
    prefix, label = match[1] or match[4] or match[5], match[2] or match[3] or match[6]
    return f"{_PREFIXES[prefix.upper()]}-{label or _UNNAMED}"


def _sample(source: Source) -> tuple[_Lines, list[str], int]:
    """The separator that explains most of the first lines, their tokens, and how many there are."""
    sample = [line for line in source.head[:600] if not _BLANK.fullmatch(line)]
    sample = [line for line in sample if not line.startswith("-DOCSTART-")]
    readings = []
    for separator in _SEPARATORS:
        lines = _Lines(separator)
        parsed = (lines[line] for line in sample if _has_columns(line, separator))
        readings.append((lines, [row[0] for row in parsed if row and row[1] != _NOT_A_TAG]))
    return *max(readings, key=lambda reading: len(reading[1])), len(sample)


def _has_columns(line: str, separator: str) -> bool:
    """Prose has more words than a tag file has columns, or longer ones."""
    columns = [column for column in line.split(separator) if column]
    return separator in line and len(columns) <= 5 and len(columns[0]) <= 40


def recognises(source: Source) -> bool:
    lines, tokens, total = _sample(source)
    tags = {row[1] for row in lines.values() if row} - {_NOT_A_TAG}
    # Prose can end in a capital letter or a zero, as in "vitamin B" and "体温 0".
    if any("*]" in line for line in source.head):  # YEDDA's marks, unless they leaked into tags
        return len(tokens) > total * 0.9
    if any(tag != OUTSIDE and tag[2:] != _UNNAMED for tag in tags):
        return len(tokens) >= total / 4  # a damaged file is refused, not taken for prose
    return OUTSIDE in tags and len(tokens) >= total * 2 / 3


def read(source: Source) -> Iterator[Located]:
    lines, sampled, _ = _sample(source)
    by_word = sum(len(token) > 1 for token in sampled) > len(sampled) / 5
    number = 1
    with source.text() as stream:
        for filled, group in groupby(map(lines.__getitem__, stream), key=bool):
            rows = list(group)
            if filled and (located := _sentence(source, rows, number, by_word)):  # type: ignore[arg-type]
                yield located
            number += len(rows)


def _sentence(
    source: Source, rows: list[tuple[str, str]], first_line: int, by_word: bool
) -> Located | None:
    tokens, tags = zip(*rows, strict=True)
    numbers: Sequence[int] = range(first_line, first_line + len(rows))
    if _NOT_A_TAG in tags:
        for number, (line, tag) in zip(numbers, rows, strict=True):
            if tag != _NOT_A_TAG:
                continue
            if not (_NOT_DATA.match(line) or (number == 1 and _is_header(line))):
                source.fault(source.place(number), _NO_TAG)
                return None
            source.report.note(Kind.NOT_DATA, source.place(number))
        kept = [(n, *row) for n, row in zip(numbers, rows, strict=True) if row[1] != _NOT_A_TAG]
        if not kept:
            return None
        numbers, tokens, tags = zip(*kept, strict=True)
    spans = tags_to_spans(tags)
    for span in spans:
        if tags[span.start][0] in "IE":
            source.report.note(Kind.STRAY_TAG, source.place(numbers[span.start]))
    return source.place(numbers[0]), tokens_to_record(tokens, spans, by_word=by_word)


_NO_TAG = Message(
    "Expected a token and then a tag such as O or B-disease.",
    "每行应是一个字或词，后跟 O、B-disease 这样的标记。",
)


def _is_header(line: str) -> bool:
    return re.search(r"(?i)\b(tags?|labels?|ner|bio)\b|标签|标注|标记", line) is not None


def tokens_to_record(tokens: Sequence[str], spans: list[Span], *, by_word: bool) -> Record:
    """Join tokens into a text, and turn spans that count tokens into spans of that text."""
    text = "".join(tokens)
    if len(text) == len(tokens) and not by_word:
        return Record(text, spans)
    pieces = list(tokens)
    if by_word:
        pieces = [a + " " * (_spaced(a[-1]) and _spaced(b[0])) for a, b in pairwise(tokens)]
        pieces.append(tokens[-1])
    starts = [0, *accumulate(map(len, pieces))]
    return Record(
        "".join(pieces),
        [Span(starts[a], starts[b - 1] + len(tokens[b - 1]), label) for a, b, label in spans],
    )


def _spaced(character: str) -> bool:
    """Chinese is written without spaces, however it was segmented."""
    return not character.isspace() and unicodedata.east_asian_width(character) not in "WF"


def write(records: Iterable[Record], report: Report, *, scheme: Scheme) -> Iterator[bytes]:
    for _, text, spans in _labelled(records, report):
        tokens = [_ESCAPES.get(c, c) for c in text] if _ESCAPED.search(text) else text
        yield _block(tokens, spans_to_tags(spans, len(text), scheme=scheme))


def write_words(records: Iterable[Record], report: Report) -> Iterator[bytes]:
    """BIO for readers that split lines at white space: Latin words whole, and no space tokens."""
    for place, text, spans in _labelled(records, report):
        tokens: list[str] = []
        tags: list[str] = []
        reached = 0
        for start, end, label in (*spans, Span(len(text), len(text), "")):
            before, inside = _WORD.findall(text, reached, start), _WORD.findall(text, start, end)
            tag = "_".join(label.split())
            report.note(Kind.CHANGED_LABEL, place, tag != label)
            tokens += before + inside
            tags += [OUTSIDE] * len(before)
            tags += [f"{'I' if index else 'B'}-{tag}" for index in range(len(inside))]
            reached = end
        report.note(Kind.CHANGED_TEXT, place, text not in ("".join(tokens), " ".join(tokens)))
        if tokens:
            yield _block([_ESCAPES.get(token, token) for token in tokens], tags)


def _labelled(
    records: Iterable[Record], report: Report
) -> Iterator[tuple[Place, str, Sequence[Span]]]:
    for number, record in enumerate(records, 1):
        place = Place("", number, "record")
        if record.spans is None:
            report.note(Kind.UNLABELLED_LEFT_OUT, place)
        elif not record.text:
            report.note(Kind.NO_TEXT, place)
        else:
            yield place, record.text, record.spans


def _block(tokens: Iterable[str], tags: list[str]) -> bytes:
    return ("\n".join(map("\t".join, zip(tokens, tags, strict=True))) + "\n\n").encode()
