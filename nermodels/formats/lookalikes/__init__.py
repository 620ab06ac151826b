"""Refuses files that look labelled, but in a form that no reader knows.

Read as text, such a file would lose its entities, and annotators would be shown its marks. Three
checks look at the start of each file. Choosing "as plain text" turns them all off.

| Check | Looks at | Rules |
|---|---|---|
| `check_format` | The first lines, for a format that we can name | `_KNOWN_FORMATS` |
| `check_texts` | The texts of the first records, if none is labelled | `in_text.py` |
| `check_row` | The columns or JSON fields that were kept as metadata | `in_fields.py` |
"""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from nermodels.formats.lookalikes.in_fields import labels_in_fields
from nermodels.formats.lookalikes.in_text import labels_in_texts
from nermodels.formats.raw import RawLocated, RawRecord
from nermodels.formats.report import Place
from nermodels.formats.source import Source
from nermodels.messages import Message, UserError

#: How many of a file's first lines, records or rows are looked at.
SAMPLE = 200
#: A refused source's `format`, by which the import preview offers "Import as plain text".
FORMAT = "unread-labels"

#: Formats that one line is enough to recognise.
_KNOWN_FORMATS = {
    "WebAnno TSV": re.compile(r"#FORMAT=WebAnno|\d+-\d+\t\d+-\d+\t"),
    "CoNLL-U": re.compile(r"# global\.columns =|1(?:\t[^\t]+){5}\t(?:\d+|_)(?:\t[^\t]+){3}$"),
    "CoNLL-2012": re.compile(r"#begin document \(|\S+\s+\d+\s+0\s+\S+\s+\S+\s+\(TOP"),
    "XML with offsets": re.compile(
        r'\s*<[^<>]{1,200} (?:start|begin|offset)="\d+" (?:end|length)="'
    ),
    "PubTator": re.compile(r"\d+\t\d+\t\d+\t[^\t]+\t[A-Z][A-Za-z]+\t(?:MESH:|OMIM:|[CD]\d{6})"),
}


def unsupported_format(source: Source) -> tuple[Place, str] | None:
    """The first line that shows a format which we know of and cannot read, and its name."""
    for number, line in enumerate(source.head[:SAMPLE], 1):
        for name, pattern in _KNOWN_FORMATS.items():
            if pattern.match(line):
                return source.place(number), name
    return None


def check_format(source: Source) -> None:
    if not _wants_plain_text(source) and (found := unsupported_format(source)):
        place, name = found
        raise _refusal(source, place, Message(name, name))


def check_texts(source: Source, first: Sequence[RawLocated]) -> None:
    """Refuse a file whose first records, none of them labelled, have labels in their texts."""
    if _wants_plain_text(source) or any(r.spans is not None or r.suggestions for _, r in first):
        return
    if found := labels_in_texts([(place, record.text) for place, record in first]):
        raise _refusal(source, *found)


def check_row(
    source: Source, place: Place, records: Sequence[RawRecord], unread: Mapping[str, Any]
) -> None:
    """Refuse a row of a table or of JSON whose `unread` fields label the texts of its records."""
    if _wants_plain_text(source):
        return
    if what := labels_in_fields(unread, [record.text for record in records]):
        raise _refusal(source, place, what)


def _wants_plain_text(source: Source) -> bool:
    return source.options.as_plain_text or source.options.format == "text"


def _refusal(source: Source, place: Place, what: Message) -> UserError:
    source.format = FORMAT
    return place.error(
        f"This looks labelled ({what.en}), in a form that cannot be read. Convert it to JSONL, BIO "
        "or brat. If it really is plain text, or you want only the text, choose “Import as plain "
        "text” (--as-plain-text).",
        f"这个文件看起来带有标注（{what.zh}），但无法读取这种形式。请先转换成 JSONL、BIO 或 brat。"
        "如果它确实是纯文本，或只需要其中的文字，请选择“按纯文本导入”（--as-plain-text）。",
    )
