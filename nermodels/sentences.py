"""Sentence splitting for clinical Chinese, and English, that keeps each sentence's offsets."""

import re
from collections.abc import Iterator

from nermodels.spans import trimmed

#: Longer sentences are cut at a clause, since crawled text often has commas and no full stop.
LONGEST = 200

_HAN = "\u3400-\u9fff\U00020000-\U0003ffff"
_LINE = re.compile(r"[^\r\n]+")
_ABBREVIATIONS = ("Dr", "Mr", "Ms", "Mrs", "Prof", "St", "vs", "al", "No", "Fig", r"e\.g", r"i\.e")
_NOT_ABBREVIATED = "".join(rf"(?<!\b{word}\.)" for word in (*_ABBREVIATIONS, "[A-Z]", r"\d"))
_STOP = rf"""
    (?: [。！？｡!?]
      | [.．] (?<=[{_HAN}].) (?![.．A-Za-z]|\d+[^\d.、．])  # a full stop typed as a dot
      | \. (?<=[A-Za-z%]{{2}}.|\d[A-Za-z%].) (?=[{_HAN}])
      | \. {_NOT_ABBREVIATED} (?=["')]?\s+["'(]?[A-Z]) ["']?
    ) [。！？｡!?.．…~～，,]* [”’」』）)\]】》]*
"""
# A short bracketed or quoted stretch is passed over whole, so that no sentence ends inside it,
# as in the uncertain diagnosis 肺结节（结核？）. A quoted stop does end a sentence.
_ASIDE = r"""
    [（(][^（()）]{0,80}[）)] | 《[^《》]{0,80}》 | 【[^【】]{0,80}】
  | [“「][^“”「」]{0,80}(?<![。！？!?])[”」] | https?://[!-~]+
"""
_QUOTED = r"[“「][^“”「」]{0,80}[。！？!?][”」](?![，,、。；;的])"
_BOUNDARY = re.compile(rf"{_ASIDE} | (?P<stop> {_QUOTED} | {_STOP})", re.VERBOSE)
_CLAUSE_ENDS = [re.compile(pattern) for pattern in (r"[；;]", r"，|,(?!\d)", r"[、：:\s]")]
_ANY_PAUSE = re.compile("|".join(pattern.pattern for pattern in _CLAUSE_ENDS))
_WORD = re.compile(r"\w")


def split_sentences(text: str, *, longest: int = LONGEST) -> list[tuple[int, int]]:
    """Return each sentence's half-open offsets. Only white space lies outside them."""
    sentences = []
    for line in _LINE.finditer(text):
        for start, end in _stretches(text, *line.span()):
            while end - start > longest and (cut := _clause_end(text, start, end, longest)):
                sentences.append(trimmed(text, start, cut))
                start = cut
            sentences.append(trimmed(text, start, end))
    return [(start, end) for start, end in sentences if start < end]


def _stretches(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """Cut a line at its stops. Bare punctuation stays with its neighbour."""
    last_word = next((at for at in range(end - 1, start - 1, -1) if text[at].isalnum()), start)
    word = _WORD.search(text, start, end)
    for match in _BOUNDARY.finditer(text, start, end):
        if match.lastgroup and word and word.start() < match.end() <= last_word:
            yield start, match.end()
            start = match.end()
            word = _WORD.search(text, start, end)
    yield start, end


def _clause_end(text: str, start: int, end: int, longest: int) -> int | None:
    """The last and strongest pause that leaves neither side very short, else the first pause."""
    low, high = start + longest // 4, min(start + longest, end - longest // 10)
    for pattern in _CLAUSE_ENDS:
        if ends := [match.end() for match in pattern.finditer(text, low, high)]:
            return ends[-1]
    pause = _ANY_PAUSE.search(text, high, end - 1)
    return pause.end() if pause else None
