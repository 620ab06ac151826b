"""The feature columns of each character. Saved models hash these names, so they cannot change.

char, shape        the character, and its kind (Han, digit, upper case, ...)
word, word_*       its word by jieba; `word_class` is the part of speech
term_*             the longest entry of the user's term list that covers it
known_*, sure_*    the longest, and the most reliable, term of the lexicon that covers it
opening, closing   the label of a term of the lexicon that starts, or ends, at it

`*_place` is where it stands in that word or term, and `*_trust` is the term's reliability in bins.
"""

import zlib
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Self

import numpy as np
import rjieba

from nermodels.records import Record
from nermodels.taggers.arrays import Floats, Ints, ranges
from nermodels.taggers.storage import read_json, write_json
from nermodels.taggers.terms import Lexicon, LexiconMatches, Matches, TermMatcher, term_matcher
from nermodels.taggers.text_batch import TextBatch

#: One value for each character, under each feature's name. Values are codes or hashes.
Columns = dict[str, Ints]

_MULTIPLIER = np.int64(-0x61C8864680B583EB)  # odd, with well-spread bits: 2**64 / the golden ratio


def hash_columns(*columns: Ints | np.int64) -> Ints:
    """Hash several columns into one. Saved models depend on these values."""
    mixed = np.ones(1, np.int64)
    for column in columns:
        mixed = (mixed ^ (mixed >> 29) ^ column) * _MULTIPLIER
    return mixed


@cache
def hash_name(name: str) -> int:
    return zlib.crc32(name.encode("utf-8", "surrogatepass")) + 1


class Features:
    def __init__(self, labels: Sequence[str], lexicon: Lexicon, terms: TermMatcher) -> None:
        # Labels are coded by name, so that a warm start still knows them when others are added.
        self._label_codes = np.array([hash_name(label) for label in labels], np.int64)
        self.lexicon, self.terms = lexicon, terms

    @classmethod
    def learn(
        cls,
        records: Sequence[Record],
        labels: Sequence[str],
        terms: Sequence[str],
        batch: TextBatch,
    ) -> tuple[Self, Columns]:
        """Also return the columns of `batch`, the records' texts, with the lexicon out of fold."""
        lexicon, out_of_fold = Lexicon.learn(records, labels, batch)
        features = cls(labels, lexicon, term_matcher(terms))
        return features, features.columns(batch, out_of_fold)

    def columns(self, batch: TextBatch, out_of_fold: LexiconMatches | None = None) -> Columns:
        return {
            "char": batch.codes,
            "shape": batch.shapes,
            **_word_columns(batch),
            **_term_columns(batch, self.terms.find(batch)),
            **self._lexicon_columns(batch, out_of_fold or self.lexicon.find(batch)),
        }

    def _lexicon_columns(self, batch: TextBatch, found: LexiconMatches) -> Columns:
        _, start, end = found.matches
        label, length = self._label_codes[found.label], end - start
        trust = 1 + np.digitize(found.reliability, [0.2, 0.45, 0.7, 0.8, 0.92])
        longest = _best_cover(batch, start, end, length + found.reliability)
        surest = _best_cover(batch, start, end, found.reliability + length / 20)
        opening = _best_cover(batch, start, start + 1, length)
        closing = _best_cover(batch, end - 1, end, length)
        return {
            "known_place": _place(longest, start, end),
            "known_label": _at(longest, label),
            "known_trust": _at(longest, trust),
            "known_length": _at(longest, length.clip(max=5)),
            "sure_place": _place(surest, start, end),
            "sure_label": _at(surest, label),
            "sure_trust": _at(surest, trust),
            "opening": _at(opening, hash_columns(label, trust // 3)),
            "closing": _at(closing, hash_columns(label, trust // 3)),
        }

    def write(self, folder: Path) -> None:
        content = {"lexicon": self.lexicon.to_json(), "terms": self.terms.terms}
        write_json(folder / "features.json", content)

    @classmethod
    def read(cls, folder: Path, labels: Sequence[str]) -> Self:
        content = read_json(folder / "features.json")
        return cls(labels, Lexicon.from_json(content["lexicon"]), TermMatcher(content["terms"]))


def _word_columns(batch: TextBatch) -> Columns:
    tagged = [pair for text in batch.folded for pair in rjieba.tag(text)]
    length = np.array([len(word) for word, _ in tagged], np.int64)
    end = np.cumsum(length)
    start, word = end - length, np.repeat(np.arange(len(length)), length)
    offset = np.arange(len(batch)) - start[word]
    identity = np.add.reduceat(hash_columns(batch.codes, offset, batch.codes), start)
    return {
        "word": identity[word],
        "word_number": word,
        "word_place": _place(word, start, end),
        "word_length": length.clip(max=6)[word],
        "word_class": np.array([hash_name(kind) for _, kind in tagged], np.int64)[word],
        "word_last": batch.codes[end - 1][word],
        "word_before": batch.shift(identity[word], -1)[start][word],
        "word_after": batch.shift(identity[word], 1)[end - 1][word],
    }


def _term_columns(batch: TextBatch, matches: Matches) -> Columns:
    _, start, end = matches
    longest = _best_cover(batch, start, end, end - start)
    return {
        "term_place": _place(longest, start, end),
        "term_length": _at(longest, (end - start).clip(max=6)),
        "term_last": _at(longest, batch.codes[end - 1]),  # 炎, 片 and 汤 tell a term's kind
    }


def _best_cover(batch: TextBatch, start: Ints, end: Ints, merit: Floats | Ints) -> Ints:
    """For each character, the index of the best extent that covers it, or -1."""
    order = np.argsort(merit, kind="stable")
    length = (end - start)[order]
    rank = np.full(len(batch), -1)
    np.maximum.at(rank, ranges(start[order], length), np.repeat(np.arange(len(order)), length))
    cover: Ints = np.append(order, -1)[rank]
    return cover


def _at(cover: Ints, values: Ints) -> Ints:
    """For each character, the value of the extent that covers it, or 0."""
    found: Ints = np.append(values, 0)[cover]
    return found


def _place(cover: Ints, start: Ints, end: Ints) -> Ints:
    """0 outside any extent, 1 in its middle, 2 first, 3 last, 4 both."""
    here = np.arange(len(cover))
    place: Ints = 1 + (_at(cover, start) == here) + 2 * (_at(cover, end) == here + 1)
    return place * (cover >= 0)
