"""From tag scores to spans with calibrated confidences."""

from abc import abstractmethod
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from nermodels.records import Record
from nermodels.spans import Suggestion, keep_disjoint
from nermodels.taggers.arrays import Floats, Ints
from nermodels.taggers.base import Prediction, Tagger
from nermodels.taggers.linear_chain import LinearChain
from nermodels.taggers.text_batch import TextBatch
from nermodels.tags import tags_to_spans

#: Keeping spans above half the attainable F1 maximises expected F1 (Lipton et al., 2014).
THRESHOLD = 0.35
#: Spans less likely than this are not candidates.
FLOOR = 0.02


class Calibration(NamedTuple):
    """Platt scaling: a straight line through the log-odds of a span's probability."""

    slope: float = 1.0
    intercept: float = 0.0

    def __call__(self, probability: Floats) -> Floats:
        scaled: Floats = 1 / (1 + np.exp(-self.slope * _log_odds(probability) - self.intercept))
        return scaled

    def fitted(self, probability: Floats, correct: Floats) -> Calibration:
        """Newton's method, drawn towards this line so that a small dev set moves it little."""
        inputs = np.stack([_log_odds(probability), np.ones_like(probability)], 1)
        pull, line = np.diag([30.0, 10.0]), np.array(self)
        for _ in range(50):
            fit = Calibration(*line)(probability)
            gradient = inputs.T @ (fit - correct) + pull @ (line - self)
            curvature = (inputs.T * fit * (1 - fit)) @ inputs + pull
            line -= np.linalg.solve(curvature, gradient).clip(-0.1, 0.1)
        return Calibration(max(float(line[0]), 0.1), float(line[1]))


def _log_odds(probability: Floats) -> Floats:
    bounded = probability.clip(1e-4, 1 - 1e-4)
    odds: Floats = np.log(bounded / (1 - bounded))
    return odds


class LinearChainTagger(Tagger):
    """A model that scores each tag at each character."""

    calibration = Calibration()
    #: Take the likeliest tag sequence, as the papers do, rather than the likeliest spans.
    viterbi = False

    @abstractmethod
    def _chain(self, batch: TextBatch) -> LinearChain: ...

    def _predict(self, texts: Sequence[str]) -> list[Prediction]:
        batch = TextBatch(texts)
        chain = self._chain(batch)
        start, end, label, probability = chain.likely_spans(FLOOR)
        candidates = group_by_text(self, batch, start, end, label, self.calibration(probability))
        uncertainty = np.add.reduceat(1 - chain.marginals.max(1), batch.starts).clip(0).round(3)
        if self.viterbi:
            paths = np.split(np.array(chain.tags.names)[chain.viterbi()], batch.starts[1:])
            spans = list(map(self._path_to_spans, paths, candidates, strict=True))
        else:
            spans = list(map(likeliest, candidates))
        return list(map(Prediction, spans, uncertainty.tolist(), candidates, strict=True))

    def _path_to_spans(self, path: Ints, candidates: list[Suggestion]) -> list[Suggestion]:
        known = {each.span: each for each in candidates}
        return [
            known.get(span) or Suggestion(span.start, span.end, span.label, FLOOR, self.name)
            for span in tags_to_spans(path.tolist())
        ]

    def calibrate(self, dev: Sequence[Record]) -> None:
        """Fit the confidences to how often the candidates in `dev` are right."""
        prior, self.calibration = self.calibration, Calibration()
        outcomes: list[tuple[float, bool]] = []
        for record, found in zip(dev, self.predict(r.text for r in dev), strict=True):
            gold = {span.bare() for span in record.spans or ()}
            known = (each for each in found.candidates if each.label not in record.unknown_labels)
            outcomes += ((each.confidence, each.span in gold) for each in known)
        self.calibration = prior.fitted(*np.array(outcomes).T) if outcomes else prior


def likeliest(candidates: list[Suggestion]) -> list[Suggestion]:
    """Of candidates in text order, keep those above the threshold that overlap no likelier one."""
    likely = [each for each in candidates if each.confidence >= THRESHOLD]
    if all(a.end <= b.start for a, b in pairwise(likely)):
        return likely
    return keep_disjoint(sorted(likely, key=lambda each: -each.confidence))


def group_by_text(
    tagger: Tagger, batch: TextBatch, start: Ints, end: Ints, label: Ints, confidence: Floats
) -> list[list[Suggestion]]:
    """Turn spans over the whole batch into each text's suggestions, in text order."""
    order = np.lexsort((label, end, start))
    offset = batch.starts[batch.text_index[start]]
    columns = start - offset, end - offset, label, confidence.round(3)
    suggestions = [
        Suggestion(a, b, tagger.trained_labels[index], chance, tagger.name)
        for a, b, index, chance in zip(*(each[order].tolist() for each in columns), strict=True)
    ]
    bounds = np.searchsorted(start[order], [*batch.starts, len(batch)]).tolist()
    return [suggestions[a:b] for a, b in pairwise(bounds)]
