"""Signs that a text has labels written into it. `_SIGNS`, near the end, lists them in order.

Every repetition that can hold a marker is bounded, so that a long run of markers takes linear time.
"""

import re
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

from nermodels.formats.report import Place
from nermodels.messages import Message

#: How much of each text is looked at.
CHARACTERS = 2000

#: A label's name: `症状`, `Drug`, `PER.NAM`.
LABEL = r"[^\W\d][\w.-]{0,30}"
#: The words inside a mark.
_ENTITY = r"[^\[\]{}<>【】\n]{1,80}"
#: `O`, `B-症状` or `DISEASE-B`.
_TAG = rf"(?:O(?:-O)?|[BIMESLU][-_]{LABEL}|{LABEL}[-_][BIMES])"
#: A space, comma, tab or PaddleNLP's \x02, with the quotes of a printed list around it.
_BETWEEN_TAGS = r"""['"]?[ ,\t\x02]{1,2}['"]?"""
#: Crawled text has these elements, so `<b>头痛</b>` is no mark.
_HTML_ELEMENTS = (
    "a|abbr|article|aside|b|big|blockquote|body|button|caption|center|cite|code|dd|del|div|dl|dt|em"
    "|figcaption|font|footer|h[1-6]|head|header|html|i|iframe|ins|label|legend|li|mark|math|nav|ol"
    "|nowiki|option|p|pre|q|ref|s|script|section|small|span|strike|strong|style|sub|summary|sup|td"
    "|textarea|th|time|title|tr|u|ul"
)


def _any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns))


_TAG_ROW = _any_of(
    # B-症状 I-症状 O
    rf"(?<![\w-]){_TAG}(?:{_BETWEEN_TAGS}{_TAG}){{1,400}}(?![\w-])",
    # B I O O
    r"(?:^|\t)[BIOMES](?: [BIOMES]){3,}\s*$",
)
#: Tags as class numbers: `1 2 0 3`.
_NUMBER_ROW = re.compile(r"^\d{1,2}(?: \d{1,2}){3,}\s*$")
_INLINE_MARK = _any_of(
    # Boson: {{症状:头痛}}
    rf"\{{\{{{LABEL}[:：]{_ENTITY}\}}\}}",
    # XML: <症状>头痛</症状>
    rf"<(?!(?i:{_HTML_ELEMENTS})\b)({LABEL})(?:[ =][^<>]{{0,200}})?>{_ENTITY}</\1>",
    # OpenNLP and Flair: <START:drug> aspirin, baby <B-Drug> aspirin
    rf"<(?:START:|[BS]-){LABEL}> ",
    # Python's pairs: ('头', 'B-症状')
    rf"""\(['"][^()]{{1,40}}['"], ?['"][BS]-{LABEL}['"]\)""",
    # SLURP: [drug : aspirin]
    rf"\[[a-z_]{{3,30}} : {_ENTITY}\]",
    # Rasa: [头痛](symptom) or [头痛]{…}, but not a Markdown link
    rf"\[{_ENTITY}\](?:\((?!www\.)[^\W\d][\w-]{{0,30}}\)|\{{[^{{}}]{{1,200}}\}})",
    # CMeEE and People's Daily: [肺炎]dis, [北京 医院]nt
    rf"\[{_ENTITY}\](?:dis|sym|pro|equ|dru|ite|bod|dep|mic|n[rstz])(?![a-z])",
    # [PER John]
    r"\[(?:PER|LOC|ORG|MISC) \S",
    # YEDDA's, inside a cell or a JSON string: [@头痛#症状*]
    rf"\[[@$]{_ENTITY}#{LABEL}\*\]",
    # A tag after each character, with no spaces: 头/B-症状痛/I-症状了/O
    r"\S[/|_\\][BIS]-[^\W\d].{0,80}?\S[/|_\\](?:O(?![A-Za-z0-9])|[BIMES]-[^\W\d])",
)
_OFFSETS = _any_of(
    # (0, 2, "症状")
    r"""[\[(]\s*\d+\s*,\s*\d+\s*,\s*['"][^\W\d]""",
    # ("症状", 0, 2)
    r"""['"]\s*,\s*\d+\s*,\s*\d+\s*[\])]""",
    # "start": 0
    r"""['"](?:start|begin)\w{0,8}['"]\s*:\s*['"]?\d""",
    # CMeEE's first release: 头痛|||0 1 sym
    rf"\|\|\|\s*\d+\s+\d+\s+{LABEL}",
    # i2b2: c="chest pain" 1:2 1:3||t="problem"
    r'^c=".*" \d+:\d+ \d+:\d+\|\|t=',
    # After a tab, to the end of the line: 0,2,症状 3,6,药物
    rf"\t\d+[,: ]\d+[,: ]{LABEL}(?:[ ;|\t]\d+[,: ]\d+[,: ]{LABEL})*\s*$",
)
#: `[头痛/症状]` or `{头痛|症状}`. The group is the label.
_BRACKETED = re.compile(rf"[\[【{{][^\[\]【】()（）{{}}/|#]{{1,40}}[/|#]({LABEL})[\]】}}]")
#: `北京/ns` or `aspirin|NN|B-Drug`. The group is the tag.
_TAGGED_WORD = re.compile(rf".{{1,60}}[/|_\\#]({LABEL})\]?[a-z]{{0,3}}")
#: A part of speech or a BIO tag, as against the `女` of `男/女`.
_USUAL_TAG = re.compile(r"O|[a-z]{1,3}|[A-Z]{2,4}|[BI]-.+")
#: `5mg/d` or `mmol/L`, which look like tagged words.
_UNIT = re.compile(r"\d\w{0,4}/|^[a-zμµ]{1,4}/[a-zA-Z]{1,3}$")
#: A tag file's line with a separator that its reader does not know: `头:B-症状`, `了/O`.
_TOKEN_THEN_TAG = re.compile(rf"(?:\S{{1,40}}[\s/:：_]+O|\S[\s/:：_]+[BIMES][-_+.]{LABEL})\s*$")
#: A tag file's line with a class number, `头 1`, or with its tag first, `B-症状 头`.
_NUMBER_OR_TAG_FIRST = re.compile(rf"(?:\D\s+\d\d?|{_TAG}\s+\S{{1,40}})\s*$")


