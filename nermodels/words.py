"""The whole-word rule: `cat` is not in `category`, nor `5mg` in `25mg` or `2.5mg`.

Latin and Greek letters and digits run together, as does a number across its decimal point. Chinese
may be cut anywhere. The editor has the same rule, in `frontend/src/editor/text.ts`.
"""

import re

_LETTERS = r"\dA-Za-z\xb5\xc0-\xd6\xd8-\xf6\xf8-\u024f\u0391-\u03c9\uff21-\uff3a\uff41-\uff5a"
#: A character that goes on with the word before it. The leading class lets a search skip Chinese.
_CONTINUATION = re.compile(
    rf"[{_LETTERS}.．](?:(?<=[{_LETTERS}]{{2}})|(?<=\d[.．])(?=\d)|(?<=\d[.．]\d))"
)


def is_whole(text: str, start: int, end: int) -> bool:
    """Whether an extent of the text splits no word or number."""
    return not (_CONTINUATION.match(text, start) or _CONTINUATION.match(text, end))


def offsets_inside_words(text: str) -> list[int]:
    return [found.start() for found in _CONTINUATION.finditer(text)]
