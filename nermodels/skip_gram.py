"""Skip-gram with negative sampling (Mikolov et al., 2013), for a vocabulary as small as characters.

The loss depends on the text only through how often each pair of tokens occurs together (Levy and
Goldberg, 2014). So the pairs are counted once, and each step uses the exact expectation over the
negative samples, as a few matrix products.
"""

import numpy as np
from scipy import sparse
from scipy.special import expit

from nermodels.taggers.arrays import Floats, Ints

WINDOW = 5
#: These three are word2vec's defaults.
NEGATIVES, NOISE_POWER, SUBSAMPLING = 5, 0.75, 1e-3
#: The text is subsampled afresh this many times.
PASSES = 3
#: Tokens in each step, which bounds the memory.
BLOCK = 256
EPOCHS, LEARNING_RATE = 60, 0.1
#: An L2 penalty, which keeps the vectors of rare tokens short.
PENALTY = 20.0


def train_skip_gram(tokens: Ints, text_numbers: Ints, *, width: int, seed: int) -> Floats:
    """A vector for each token id. No window reaches from one numbered text into another."""
    rng, frequencies = np.random.default_rng(seed), np.bincount(tokens)
    pairs = _count_pairs(tokens, text_numbers, frequencies, rng)
    noise = frequencies**NOISE_POWER
    noise = (NEGATIVES * noise / noise.sum()).astype(np.float32)
    size = len(frequencies)
    vectors, contexts = rng.normal(0, 0.01, (2, size, width)).astype(np.float32)
    vector_squares, context_squares = np.full((2, size, width), 1e-8, np.float32)  # for AdaGrad
    for _ in range(EPOCHS):
        for rows in np.array_split(rng.permutation(size), -(-size // BLOCK)):
            seen, own = pairs[rows].toarray(), vectors[rows]
            sampled = np.outer(seen.sum(1), noise)
            errors = (seen + sampled) * expit(own @ contexts.T) - seen  # [row, context]
            own_gradient = errors @ contexts + PENALTY * own
            context_gradient = errors.T @ own + PENALTY * len(rows) / size * contexts
            vector_squares[rows] += own_gradient**2
            context_squares += context_gradient**2
            vectors[rows] -= LEARNING_RATE * own_gradient / np.sqrt(vector_squares[rows])
            contexts -= LEARNING_RATE * context_gradient / np.sqrt(context_squares)
    trained: Floats = vectors
    return trained


def _count_pairs(
    tokens: Ints, text_numbers: Ints, frequencies: Ints, rng: np.random.Generator
) -> sparse.csr_array:
    """As in word2vec, frequent tokens are often skipped, and nearer pairs count for more."""
    rarity = SUBSAMPLING * len(tokens) / frequencies
    chance_to_stay = (np.sqrt(rarity) + rarity)[tokens]
    shape = len(frequencies), len(frequencies)
    counts = sparse.csr_array(shape, dtype=np.float32)
    for _ in range(PASSES):
        stays = rng.random(len(tokens)) < chance_to_stay
        kept, texts = tokens[stays], text_numbers[stays]
        for distance in range(1, WINDOW + 1):
            together = texts[:-distance] == texts[distance:]
            left, right = kept[:-distance][together], kept[distance:][together]
            weights = np.full(len(left), (WINDOW + 1 - distance) / WINDOW / PASSES, np.float32)
            counts += sparse.csr_array((weights, (left, right)), shape)
    return sparse.csr_array(counts + counts.T)
