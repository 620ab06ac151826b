"""The letters with which the readings of Chinese characters begin.

Every reading of a character counts, wherever it stands. Choosing one for each word would take
minutes for a large terminology, and general dictionaries misread medical words.
"""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple


class Initials(NamedTuple):
    #: Of the first reading, and of those that the character has in a dictionary's words.
    usual: frozenset[str]
    #: Of rare and ancient readings too.
    every: frozenset[str]


def initials_of(characters: Iterable[str]) -> dict[str, Initials]:
    """Characters that have no reading are left out."""
    from pypinyin.constants import PHRASES_DICT, PINYIN_DICT  # its dictionaries take memory

    in_words: defaultdict[str, set[str]] = defaultdict(set)
    for word, readings in PHRASES_DICT.items():
        for character, own in zip(word, readings, strict=False):
            in_words[character].update(own)
    found = {}
    for character in characters:
        if listed := PINYIN_DICT.get(ord(character)):
            every = listed.split(",")
            usual = _first_letters([every[0], *in_words[character]])
            found[character] = Initials(usual, usual | _first_letters(every))
    return found


def _first_letters(readings: Iterable[str]) -> frozenset[str]:
    return frozenset(unicodedata.normalize("NFD", reading)[0] for reading in readings)
