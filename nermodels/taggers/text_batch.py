"""A batch of texts as flat arrays, with one position for each code point."""

import unicodedata
from collections.abc import Sequence
from functools import cache, cached_property

import numpy as np

from nermodels.taggers.arrays import Ints, Mask
from nermodels.words import offsets_inside_words

#: The values of the `shape` feature.
HAN, DIGIT, LOWER, UPPER, SPACE, MARK = range(1, 7)


class _FoldingTable(dict[int, str]):
    """A table for `str.translate` that works out each character when it is first met."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        folded = unicodedata.normalize("NFKC", character).lower()
        if character.isspace():
            folded = " "
        elif unicodedata.category(character) == "Cs":  # half a surrogate pair cannot be encoded
            folded = "\ufffd"
        self[code] = folded if len(folded) == 1 else character
        return self[code]


_FOLDING = _FoldingTable()


def fold_case_and_width(text: str) -> str:
    """Remove differences of case and width, keeping every character in its place."""
    return text.translate(_FOLDING)


def code_points(text: str) -> Ints:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32).astype(np.int64)


@cache
def _shape(code: int) -> int:
    character = chr(code)
    if character.isalpha():
        return UPPER if character.isupper() else LOWER if character.islower() else HAN
    return DIGIT if character.isdigit() else SPACE if character.isspace() else MARK


class TextBatch:
    """The texts lie end to end, and `starts` says where each begins."""

    def __init__(self, texts: Sequence[str]) -> None:
        self._texts = texts
        self.folded = [fold_case_and_width(text) for text in texts]
        self.lengths: Ints = np.array([len(text) for text in texts], np.int64)
        self.starts: Ints = np.cumsum(self.lengths) - self.lengths
        self.codes = code_points("".join(self.folded))
        #: Which text each character belongs to.
        self.text_index: Ints = np.repeat(np.arange(len(texts)), self.lengths)
        distinct, where = np.unique(code_points("".join(texts)), return_inverse=True)
        self.shapes: Ints = np.array([_shape(code) for code in distinct.tolist()], np.int64)[where]

    def __len__(self) -> int:
        return len(self.codes)

    def shift(self, column: Ints, by: int) -> Ints:
        """Each character's neighbour `by` places to the right, or 0 beyond its own text."""
        shifted = np.zeros_like(column)
        here, there = slice(None, -abs(by)), slice(abs(by), None)
        if by < 0:
            here, there = there, here
        shifted[here] = column[there] * (self.text_index[here] == self.text_index[there])
        return shifted

    @cached_property
    def inside_word(self) -> Mask:
        """Whether each offset, the last included, would split a word or a number."""
        inside = np.zeros(len(self) + 1, np.bool_)
        texts = zip(self._texts, self.starts.tolist(), strict=True)
        inside[[start + at for text, start in texts for at in offsets_inside_words(text)]] = True
        return inside
