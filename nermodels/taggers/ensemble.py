"""`ensemble`: a span's confidence is the weighted mean of three models' confidences."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

from nermodels.spans import Span, Suggestion
from nermodels.taggers.base import Prediction, Tagger
from nermodels.taggers.crf import CrfTagger
from nermodels.taggers.decoding import FLOOR, likeliest
from nermodels.taggers.neural import NeuralTagger
from nermodels.taggers.storage import read_manifest

#: Each member's weight. They train in this order, so that a failed download wastes no training.
MEMBERS = {"roberta-c": 0.5, "bilstm-att-crf": 0.3, "crf": 0.2}


class EnsembleTagger(Tagger):
    def __init__(self, name: str, labels: Sequence[str], members: Sequence[Tagger]) -> None:
        super().__init__(name, labels)
        self.members = members

    def _predict(self, texts: Sequence[str]) -> list[Prediction]:
        predictions = (member.predict(texts) for member in self.members)
        return [self._combine(each) for each in zip(*predictions, strict=True)]

    def _combine(self, predictions: Sequence[Prediction]) -> Prediction:
        votes: dict[Span, float] = defaultdict(float)
        uncertainty = 0.0
        for member, prediction in zip(self.members, predictions, strict=True):
            uncertainty += MEMBERS[member.name] * prediction.uncertainty
            for each in prediction.candidates:
                votes[each.span] += MEMBERS[member.name] * each.confidence
        candidates = [
            Suggestion(span.start, span.end, span.label, round(vote, 3), self.name)
            for span, vote in sorted(votes.items())
            if vote > FLOOR
        ]
        return Prediction(likeliest(candidates), uncertainty, candidates)

    def _write(self, folder: Path) -> dict[str, Any]:
        for member in self.members:
            member.save(folder / member.name)
        return {}

    @classmethod
    def _read(
        cls, folder: Path, name: str, labels: Sequence[str], settings: dict[str, Any]
    ) -> Self:
        members = []
        for member in MEMBERS:
            kind = CrfTagger if member == "crf" else NeuralTagger
            members.append(kind.from_manifest(folder / member, read_manifest(folder / member)))
        return cls(name, labels, members)
