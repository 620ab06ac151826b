"""What is known about each character: its word, and the known terms that cover it."""

import zlib
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Self

import numpy as np
import rjieba

from nermodels.taggers.base import Lesson
from nermodels.taggers.characters import Characters, Floats, Ints, ranges
from nermodels.taggers.storage import read_json, write_json
from nermodels.taggers.terms import Evidence, Lexicon, Matches, TermList, term_list

#: One value for each character, under each feature's name. Values are codes or hashes.
Columns = dict[str, Ints]

_MULTIPLIER = np.int64(-0x61C8864680B583EB)  # odd, with well-spread bits: 2**64 / the golden ratio


def mix(*columns: Ints | np.int64) -> Ints:
    """Hash several columns into one. Saved models depend on these values."""
    mixed = np.ones(1, np.int64)
    for column in columns:
        mixed = (mixed ^ (mixed >> 29) ^ column) * _MULTIPLIER
    return mixed


@cache
def name_code(name: str) -> int:
    return zlib.crc32(name.encode("utf-8", "surrogatepass")) + 1


class Features:
    def __init__(self, labels: Sequence[str], lexicon: Lexicon, terms: TermList) -> None:
        # By name, so that a warm start still understands them when labels have been added.
        self._label_codes = np.array([name_code(label) for label in labels], np.int64)
        self.lexicon, self.terms = lexicon, terms

    @classmethod
    def learn(cls, lesson: Lesson, batch: Characters) -> tuple[Self, Columns]:
        """Also return the training records' own columns, whose lexicon is out of fold."""
        lexicon, evidence = Lexicon.learn(lesson.records, lesson.labels, batch)
        features = cls(lesson.labels, lexicon, term_list(lesson.terms))
        return features, features.columns(batch, evidence)

    def columns(self, batch: Characters, evidence: Evidence | None = None) -> Columns:
        return {
            "char": batch.codes,
            "shape": batch.shapes,
            **_word_columns(batch),
            **_term_columns(batch, self.terms.find(batch)),
            **self._lexicon_columns(batch, evidence or self.lexicon.find(batch)),
        }

    def _lexicon_columns(self, batch: Characters, found: Evidence) -> Columns:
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
            "opening": _at(opening, mix(label, trust // 3)),
            "closing": _at(closing, mix(label, trust // 3)),
        }

    def write(self, folder: Path) -> None:
        content = {"lexicon": self.lexicon.to_json(), "terms": self.terms.terms}
        write_json(folder / "features.json", content)

    @classmethod
    def read(cls, folder: Path, labels: Sequence[str]) -> Self:
        content = read_json(folder / "features.json")
        return cls(labels, Lexicon.from_json(content["lexicon"]), TermList(content["terms"]))


def _word_columns(batch: Characters) -> Columns:
    tagged = [pair for text in batch.folded for pair in rjieba.tag(text)]
    length = np.array([len(word) for word, _ in tagged], np.int64)
    end = np.cumsum(length)
    start, word = end - length, np.repeat(np.arange(len(length)), length)
    offset = np.arange(len(batch)) - start[word]
    identity = np.add.reduceat(mix(batch.codes, offset, batch.codes), start)
    return {
        "word": identity[word],
        "word_number": word,
        "word_place": _place(word, start, end),
        "word_length": length.clip(max=6)[word],
        "word_class": np.array([name_code(kind) for _, kind in tagged], np.int64)[word],
        "word_last": batch.codes[end - 1][word],
        "word_before": batch.shift(identity[word], -1)[start][word],
        "word_after": batch.shift(identity[word], 1)[end - 1][word],
    }


def _term_columns(batch: Characters, matches: Matches) -> Columns:
    _, start, end = matches
    longest = _best_cover(batch, start, end, end - start)
    return {
        "term_place": _place(longest, start, end),
        "term_length": _at(longest, (end - start).clip(max=6)),
        "term_last": _at(longest, batch.codes[end - 1]),  # 炎, 片 and 汤 tell a term's kind
    }


def _best_cover(batch: Characters, start: Ints, end: Ints, merit: Floats | Ints) -> Ints:
    """For each character, the index of the best extent that covers it, or -1."""
    order = np.argsort(merit, kind="stable")
    length = (end - start)[order]
    rank = np.full(len(batch), -1)
    np.maximum.at(rank, ranges(start[order], length), np.repeat(np.arange(len(order)), length))
    cover: Ints = np.append(order, -1)[rank]
    return cover


def _at(cover: Ints, values: Ints) -> Ints:
    return np.append(values, 0)[cover]


def _place(cover: Ints, start: Ints, end: Ints) -> Ints:
    """0 outside any extent, 1 in its middle, 2 first, 3 last, 4 both."""
    here = np.arange(len(cover))
    place: Ints = 1 + (_at(cover, start) == here) + 2 * (_at(cover, end) == here + 1)
    return place * (cover >= 0)
