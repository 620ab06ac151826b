"""Searching a terminology by code, by any part of a name, or by pinyin initials.

The index is a few arrays that are scanned whole. They load as quickly as they can be copied, so
the first search is about as fast as any other.
"""

import io
import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from enum import IntEnum
from functools import partial
from itertools import pairwise
from string import ascii_lowercase
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from nermodels.terminology.concepts import Concept
from nermodels.terminology.lines import UNITS, Integers, Lines, Test, Units, join_lines, to_units
from nermodels.terminology.pinyin import Initials, initials_of

_NOT_A_LETTER = re.compile(r"[\W_]+")
_MOST_WORDS = 8
#: What a pair of neighbouring characters adds to a name's nearness, beside the two themselves.
_PAIR_WEIGHT = 0.3
_LEAST_NEARNESS = 0.15
#: Any two names in an alphabet share most of their letters.
_LEAST_NEARNESS_IN_ASCII = 0.6


class _Tier(IntEnum):
    """How a word matches, best first. Within a tier, shorter names come first."""

    WHOLE = 0
    WHOLE_BARE_CODE = 1
    WHOLE_INITIALS = 2
    START = 3
    START_OF_BARE_CODE = 4
    INSIDE = 5
    START_OF_INITIALS = 6
    INSIDE_INITIALS = 7
    WHOLE_RARE_READING = 8
    RARE_READING = 9
    INSIDE_CODE = 10


#: The tiers for a match of a whole line, of its start, and of any other part.
_OF_NAME = _Tier.WHOLE, _Tier.START, _Tier.INSIDE
_OF_CODE = _Tier.WHOLE, _Tier.START, _Tier.INSIDE_CODE
_OF_BARE_CODE = _Tier.WHOLE_BARE_CODE, _Tier.START_OF_BARE_CODE, _Tier.INSIDE_CODE
_OF_INITIALS = _Tier.WHOLE_INITIALS, _Tier.START_OF_INITIALS, _Tier.INSIDE_INITIALS
_OF_RARE_READING = _Tier.WHOLE_RARE_READING, _Tier.RARE_READING, _Tier.RARE_READING
_TIER_COST = 1 << 12
_NO_MATCH = 1 << 24


class Match(NamedTuple):
    code: str
    #: Which of the concept's names matched: 0 for its standard name, 1 for its first synonym, …
    name_number: int
    #: The name does not hold the query, but shares characters with it.
    is_near: bool


def fold(text: str) -> str:
    """Drop all that a search ignores: case, full-width forms, spaces and punctuation."""
    return _NOT_A_LETTER.sub("", unicodedata.normalize("NFKC", text).casefold())


