"""The linear-chain CRF (Lafferty et al., 2001) that every trained model shares.

Sequences lie end to end without padding: `scores` is [character, tag], and `lengths` divides it.
Forward-backward runs on rescaled probabilities (Rabiner, 1989), so a step is one matrix product
for the whole batch.
"""

from itertools import pairwise

import numpy as np

from nermodels.taggers.arrays import Floats, Ints, Mask
from nermodels.taggers.tagset import TagSet

#: How far a tag's score may lie below the best, so that no valid tag's weight underflows to zero.
LOWEST_SCORE = -80.0


class LinearChain:
    """The distribution over valid tag sequences, or over those within `allowed`."""

    def __init__(
        self,
        tags: TagSet,
        scores: Floats,
        transitions: Floats,
        lengths: Ints,
        allowed: Mask | None = None,
    ) -> None:
        self.tags = tags
        self.last = np.cumsum(lengths) - 1
        first = self.last - lengths + 1
        self.transition_weights = np.exp(transitions, dtype=np.float64) * tags.may_follow

        # Lay characters out by step, longest sequence first: a step's rows are then contiguous,
        # and continue the leading rows of the step before.
        active = len(lengths) - np.cumsum(np.bincount(lengths))[:-1]
        bounds = np.concatenate([[0], np.cumsum(active)])
        rank = np.argsort(np.argsort(-lengths, kind="stable"))
        step = np.arange(len(scores)) - np.repeat(first, lengths)
        self._row = bounds[step] + np.repeat(rank, lengths)
        self._steps = [
            (slice(before, before + end - start), slice(start, end))
            for (before, start), (_, end) in pairwise(pairwise(bounds.tolist()))
        ]
        top = scores.max(1, keepdims=True)
        weights = np.exp(np.maximum(scores - top, LOWEST_SCORE))
        weights[first] *= tags.may_start
        weights[self.last] *= tags.may_end
        if allowed is not None:
            weights *= allowed
        self._weights = np.empty(scores.shape)  # 64 bits from here, as products get very small
        self._weights[self._row] = weights
        self._forward_backward(len(lengths))
        self.log_partition = float(np.log(self._scale).sum() + top.sum(dtype=np.float64))

    def _forward_backward(self, sequences: int) -> None:
        alpha, ones = self._weights.copy(), np.ones((len(self.transition_weights), 1))
        scale = np.empty((len(alpha), 1))
        scale[:sequences] = alpha[:sequences] @ ones
        alpha[:sequences] /= scale[:sequences]
        for before, now in self._steps:
            rows = alpha[now]
            rows *= alpha[before] @ self.transition_weights
            rows /= np.matmul(rows, ones, out=scale[now])
        beta, ahead, back = (
            np.ones_like(alpha),
            self._weights * (1 / scale),
            self.transition_weights.T.copy(),
        )
        ahead[:sequences] = 0  # nothing leads into a first character
        for before, now in reversed(self._steps):
            rows = ahead[now]
            rows *= beta[now]
            np.matmul(rows, back, out=beta[before])
        self._alpha, self._beta, self._ahead, self._scale = alpha, beta, ahead, scale
        #: [character, tag]
        self.marginals: Floats = (alpha * beta)[self._row]

    def expected_transitions(self) -> Floats:
        """[tag, next tag]: how often each transition is expected in the whole batch."""
        counts: Floats = (
            self._alpha[self._row[:-1]].T @ self._ahead[self._row[1:]] * self.transition_weights
        )
        return counts

    def likely_spans(self, floor: float) -> tuple[Ints, Ints, Ints, Floats]:
        """The start, end, label and exact probability of every span likelier than `floor`."""
        tags, onward = self.tags, self.transition_weights * self.tags.continues
        following = np.append(self._row[1:], 0)
        start, tag = np.nonzero((self.marginals > floor) & tags.may_start & (tags.label >= 0))
        at, mass = start, self.marginals[start, tag]
        found = []
        while True:
            share = mass / self._beta[self._row[at], tag]
            longer = onward[tag] * self._ahead[following[at]] * share[:, None]  # [span, next tag]
            ending = mass - longer.sum(1)
            done = ending > floor
            found.append((start[done], at[done] + 1, tags.label[tag[done]], ending[done]))
            kept, tag = np.nonzero(longer > floor)
            if not len(kept):
                starts, ends, labels, chances = map(np.concatenate, zip(*found, strict=True))
                return starts, ends, labels, chances
            start, at, mass = start[kept], at[kept] + 1, longer[kept, tag]

    def viterbi(self) -> Ints:
        """The tags of the likeliest valid sequences."""
        with np.errstate(divide="ignore"):
            best, moves = np.log(self._weights), np.log(self.transition_weights)
        for before, now in self._steps:
            best[now] += (best[before, :, None] + moves).max(1)
        # Right at each sequence's end, and traced back from there.
        path: Ints = np.argmax(best, axis=1)
        for before, now in reversed(self._steps):
            path[before] = (best[before] + moves.T[path[now]]).argmax(1)
        tags: Ints = path[self._row]
        return tags
