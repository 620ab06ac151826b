"""The three families together: a span's confidence is the weighted mean of theirs."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

from nermodels.spans import Span, Suggestion
from nermodels.taggers.base import Lesson, Prediction, Tagger, part_of
from nermodels.taggers.decoding import FLOOR, likeliest
from nermodels.taggers.registry import load, tagger_class
from nermodels.vectors import enough_text

#: The encoder comes first, so that a failed download wastes no training.
MEMBERS = {"roberta-c": 0.5, "bilstm-att-crf": 0.3, "crf": 0.2}


class EnsembleTagger(Tagger):
    def __init__(self, name: str, labels: Sequence[str], members: Sequence[Tagger]) -> None:
        super().__init__(name, labels)
        self.members = members

    @classmethod
    def learn(cls, lesson: Lesson) -> Self:
        previous = lesson.warm_start.members if isinstance(lesson.warm_start, cls) else ()
        unlabelled, members, done = list(enough_text(lesson.unlabelled)), [], 0.0
        for name, share in MEMBERS.items():
            part = replace(
                lesson,
                name=name,
                unlabelled=unlabelled,
                warm_start=next((each for each in previous if each.name == name), None),
                report=part_of(lesson.report, done, done + share),
            )
            members.append(tagger_class(name).learn(part))
            done += share
        return cls(lesson.name, lesson.labels, members)

    def _predict(self, texts: Sequence[str]) -> list[Prediction]:
        opinions = (member.predict(texts) for member in self.members)
        return [self._combine(each) for each in zip(*opinions, strict=True)]

    def _combine(self, opinions: Sequence[Prediction]) -> Prediction:
        votes: dict[Span, float] = defaultdict(float)
        uncertainty = 0.0
        for member, opinion in zip(self.members, opinions, strict=True):
            uncertainty += MEMBERS[member.name] * opinion.uncertainty
            for each in opinion.candidates:
                votes[each.span] += MEMBERS[member.name] * each.confidence
        candidates = [
            Suggestion(*span, round(vote, 3), self.name)
            for span, vote in sorted(votes.items())
            if vote > FLOOR
        ]
        return Prediction(likeliest(candidates), uncertainty, candidates)

    def _write(self, folder: Path) -> dict[str, Any]:
        for member in self.members:
            member.save(folder / member.name)
        return {}

    @classmethod
    def read(cls, folder: Path, name: str, labels: Sequence[str], settings: dict[str, Any]) -> Self:
        return cls(name, labels, [load(folder / member) for member in MEMBERS])
