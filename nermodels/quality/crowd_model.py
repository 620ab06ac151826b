"""How likely each person's mark is to be right, learnt from a team's work without any gold.

A mark has a hidden `Verdict`. Its features give the verdict's prior, as in Raykar et al. (2010),
and the verdict decides how each other person responds, as in Dawid and Skene (1979). Both parts
are fitted together, by the likelihood of those responses. Each person's and label's own weights
are shrunk towards the team's, and the team's towards the tables below.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np

from nermodels.quality.logistic import Features, Vector, feature_matrix
from nermodels.quality.responses import Response


class Verdict(IntEnum):
    RIGHT = 0
    MISLABELLED = 1
    TOO_LONG = 2
    TOO_SHORT = 3
    INVENTED = 4


#: What is expected before any learning. It also gives each verdict its meaning.
VERDICTS = np.array([0.72, 0.06, 0.06, 0.06, 0.1])
#: Another person marks something there, is silent, or leaves the text blank. All verdicts but
#: INVENTED share the first row, since how one person drew an entity cannot hide it from another.
NOTICING = np.array([[0.81, 0.15, 0.04], [0.09, 0.72, 0.19]])
#: What they mark, if they do: a row for each verdict, a column for each `Response` before SILENT.
DRAWING = np.array(
    [
        [0.84, 0.05, 0.05, 0.05, 0.01],
        [0.10, 0.79, 0.05, 0.05, 0.01],
        [0.10, 0.01, 0.77, 0.06, 0.06],
        [0.10, 0.01, 0.06, 0.77, 0.06],
        [0.58, 0.12, 0.12, 0.12, 0.06],
    ]
)
#: Agreement cannot tell a hard entity that others missed from an invented one. People overlook
#: more than they invent, so each mark also counts this much as real, and this much as right.
BENEFIT_OF_DOUBT = 0.1
#: How firmly each family of weights is held at zero. A feature's family is its first word.
PENALTIES = {"team": 3.0, "person": 5.0, "label": 20.0, "both": 20.0, "by": 2.0, "is": 15.0}
STEPS = 30

_IS_INVENTED = [int(verdict == Verdict.INVENTED) for verdict in Verdict]
type _Weights = Mapping[str, Vector]


class Mark(NamedTuple):
    """A span that one person marked, and what the others did there."""

    features: Features
    label: str
    responses: Mapping[str, Response]


@dataclass(frozen=True)
class CrowdModel:
    verdicts: _Weights = field(default_factory=dict)
    noticing: _Weights = field(default_factory=dict)
    drawing: _Weights = field(default_factory=dict)
    #: The share of the team's marks that seem right.
    precision: float = float(VERDICTS[Verdict.RIGHT])
    _tables: dict[tuple[str, str], Vector] = field(default_factory=dict)

    def log_chances(self, mark: Mark) -> Vector:
        """Of each verdict, given the mark's features and the responses to it."""
        logits = _base_logits(mark) + _weighted(self.verdicts, mark.features.items())
        for person, response in mark.responses.items():
            logits = logits + self._table(person, mark.label)[:, response]
        return _log_softmax(logits)

    def _table(self, person: str, label: str) -> Vector:
        if (person, label) not in self._tables:
            noticing, drawing = (
                np.array(
                    [
                        row + _weighted(weights, _effects(person, label, number).items())
                        for number, row in enumerate(np.log(base))
                    ]
                )
                for base, weights in ((NOTICING, self.noticing), (DRAWING, self.drawing))
            )
            self._tables[person, label] = _responses(_log_softmax(noticing), _log_softmax(drawing))[
                0
            ]
        return self._tables[person, label]


def fit_crowd_model(marks: Sequence[Mark]) -> CrowdModel:
    from scipy import optimize  # slow to import, and seldom needed

    if not marks:
        return CrowdModel()
    readers, observed = _observations(marks)
    seen = observed.sum(axis=0).reshape(len(readers), -1).sum(axis=1)
    base = np.array([_base_logits(mark) for mark in marks])
    verdicts = _Softmax([mark.features for mark in marks], base, np.ones(len(marks)))
    noticing, drawing = (
        _Softmax(
            [_effects(*reader, row) for reader in readers for row in range(len(table))],
            np.tile(np.log(table), (len(readers), 1)),
            seen.repeat(len(table)) / len(table),
        )
        for table in (NOTICING, DRAWING)
    )
    parts = verdicts, noticing, drawing
    ends = np.cumsum([part.size for part in parts])

    def move_to(values: Vector) -> None:
        for part, own in zip(parts, np.split(values, ends[:-1]), strict=True):
            part.move_to(own)

    def loss_and_gradient(values: Vector) -> tuple[float, Vector]:
        move_to(values)
        tables = _responses(noticing.log_chances, drawing.log_chances).transpose(0, 2, 1)
        joint = verdicts.log_chances + observed @ tables.reshape(-1, len(Verdict))
        likelihood = _log_sum(joint)
        posterior = np.exp(joint - likelihood)  # [mark, verdict]
        counts = (observed.T @ posterior).reshape(tables.shape).transpose(0, 2, 1)
        benefit, granted = _benefit_of_doubt(verdicts.log_chances)
        expected = posterior + granted, *_split_counts(counts)
        slopes = [part.gradient(own) for part, own in zip(parts, expected, strict=True)]
        return sum(p.penalty() for p in parts) - likelihood.sum() - benefit, np.concatenate(slopes)

    start, options = np.zeros(ends[-1]), {"maxiter": STEPS}
    best = optimize.minimize(loss_and_gradient, start, jac=True, method="L-BFGS-B", options=options)
    move_to(best.x)
    precision = float(np.exp(verdicts.log_chances[:, Verdict.RIGHT]).mean())
    return CrowdModel(verdicts.named(), noticing.named(), drawing.named(), precision)


