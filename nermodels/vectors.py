"""Character vectors: trained by skip-gram, or read from a word2vec file."""

import fileinput
import re
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from gzip import BadGzipFile
from pathlib import Path
from typing import IO, NamedTuple

import numpy as np

from nermodels.formats.source import Source
from nermodels.messages import UserError
from nermodels.taggers.arrays import Floats
from nermodels.taggers.text_batch import fold_case_and_width

WIDTH = 100
FEWEST_OCCURRENCES = 5
#: There are few distinct characters, so more text than this adds time and little else.
MOST_CHARACTERS = 5_000_000


class Vectors(NamedTuple):
    characters: str
    values: Floats  # [character, width]


def train_vectors(texts: Iterable[str], *, width: int = WIDTH, seed: int = 0) -> Vectors:
    """Han et al.'s settings: skip-gram, a window of 5, and characters seen at least 5 times."""
    folded = [fold_case_and_width(text).replace(" ", "") for text in text_for_vectors(texts)]
    text = "".join(folded)
    counts = Counter(text).most_common()
    characters = "".join(character for character, count in counts if count >= FEWEST_OCCURRENCES)
    if not characters:
        return Vectors("", np.zeros((0, width), np.float32))
    from nermodels.skip_gram import train_skip_gram  # SciPy is slow to import

    ids = {character: number for number, character in enumerate(characters)}
    tokens = np.fromiter((ids.get(character, -1) for character in text), np.int64)
    numbers = np.repeat(np.arange(len(folded)), [len(each) for each in folded])
    known = tokens >= 0
    values = train_skip_gram(tokens[known], numbers[known], width=width, seed=seed)
    return Vectors(characters, values)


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
    except (ValueError, EOFError, BadGzipFile, zlib.error) as error:
        raise UserError(
            f"{path.name} is not a whole word2vec file with vectors for single characters. Each "
            "line holds a character and as many numbers as the others. A binary file's name ends "
            "in .bin.",
            f"{path.name} 不是完整的、含单字向量的 word2vec 文件。每行应为一个字和个数相同的数值；"
            "二进制文件的名称应以 .bin 结尾。",
        ) from error
    return Vectors("".join(rows), values)


def _binary_rows(path: Path) -> Iterator[tuple[str, Floats]]:
    """After a line of sizes, each row is a word, a space and little-endian float32 values."""
    with fileinput.hook_compressed(path, "rb") as stream:
        count, width = map(int, stream.readline(100).split())
        if not 0 < width <= 10_000:
            raise ValueError
        for _ in range(count):
            word = b""
            while (byte := stream.read(1)) != b" ":
                if not byte or len(word) > 1000:
                    raise EOFError
                word += byte
            if len(values := stream.read(4 * width)) != 4 * width:
                raise EOFError
            # Long words are not decoded, since word2vec may cut one within a character.
            if len(word := word.lstrip(b"\n")) <= 4 and len(key := word.decode()) == 1:
                yield key, np.frombuffer(values, "<f4")


def _text_rows(path: Path) -> Iterator[tuple[str, Floats]]:
    """Published files are mostly words, in gigabytes. So only the characters' lines are parsed."""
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
