"""Longest match over the terms that were labelled before, and usually are."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

from nermodels.spans import Suggestion, flatten
from nermodels.taggers.base import Lesson, Prediction, Progress, Tagger
from nermodels.taggers.characters import Characters
from nermodels.taggers.decoding import THRESHOLD, group_by_text
from nermodels.taggers.storage import read_json, write_json
from nermodels.taggers.terms import Lexicon


class LexiconTagger(Tagger):
    def __init__(self, name: str, labels: Sequence[str], lexicon: Lexicon) -> None:
        super().__init__(name, labels)
        self.lexicon = lexicon

    @classmethod
    def learn(cls, lesson: Lesson) -> Self:
        batch = Characters([record.text for record in lesson.records])
        lexicon, _ = Lexicon.learn(lesson.records, lesson.labels, batch)
        tagger = cls(lesson.name, lesson.labels, lexicon)
        lesson.report(Progress(1.0, 1, dev_f1=tagger.f1(lesson.dev)))
        return tagger

    def _predict(self, texts: Sequence[str]) -> list[Prediction]:
        batch = Characters(texts)
        found = self.lexicon.find(batch)
        columns = found.matches.start, found.matches.end, found.label, found.reliability
        return [_choose(each) for each in group_by_text(self, batch, *columns)]

    def _write(self, folder: Path) -> dict[str, Any]:
        write_json(folder / "lexicon.json", self.lexicon.to_json())
        return {}

    @classmethod
    def read(cls, folder: Path, name: str, labels: Sequence[str], settings: dict[str, Any]) -> Self:
        return cls(name, labels, Lexicon.from_json(read_json(folder / "lexicon.json")))


def _choose(matches: list[Suggestion]) -> Prediction:
    spans = flatten(match for match in matches if match.confidence >= THRESHOLD)
    doubt = sum(((span.end - span.start) * (1 - span.confidence) for span in spans), 0.0)
    return Prediction(spans, doubt, matches)