def _observations(marks: Sequence[Mark]) -> tuple[list[tuple[str, str]], Any]:
    """The readers, each a person meeting one label, and a matrix of [mark, reader × response]."""
    readers: dict[tuple[str, str], int] = {}
    cells = [
        {
            readers.setdefault((person, mark.label), len(readers)) * len(Response) + response: 1.0
            for person, response in mark.responses.items()
        }
        for mark in marks
    ]
    return list(readers), feature_matrix(cells, range(len(readers) * len(Response)))


def _benefit_of_doubt(prior: Vector) -> tuple[float, Vector]:
    """Its part of the log likelihood, and the counts of [mark, verdict] that it amounts to."""
    real = _log_sum(prior[:, : Verdict.INVENTED])
    counts = np.exp(prior - real)
    counts[:, Verdict.INVENTED] = 0
    counts[:, Verdict.RIGHT] += 1
    total = real.sum() + prior[:, Verdict.RIGHT].sum()
    return BENEFIT_OF_DOUBT * total, BENEFIT_OF_DOUBT * counts


def _base_logits(mark: Mark) -> Vector:
    """Even with nothing learnt, a mark is likelier right if the term is marked so elsewhere."""
    logits: Vector = np.log(VERDICTS)
    logits[Verdict.RIGHT] += mark.features.get("share alike", 0)
    return logits


def _effects(person: str, label: str, row: int) -> Features:
    """The weights that add up to one row of a person's table: its own, and those of all rows.

    The latter are held less firmly, since someone who overlooks one kind of mark overlooks others.
    """
    names = ("team", f"person {person}", f"label {label}", f"both {(person, label)}")
    return {f"{name} row {row}": 1.0 for name in names} | {f"{name} all": 1.7 for name in names}


def _responses(noticing: Vector, drawing: Vector) -> Vector:
    """Join the two tables' rows into log chances of [reader, verdict, response]."""
    noticing = noticing.reshape(-1, *NOTICING.shape)[:, _IS_INVENTED]
    drawing = drawing.reshape(-1, *DRAWING.shape)
    return np.concatenate([noticing[..., :1] + drawing, noticing[..., 1:]], axis=-1)


def _split_counts(counts: Vector) -> tuple[Vector, Vector]:
    """Share out counts of [reader, verdict, response] among the rows that `_responses` joined."""
    drawn, undrawn = counts[..., : Response.SILENT], counts[..., Response.SILENT :]
    by_verdict = np.concatenate([drawn.sum(axis=-1, keepdims=True), undrawn], axis=-1)
    noticed = np.add.reduceat(by_verdict, [0, Verdict.INVENTED], axis=1)
    return noticed.reshape(-1, NOTICING.shape[1]), drawn.reshape(-1, DRAWING.shape[1])


class _Softmax:
    """A multinomial regression on named features. Its values are its weights, scaled by how much
    data each has, so that the optimiser needs few steps."""

    def __init__(self, rows: Sequence[Features], base: Vector, amounts: Vector) -> None:
        self._names = list(dict.fromkeys(name for row in rows for name in row))
        self._matrix, self._base = feature_matrix(rows, self._names), base
        self._penalty = np.array([[PENALTIES.get(name.split()[0], 1.0)] for name in self._names])
        self._scale = (self._penalty + 0.05 * (amounts @ self._matrix.power(2))[:, None]) ** -0.5
        self.size = len(self._names) * base.shape[1]

    def move_to(self, values: Vector) -> None:
        self._weights = values.reshape(len(self._names), -1) * self._scale
        self.log_chances = _log_softmax(self._base + self._matrix @ self._weights)

    def named(self) -> _Weights:
        return dict(zip(self._names, self._weights, strict=True))

    def penalty(self) -> float:
        return float((self._penalty * self._weights**2).sum() / 2)

    def gradient(self, counts: Vector) -> Vector:
        """Of the loss, given how often each outcome is expected in each row."""
        errors = np.exp(self.log_chances) * counts.sum(axis=1, keepdims=True) - counts
        slopes: Vector = (self._matrix.T @ errors + self._penalty * self._weights) * self._scale
        return slopes.ravel()


def _weighted(weights: _Weights, features: Iterable[tuple[str, float]]) -> Vector | int:
    return sum(weights[name] * value for name, value in features if name in weights)


def _log_sum(logs: Vector) -> Vector:
    top = logs.max(axis=-1, keepdims=True)
    total: Vector = top + np.log(np.exp(logs - top).sum(axis=-1, keepdims=True))
    return total


def _log_softmax(logits: Vector) -> Vector:
    return logits - _log_sum(logits)
