"""Character vectors: trained by skip-gram, or read from a word2vec file."""

import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO, NamedTuple

import numpy as np

from nermodels.messages import UserError
from nermodels.taggers.characters import Floats, fold
from nermodels.taggers.windows import cut

WIDTH = 100
#: Characters have few kinds, so more text than this adds time and little else.
MOST_CHARACTERS = 5_000_000


class Vectors(NamedTuple):
    characters: str
    values: Floats  # [character, width]


def train_vectors(texts: Iterable[str], *, width: int = WIDTH, seed: int = 0) -> Vectors:
    """Han et al.'s settings: skip-gram, a window of 5, and characters seen at least 5 times."""
    folded = (fold(text).replace(" ", "") for text in enough_text(texts))
    pieces = [
        list(map(sys.intern, text[start:end])) for text in folded for start, end in cut(text, 1_000)
    ]
    if not pieces:  # spare the import
        return Vectors("", np.zeros((0, width), np.float32))
    from gensim.models import Word2Vec

    # One worker, because several would make the result differ from run to run.
    model = Word2Vec(vector_size=width, sg=1, window=5, min_count=5, seed=seed, workers=1)
    model.build_vocab(pieces)
    if len(model.wv):
        model.train(pieces, total_examples=len(pieces), epochs=3)
    return Vectors("".join(model.wv.index_to_key), model.wv.vectors)


def enough_text(texts: Iterable[str]) -> Iterator[str]:
    room = MOST_CHARACTERS
    for text in texts:
        yield text[:room]
        room -= len(text)
        if room <= 0:
            return


def is_binary(path: Path) -> bool:
    return ".bin" in path.suffixes


def write_vectors(vectors: Vectors, stream: IO[bytes], *, binary: bool = False) -> None:
    """In word2vec's format."""
    stream.write("{} {}\n".format(*vectors.values.shape).encode())
    for character, row in zip(*vectors, strict=True):
        values = row.astype("<f4").tobytes() if binary else b" ".join(b"%.5f" % x for x in row)
        stream.write(b"%s %s\n" % (character.encode(), values))


def read_vectors(path: Path) -> Vectors:
    """Read the single characters of a word2vec file."""
    from gensim.models import KeyedVectors

    binary = is_binary(path)
    try:
        # gensim would fetch a name that looks like an address; a resolved path never does.
        found = KeyedVectors.load_word2vec_format(
            str(path.resolve()), binary=binary, encoding="utf-8" if binary else "utf-8-sig"
        )
    except (ValueError, EOFError) as error:
        raise UserError(
            f"{path.name} is not a word2vec file in UTF-8. Its first line gives the number of "
            "vectors and their width. A binary file's name ends in .bin.",
            f"{path.name} 不是 UTF-8 编码的 word2vec 文件。首行应为向量个数和维数；"
            "二进制文件的名称应以 .bin 结尾。",
        ) from error
    # Of A and a, the commoner comes first in the file and is the one kept.
    rows = {fold(key): row for key, row in reversed(found.key_to_index.items()) if len(key) == 1}
    values = found.vectors[list(rows.values())]
    if not rows or not np.isfinite(values).all():
        raise UserError(
            f"{path.name} has no usable vectors for single characters.",
            f"{path.name} 中没有可用的单字向量。",
        )
    return Vectors("".join(rows), values)
