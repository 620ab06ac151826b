"""`lexicon`: longest match over the terms that were labelled before, and not just rarely."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

from nermodels.spans import Suggestion, flatten
from nermodels.taggers.base import Prediction, Tagger
from nermodels.taggers.decoding import THRESHOLD, group_by_text
from nermodels.taggers.storage import read_json, write_json
from nermodels.taggers.terms import Lexicon
from nermodels.taggers.text_batch import TextBatch


class LexiconTagger(Tagger):
    def __init__(self, name: str, labels: Sequence[str], lexicon: Lexicon) -> None:
        super().__init__(name, labels)
        self.lexicon = lexicon

    def _predict(self, texts: Sequence[str]) -> list[Prediction]:
        batch = TextBatch(texts)
        found = self.lexicon.find(batch)
        columns = found.matches.start, found.matches.end, found.label, found.reliability
        return [_longest_matches(each) for each in group_by_text(self, batch, *columns)]

    def _write(self, folder: Path) -> dict[str, Any]:
        write_json(folder / "lexicon.json", self.lexicon.to_json())
        return {}

    @classmethod
    def _read(
        cls, folder: Path, name: str, labels: Sequence[str], settings: dict[str, Any]
    ) -> Self:
        return cls(name, labels, Lexicon.from_json(read_json(folder / "lexicon.json")))


def _longest_matches(matches: list[Suggestion]) -> Prediction:
    spans = flatten(match for match in matches if match.confidence >= THRESHOLD)
    uncertainty = sum(((span.end - span.start) * (1 - span.confidence) for span in spans), 0.0)
    return Prediction(spans, uncertainty, matches)
