"""Files that are labelled in a way that no reader knows.

Read as text, their marks would be dealt to annotators and their spans lost, so they are refused.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from nermodels.formats.report import Place
from nermodels.formats.source import Located, Source
from nermodels.messages import Message, UserError
from nermodels.records import Record

#: How many of a file's first texts or rows are looked at, and how much of each text.
SAMPLE = 200
_CHARACTERS = 2000
#: What a refused source is called in a preview.
FORMAT = "unread-labels"

_LABEL = r"[^\W\d][\w.-]{0,30}"
_WORDS = r"[^\[\]{}<>【】\n]{1,80}"
_TAG = rf"(?:O(?:-O)?|[BIMESLU][-_]{_LABEL}|{_LABEL}[-_][BIMES])"
_GAP = r"""['"]?[ ,\t\x02]{1,2}['"]?"""
_HTML = (
    "a|abbr|article|aside|b|big|blockquote|body|button|caption|center|cite|code|dd|del|div|dl|dt|em"
    "|figcaption|font|footer|h[1-6]|head|header|html|i|iframe|ins|label|legend|li|mark|math|nav|ol"
    "|nowiki"
    "|option|p|pre|q|ref|s|script|section|small|span|strike|strong|style|sub|summary|sup|td|textarea"
    "|th|time|title|tr|u|ul"
)
_TAG_ROW = re.compile(
    rf"(?<![\w-]){_TAG}(?:{_GAP}{_TAG}){{1,400}}(?![\w-])"
    r"|(?:^|\t)[BIOMES](?: [BIOMES]){3,}\s*$"
)
_INLINE = re.compile(
    "|".join(
        [
            rf"\{{\{{{_LABEL}[:：]{_WORDS}\}}\}}",  # Boson: {{症状:头痛}}
            rf"<(?!(?i:{_HTML})\b)({_LABEL})(?:[ =][^<>]{{0,200}})?>{_WORDS}</\1>",
            rf"<(?:START:|[BS]-){_LABEL}> ",  # OpenNLP, Flair
            rf"""\(['"][^()]{{1,40}}['"], ?['"][BS]-{_LABEL}['"]\)""",  # Python's pairs
            rf"\[[a-z_]{{3,30}} : {_WORDS}\]",  # SLURP
            rf"\[{_WORDS}\](?:\((?!www\.)[^\W\d][\w-]{{0,30}}\)|\{{[^{{}}]{{1,200}}\}})",  # Rasa
            rf"\[{_WORDS}\](?:dis|sym|pro|equ|dru|ite|bod|dep|mic|n[rstz])(?![a-z])",  # CMeEE
            r"\[(?:PER|LOC|ORG|MISC) \S",
            rf"\[[@$]{_WORDS}#{_LABEL}\*\]",  # YEDDA's, in a cell
            r"\S[/|_\\][BIS]-[^\W\d].{0,80}?\S[/|_\\](?:O(?![A-Za-z0-9])|[BIMES]-[^\W\d])",
        ]
    )
)
_BRACKETED = re.compile(rf"[\[【{{][^\[\]【】()（）{{}}/|#]{{1,40}}[/|#]({_LABEL})[\]】}}]")
_TAGGED_WORD = re.compile(rf".{{1,60}}[/|_\\#]({_LABEL})\]?[a-z]{{0,3}}")
_TRIPLE = re.compile(
    r"""[\[(]\s*\d+\s*,\s*\d+\s*,\s*['"][^\W\d]|['"]\s*,\s*\d+\s*,\s*\d+\s*[\])]"""
    r"""|['"](?:start|begin)\w{0,8}['"]\s*:\s*['"]?\d"""
    rf"|\|\|\|\s*\d+\s+\d+\s+{_LABEL}"  # CMeEE's first release
    r'|^c=".*" \d+:\d+ \d+:\d+\|\|t='  # i2b2
    rf"|\t\d+[,: ]\d+[,: ]{_LABEL}(?:[ ;|\t]\d+[,: ]\d+[,: ]{_LABEL})*\s*$"
)
_TOKEN_AND_TAG = re.compile(rf"(?:\S{{1,40}}[\s/:：_]+O|\S[\s/:：_]+[BIMES][-_+.]{_LABEL})\s*$")
_NUMBER_OR_TAG_FIRST = re.compile(rf"(?:\D\s+\d\d?|{_TAG}\s+\S{{1,40}})\s*$")


def _has_tag_row(text: str) -> bool:
    """Prose has "B-超, E-mail", but no longer run with an O or an I-, nor a line of only those."""
    for row in _TAG_ROW.finditer(text):
        tags = re.split(_GAP, row[0].strip())
        is_alone = row[0].strip() in text.strip().split("\t")
        goes_on = any(tag[:2] in ("I-", "I_", "E-") for tag in tags[1:])
        if ("O" in tags or goes_on) and (len(tags) > 2 or is_alone):
            return True
    return False


def is_tag_row(line: str) -> bool:
    """Whether a line, or one cell of it, is a sentence's tags, with no token among them."""
    cells = (cell.strip() for cell in re.split("[\t,]", line[:_CHARACTERS]))
    return any(_TAG_ROW.fullmatch(cell) and cell != "O O" for cell in cells)


def _has_tagged_words(text: str) -> bool:
    words = text.split()[:50]
    tags = [match[1] for word in words if (match := _TAGGED_WORD.fullmatch(word))]
    # Units, as in "5mg/d 10mg/kg", follow digits.
    units = sum(bool(re.search(r"\d\w{0,4}/|^[a-zμµ]{1,4}/[a-zA-Z]{1,3}$", w)) for w in words)
    has_plain = any(re.fullmatch(r"O|[a-z]{1,3}|[A-Z]{2,4}|[BI]-.+", tag) for tag in tags)
    outside = "O" in tags or "o" in tags
    return len(tags) > max(1, 0.8 * len(words)) and has_plain and (outside or units < len(tags) / 2)


def _quotes_its_offsets(text: str) -> bool:
    """As in "头痛 0 1 症状": two numbers, and beside them a label and words of that length."""
    spaced = " " in text and "\t" not in text
    cells = re.split(" +" if spaced else "[\t,]", text.strip())
    if not 4 <= len(cells) <= (5 if spaced else 8):
        return False
    words = [len(cell) for cell in cells if cell and not cell.isdecimal()]
    return len(words) > 1 and any(
        len(a + b) < 14 and a.isdecimal() and b.isdecimal() and int(b) - int(a) in (size, size - 1)
        for a, b in pairwise(cells)
        for size in words
    )


class _Sign(NamedTuple):
    shows: Callable[[str], object]
    #: The share of texts that must show it. The more that prose can resemble it, the higher.
    share: float
    what: Message
    at_least: int = 1


_INLINE_MARKS = Message("marks inside the text", "文中夹带的标注符号")
_OFFSETS = Message("offsets of entities", "实体的起止位置")
_ROWS_OF_TAGS = Message("rows of tags", "成行的标记")
_ODD_TAGS = Message(
    "a token on each line, but not followed by a tab or space and a tag such as O or B-disease",
    "每行一个字或词，但后面不是制表符或空格加 O、B-disease 这样的标记",
)
_SIGNS = [
    _Sign(_has_tagged_words, 0.5, Message("a tag after each word", "每个词后面的标记")),
    _Sign(_has_tag_row, 0.1, _ROWS_OF_TAGS),
    _Sign(re.compile(r"^\d{1,2}(?: \d{1,2}){3,}\s*$").match, 0.5, _ROWS_OF_TAGS),
    _Sign(_INLINE.search, 0.05, _INLINE_MARKS),
    _Sign(_TRIPLE.search, 0.1, _OFFSETS),
    _Sign(_quotes_its_offsets, 0.6, _OFFSETS),
    _Sign(_TOKEN_AND_TAG.match, 0.25, _ODD_TAGS, at_least=2),
    _Sign(_NUMBER_OR_TAG_FIRST.match, 0.4, _ODD_TAGS, at_least=2),
]
#: Formats that announce themselves in one line.
_NAMED = {
    "WebAnno TSV": re.compile(r"#FORMAT=WebAnno|\d+-\d+\t\d+-\d+\t"),
    "CoNLL-U": re.compile(r"# global\.columns =|1(?:\t[^\t]+){5}\t(?:\d+|_)(?:\t[^\t]+){3}$"),
    "CoNLL-2012": re.compile(r"#begin document \(|\S+\s+\d+\s+0\s+\S+\s+\S+\s+\(TOP"),
    "XML with offsets": re.compile(
        r'\s*<[^<>]{1,200} (?:start|begin|offset)="\d+" (?:end|length)="'
    ),
    "PubTator": re.compile(r"\d+\t\d+\t\d+\t[^\t]+\t[A-Z][A-Za-z]+\t(?:MESH:|OMIM:|[CD]\d{6})"),
}


def _refusal(source: Source, place: Place, what: Message) -> UserError:
    source.format = FORMAT
    return place.error(
        f"This looks labelled ({what.en}), in a form that cannot be read. Convert it to JSONL, BIO "
        "or brat. If it really is plain text, or you want only the text, choose “Import as plain "
        "text” (--as-plain-text).",
        f"这个文件看起来带有标注（{what.zh}），但无法读取这种形式。请先转换成 JSONL、BIO 或 brat。"
        "如果它确实是纯文本，或只需要其中的文字，请选择“按纯文本导入”（--as-plain-text）。",
    )


def _is_waived(source: Source) -> bool:
    return source.options.as_plain_text or source.options.format == "text"


def named_format(source: Source) -> tuple[Place, str] | None:
    for number, line in enumerate(source.head[:SAMPLE], 1):
        for name, pattern in _NAMED.items():
            if pattern.match(line):
                return source.place(number), name
    return None


def refuse_named(source: Source) -> None:
    if not _is_waived(source) and (found := named_format(source)):
        raise _refusal(source, found[0], Message(found[1], found[1]))


def check_texts(source: Source, first: Sequence[Located]) -> None:
    """Refuse a file whose first records, none of them labelled, have labels in their texts."""
    if _is_waived(source) or any(r.spans is not None or r.suggestions for _, r in first):
        return
    texts = [(place, record.text[:_CHARACTERS]) for place, record in first]
    for sign in _SIGNS:
        shown = [place for place, text in texts if sign.shows(text)]
        if len(shown) >= max(sign.at_least, sign.share * len(texts)):
            raise _refusal(source, shown[0], sign.what)
    # One bracket with a slash in it is a unit or a choice. Marks repeat a few labels.
    marks = [(place, m) for place, text in texts for m in _BRACKETED.finditer(text)]
    marks = [(place, m) for place, m in marks if len(m[1].encode()) > 3]
    if len(marks) > max(1, len(texts) / 5):
        raise _refusal(source, marks[0][0], _INLINE_MARKS)


_SUFFIX = r"[ _-]?(?:offset|pos|position|idx|index|char|ind|位置|下标|索引)?"
_START = re.compile(rf"(?:\w+[ _])?(?:start|begin|起始|开始|起点){_SUFFIX}", re.I)
_END = re.compile(rf"(?:\w+[ _])?(?:end|stop|结束|终止|终点){_SUFFIX}", re.I)
_ABOUT_LABELS = re.compile(
    r"label|entit|span|mention|tag|ner\b|type|category|标签|标注|实体|类[型别]", re.I
)
_ABOUT_ENTITIES = re.compile(r"(?<!id)entit|mention|spo_list|^ner($|_)|实体(?!瘤)", re.I)
_WORD = re.compile(r"\w{2,100}")
_INSIDE = re.compile(rf"I[-_]{_LABEL}")
_SEGMENTS = ("tokens", "words", "sentences", "segments")


def check_row(
    source: Source, place: Place, records: Sequence[Record], others: Mapping[str, Any]
) -> None:
    """Refuse a table's or JSON's row whose `others` fields, which no reader took, hold spans."""
    if _is_waived(source):
        return
    for name, value in others.items():
        if name not in _SEGMENTS and (_holds_spans(name, value) or _quotes(name, value, records)):
            what = Message(f"entities in “{name[:40]}”", f"“{name[:40]}”中的实体")
            raise _refusal(source, place, what)
    is_token = len(records) == 1 and len(records[0].text) <= 20
    if is_token and any(
        type(value) is str and _INSIDE.fullmatch(value) for value in others.values()
    ):
        raise _refusal(
            source, place, Message("a token and its tag on each row", "每行一个字或词及其标记")
        )
    start, end = (_number(others, pattern) for pattern in (_START, _END))
    length = sum(len(record.text) for record in records)
    if 0 <= start <= end <= length and any(map(_ABOUT_LABELS.search, others)):
        raise _refusal(source, place, Message("columns of offsets", "记录起止位置的列"))


def _number(row: Mapping[str, Any], name: re.Pattern[str]) -> int:
    values = (str(value)[:20] for key, value in row.items() if name.fullmatch(key[:40]))
    return next((int(value) for value in values if value.isdecimal()), -1)


def _quotes(name: str, value: Any, records: Sequence[Record]) -> bool:
    """Whether a column of entities gives words of the text, with or without their offsets."""
    if type(value) is not str or not _ABOUT_ENTITIES.search(name):
        return False
    words = [word for word in _WORD.findall(value[:200])[:2] if not word.isdecimal()]
    return any(word in record.text for word in words for record in records)


def _holds_spans(name: str, value: Any) -> bool:
    if type(value) is str:
        text = value[:_CHARACTERS]
        return bool(_has_tag_row(text) or _TRIPLE.search(text) or _INLINE.search(text))
    if not value or type(value) not in (list, dict):
        return False
    if _ABOUT_ENTITIES.search(name):
        return True
    about_labels = bool(_ABOUT_LABELS.search(name))
    for each in _containers(value):
        if type(each) is dict:
            found = _number(each, _START) >= 0 and (about_labels or _number(each, _END) >= 0)
        else:
            numbers = sum(type(item) is int for item in each)
            is_span = numbers == 2 and len(each) <= 5 and (about_labels or len(each) > 2)
            found = (is_span and each is not value) or (
                type(each[0]) is str and _has_tag_row(" ".join(map(str, each[:400])))
            )
        if found:
            return True
    return False


def _containers(value: Any, depth: int = 0) -> Iterator[Any]:
    if value and type(value) in (list, dict) and depth < 6:
        yield value
        for item in list(value.values() if type(value) is dict else value)[:5]:
            yield from _containers(item, depth + 1)