def has_tag_row(text: str) -> bool:
    """Whether the text has a sentence's tags in a row, such as `B-症状 I-症状 O`.

    Prose has "B-超, E-mail". So the row needs an O or a tag that continues an entity, and a row of
    only two tags must be a whole line or cell.
    """
    for row in _TAG_ROW.finditer(text):
        tags = re.split(_BETWEEN_TAGS, row[0].strip())
        is_whole_cell = row[0].strip() in text.strip().split("\t")
        continues = any(tag[:2] in ("I-", "I_", "E-") for tag in tags[1:])
        if ("O" in tags or continues) and (len(tags) > 2 or is_whole_cell):
            return True
    return False


def is_tag_row(line: str) -> bool:
    """Whether a line, or one cell of it, is a sentence's tags, with no token among them."""
    cells = (cell.strip() for cell in re.split("[\t,]", line[:CHARACTERS]))
    # "O O" is also a tag file's line for the letter O.
    return any(_TAG_ROW.fullmatch(cell) and cell != "O O" for cell in cells)


def cell_has_labels(cell: str) -> bool:
    """The signs that are sure enough to be judged from a single cell."""
    text = cell[:CHARACTERS]
    return bool(has_tag_row(text) or _OFFSETS.search(text) or _INLINE_MARK.search(text))


def _has_tagged_words(text: str) -> bool:
    """Whether nearly every word has a tag, as in `北京/ns 看病/v`, and they are not units."""
    words = text.split()[:50]
    tags = [match[1] for word in words if (match := _TAGGED_WORD.fullmatch(word))]
    if len(tags) <= max(1, 0.8 * len(words)) or not any(map(_USUAL_TAG.fullmatch, tags)):
        return False
    units = sum(bool(_UNIT.search(word)) for word in words)
    return "O" in tags or "o" in tags or units < len(tags) / 2


def _is_entity_with_offsets(text: str) -> bool:
    """As in `头痛 0 1 症状`: two offsets, a label, and words whose length fits the offsets."""
    spaced = " " in text and "\t" not in text
    cells = re.split(" +" if spaced else "[\t,]", text.strip())
    if not 4 <= len(cells) <= (5 if spaced else 8):
        return False
    lengths = [len(cell) for cell in cells if cell and not cell.isdecimal()]
    widths = (
        int(end) - int(start)
        for start, end in pairwise(cells)
        if len(start + end) < 14 and start.isdecimal() and end.isdecimal()
    )
    # The end may be excluded or included.
    return len(lengths) > 1 and any(width in lengths or width + 1 in lengths for width in widths)


class _Sign(NamedTuple):
    is_in: Callable[[str], object]
    #: What the refusal calls it.
    what: Message
    #: The share of texts that must show it. The more that prose can resemble it, the higher.
    share: float
    #: And the number of texts, which matters in a very short file.
    at_least: int = 1


_SAYS_WORD_TAGS = Message("a tag after each word", "每个词后面的标记")
_SAYS_MARKS = Message("marks inside the text", "文中夹带的标注符号")
_SAYS_OFFSETS = Message("offsets of entities", "实体的起止位置")
_SAYS_TAG_ROWS = Message("rows of tags", "成行的标记")
_SAYS_ODD_TAGS = Message(
    "a token on each line, but not followed by a tab or space and a tag such as O or B-disease",
    "每行一个字或词，但后面不是制表符或空格加 O、B-disease 这样的标记",
)
_SIGNS = [
    _Sign(_has_tagged_words, _SAYS_WORD_TAGS, share=0.5),
    _Sign(has_tag_row, _SAYS_TAG_ROWS, share=0.1),
    _Sign(_NUMBER_ROW.match, _SAYS_TAG_ROWS, share=0.5),
    _Sign(_INLINE_MARK.search, _SAYS_MARKS, share=0.05),
    _Sign(_OFFSETS.search, _SAYS_OFFSETS, share=0.1),
    _Sign(_is_entity_with_offsets, _SAYS_OFFSETS, share=0.6),
    _Sign(_TOKEN_THEN_TAG.match, _SAYS_ODD_TAGS, share=0.25, at_least=2),
    _Sign(_NUMBER_OR_TAG_FIRST.match, _SAYS_ODD_TAGS, share=0.4, at_least=2),
]


def labels_in_texts(texts: Sequence[tuple[Place, str]]) -> tuple[Place, Message] | None:
    """The first sign that enough of the texts show: where it first occurs, and what it is."""
    texts = [(place, text[:CHARACTERS]) for place, text in texts]
    for sign in _SIGNS:
        places = [place for place, text in texts if sign.is_in(text)]
        if len(places) >= max(sign.at_least, sign.share * len(texts)):
            return places[0], sign.what
    # Brackets are counted one by one, since a single one may be a choice. A "label" of up to three
    # bytes is a unit or one character, as in [mg/dl] and [是/否].
    places = [
        place
        for place, text in texts
        for mark in _BRACKETED.finditer(text)
        if len(mark[1].encode()) > 3
    ]
    return (places[0], _SAYS_MARKS) if len(places) > max(1, len(texts) / 5) else None