class TerminologyIndex:
    def __init__(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        self._arrays = dict(arrays)
        self._names, self._codes, self._bare_codes = (
            Lines(self._arrays[lane]) for lane in ("names", "codes", "bare_codes")
        )
        #: Concept `n` has the lines of `_names` from `_first_names[n]` up to the next concept's.
        self._first_names = self._arrays["first_names"]
        #: For each unit, a bit for each letter that may stand for it: by its usual readings, and
        #: by all.
        self._usual, self._every = np.zeros((2, UNITS), np.uint32)
        units, usual, every = self._arrays["initials"]
        self._usual[units], self._every[units] = usual, every

    @classmethod
    def build(cls, concepts: Sequence[Concept], *, pinyin: bool = True) -> TerminologyIndex:
        names = Lines(join_lines(fold(n) for c in concepts for n in (c.name, *c.synonyms)))
        counts = np.zeros(UNITS, np.int64)
        np.add.at(counts, names.units, 1)
        weights = np.log1p(len(names) / np.maximum(counts, 1)).astype(np.float32)
        weights[ord("\n")] = 0
        initials = initials_of(map(chr, np.flatnonzero(counts))) if pinyin else {}
        initials |= {each: Initials(frozenset(each), frozenset(each)) for each in ascii_lowercase}
        rows = [
            (ord(character), *(sum(map(_bit, letters)) for letters in readings))
            for character, readings in initials.items()
        ]
        sizes = np.array([1 + len(concept.synonyms) for concept in concepts], np.int32)
        return cls(
            {
                "names": names.units,
                "codes": join_lines(concept.code.replace("\n", " ") for concept in concepts),
                "bare_codes": join_lines(fold(concept.code) for concept in concepts),
                "first_names": sizes.cumsum(dtype=np.int32) - sizes,
                "initials": np.array(rows, np.uint32).T,
                "weights": weights,
                "name_weights": np.add.reduceat(weights[names.units], names.ends - names.lengths),
            }
        )

    def to_bytes(self) -> bytes:
        np.savez(stream := io.BytesIO(), allow_pickle=False, **self._arrays)
        return stream.getvalue()

    @classmethod
    def from_bytes(cls, content: bytes) -> TerminologyIndex:
        with np.load(io.BytesIO(content)) as arrays:
            return cls(arrays)

    def search(self, query: str, limit: int) -> list[Match]:
        """The concepts that hold each word of the query, best first, and then the nearest names."""
        typed = unicodedata.normalize("NFKC", query).casefold().split()
        words = [word for word in dict.fromkeys(typed) if fold(word)]
        if not words or not len(self._codes):
            return []
        found = self._holding(words, limit)
        folded = fold(query)
        # Initials and codes that are nearly right are of no use.
        wants_near = not folded.isascii() or (not found and folded.isalpha())
        if len(found) < limit and wants_near:
            taken = {match.code for match in found}
            found += (match for match in self._nearest(folded, limit) if match.code not in taken)
        return found[:limit]

    def _holding(self, words: list[str], limit: int) -> list[Match]:
        by_name = np.zeros(len(self._names), np.int32)
        by_concept = np.zeros(len(self._codes), np.int32)
        for word in words[:_MOST_WORDS]:
            costs = self._name_costs(fold(word))
            by_name += costs
            best = np.minimum.reduceat(costs, self._first_names)
            by_concept += np.minimum(best, self._code_costs(word))
        if len(words) > 1:  # a name that has the words in a row comes before all others
            in_a_row = self._name_costs(fold("".join(words)))
            by_name = np.minimum(by_name, in_a_row)
            best = np.minimum.reduceat(in_a_row, self._first_names)
            by_concept = np.minimum(by_concept + len(_Tier) * _TIER_COST, best)
        return list(self._cheapest(by_concept, by_name, _NO_MATCH, limit, is_near=False))

    def _name_costs(self, word: str) -> NDArray[np.int32]:
        names, literal = self._names, _literal(word)
        costs = np.full(len(names), _NO_MATCH, np.int32)
        places = None
        if not set(word).isdisjoint(ascii_lowercase):  # each pattern is narrower than the last
            for table, tiers in ((self._every, _OF_RARE_READING), (self._usual, _OF_INITIALS)):
                places = names.find(_by_initials(word, table), places)
                _lower_costs(costs, names, places, len(literal), tiers)
        _lower_costs(costs, names, names.find(literal, places), len(literal), _OF_NAME)
        return costs

    def _code_costs(self, word: str) -> NDArray[np.int32]:
        """A word with no punctuation also matches codes without theirs: r509 finds R50.9."""
        costs = np.full(len(self._codes), _NO_MATCH, np.int32)
        pattern = _in_any_case(word)
        _lower_costs(costs, self._codes, self._codes.find(pattern), len(pattern), _OF_CODE)
        if word == fold(word):
            places = self._bare_codes.find(_literal(word))
            _lower_costs(costs, self._bare_codes, places, len(pattern), _OF_BARE_CODE)
        return costs

    def _nearest(self, query: str, limit: int) -> Iterator[Match]:
        """Rank names by the characters that they share with the query. Rare ones count for more."""
        names, weights = self._names, self._arrays["weights"]
        units = to_units(query).tolist()
        pairs = set(pairwise(units))
        shared = np.zeros(len(names), np.float32)
        whole = 0.0
        for unit in set(units):
            places = np.flatnonzero(names.units == unit)
            lines, following = names.line_of(places), names.units[places + 1]
            shared[lines] += weights[unit]  # once for a line, however often it is listed
            whole += weights[unit] if len(places) else 0
            for second in (b for a, b in pairs if a == unit):
                shared[lines[following == second]] += _PAIR_WEIGHT * weights[second]
        sizes = np.sqrt(whole * self._arrays["name_weights"]) * (1 + _PAIR_WEIGHT)
        costs = -shared / np.maximum(sizes, 1e-6)
        least = _LEAST_NEARNESS_IN_ASCII if query.isascii() else _LEAST_NEARNESS
        by_concept = np.minimum.reduceat(costs, self._first_names)
        return self._cheapest(by_concept, costs, -least, limit, is_near=True)

    def _cheapest(
        self,
        by_concept: NDArray[Any],
        by_name: NDArray[Any],
        below: float,
        limit: int,
        *,
        is_near: bool,
    ) -> Iterator[Match]:
        """The concepts of lowest cost, each with its best name. Ties go by the file's order."""
        found = np.flatnonzero(by_concept < below)
        if len(found) > limit:
            found = found[by_concept[found] <= np.partition(by_concept[found], limit)[limit]]
        for number in found[np.argsort(by_concept[found], kind="stable")[:limit]]:
            first, stop, *_ = *self._first_names[number : number + 2], None
            yield Match(self._codes[number], int(by_name[first:stop].argmin()), is_near)


def _lower_costs(
    costs: NDArray[np.int32], lines: Lines, places: Integers, size: int, tiers: Sequence[_Tier]
) -> None:
    """Lower the costs of the lines in which a pattern of some size was found at `places`."""
    found = lines.line_of(places)
    lengths = lines.lengths[found]
    at_start = places == lines.ends[found] - lengths
    whole, start, inside = (np.int32(tier) for tier in tiers)
    tier = np.where(lengths == size, whole, np.where(at_start, start, inside))
    np.minimum.at(costs, found, tier * _TIER_COST + np.minimum(lengths, _TIER_COST - 1))


def _bit(letter: str) -> int:
    return 1 << ascii_lowercase.index(letter)


def _literal(word: str) -> list[Test]:
    return [partial(np.equal, unit) for unit in to_units(word)]


def _in_any_case(word: str) -> list[Test]:
    def test(unit: int, units: Units) -> NDArray[np.bool_]:
        return np.equal(units | 0x20 if chr(unit) in ascii_lowercase else units, unit)

    return [partial(test, unit) for unit in to_units(word).tolist()]


def _by_initials(word: str, table: NDArray[np.uint32]) -> list[Test]:
    """A letter stands for each character that is read so. Anything else stands for itself."""
    return [
        ((table & _bit(chr(unit))) > 0).__getitem__ if chr(unit) in ascii_lowercase else literal
        for unit, literal in zip(to_units(word).tolist(), _literal(word), strict=True)
    ]
