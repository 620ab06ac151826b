"""Character vectors: trained by skip-gram, or read from a word2vec file."""

import re
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO, NamedTuple

import numpy as np

from nermodels.formats.source import Source
from nermodels.messages import UserError
from nermodels.taggers.arrays import Floats
from nermodels.taggers.text_batch import fold_case_and_width
from nermodels.taggers.windows import split_at_breaks

WIDTH = 100
#: There are few distinct characters, so more text than this adds time and little else.
MOST_CHARACTERS = 5_000_000


class Vectors(NamedTuple):
    characters: str
    values: Floats  # [character, width]


def train_vectors(texts: Iterable[str], *, width: int = WIDTH, seed: int = 0) -> Vectors:
    """Han et al.'s settings: skip-gram, a window of 5, and characters seen at least 5 times."""
    folded = (fold_case_and_width(text).replace(" ", "") for text in text_for_vectors(texts))
    chunks = [
        list(map(sys.intern, text[start:end]))
        for text in folded
        for start, end in split_at_breaks(text, 1_000)
    ]
    if not chunks:  # gensim is slow to import
        return Vectors("", np.zeros((0, width), np.float32))
    from gensim.models import Word2Vec

    # One worker, because several would make the result differ from run to run.
    model = Word2Vec(vector_size=width, sg=1, window=5, min_count=5, seed=seed, workers=1)
    model.build_vocab(chunks)
    if len(model.wv):
        model.train(chunks, total_examples=len(chunks), epochs=3)
    return Vectors("".join(model.wv.index_to_key), model.wv.vectors)


def text_for_vectors(texts: Iterable[str]) -> Iterator[str]:
    """The first MOST_CHARACTERS of the texts."""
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
    """Read the single characters of a word2vec file, which is binary if its name has `.bin`."""
    rows: dict[str, Floats] = {}
    try:
        for key, row in _binary_rows(path) if is_binary(path) else _text_rows(path):
            rows.setdefault(fold_case_and_width(key), row)  # of A and a, the commoner comes first
        values = np.stack(list(rows.values()))
        if not values.size or not np.isfinite(values).all():
            raise ValueError
    except (ValueError, EOFError) as error:
        raise UserError(
            f"{path.name} is not a whole word2vec file with vectors for single characters. Each "
            "line holds a character and as many numbers as the others. A binary file's name ends "
            "in .bin.",
            f"{path.name} 不是完整的、含单字向量的 word2vec 文件。每行应为一个字和个数相同的数值；"
            "二进制文件的名称应以 .bin 结尾。",
        ) from error
    return Vectors("".join(rows), values)


def _binary_rows(path: Path) -> Iterator[tuple[str, Floats]]:
    from gensim.models import KeyedVectors

    # gensim would fetch a name that looks like an address; a resolved path never does.
    found = KeyedVectors.load_word2vec_format(str(path.resolve()), binary=True)
    return ((key, found[key]) for key in found.index_to_key if len(key) == 1)


def _text_rows(path: Path) -> Iterator[tuple[str, Floats]]:
    """Published files are mostly words, in gigabytes. gensim would parse and hold them all."""
    source, missing = Source(str(path), lambda: path.open("rb"), path.stat().st_size), 0
    with source.text() as stream:
        for number, line in enumerate(filter(str.strip, stream)):
            if number == 0 and (header := re.fullmatch(r"\s*(\d+)\s+\d+\s*", line)):
                missing = int(header[1])
                continue
            missing -= 1
            if line[1:2] in (" ", "\t") and line[0] not in " \t":
                yield line[0], np.array(line[1:].split(), np.float32)
    if missing > 0:
        raise EOFError
