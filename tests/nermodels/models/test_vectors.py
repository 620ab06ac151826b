import gzip
import random
import struct

import numpy as np
import pytest

from nermodels.messages import UserError
from nermodels.vectors import read_vectors, train_vectors

ORGANS, HERBS = "肝胃肾肺", "芪芩芍苓"
ROWS = [("咳".encode(), 1, 2), ("咳嗽不止".encode()[:-1], 3, 4), ("嗽".encode(), 5, 6)]


def binary(ending=b"\n"):
    return b"3 2\n" + b"".join(
        word + b" " + struct.pack("<2f", *row) + ending for word, *row in ROWS
    )


def test_characters_with_the_same_neighbours_get_the_nearest_vectors():
    pick = random.Random(0).choice
    texts = [f"我的{pick(ORGANS)}很痛" for _ in range(5000)]
    texts += [f"加入{pick(HERBS)}十克" for _ in range(5000)]
    characters, values = train_vectors([*texts, "罕"], width=16)
    assert "罕" not in characters
    unit = dict(
        zip(characters, values / np.linalg.norm(values, axis=1, keepdims=True), strict=True)
    )
    for kind, other in ((ORGANS, HERBS), (HERBS, ORGANS)):
        first = unit[kind[0]]
        assert min(first @ unit[c] for c in kind) > max(first @ unit[c] for c in other) + 0.3
    assert np.array_equal(values, train_vectors([*texts, "罕"], width=16).values)


@pytest.mark.parametrize("texts", [[], [""], ["头痛"], ["头"] * 5, ["头" * 5]])
def test_very_little_text_gives_finite_vectors(texts):
    characters, values = train_vectors(texts, width=4)
    assert characters == "头" * ("".join(texts).count("头") == 5)
    assert values.shape == (len(characters), 4)
    assert np.isfinite(values).all()


@pytest.mark.parametrize(
    ("name", "content"),
    [("v.bin", binary()), ("v.bin", binary(b"")), ("v.bin.gz", gzip.compress(binary()))],
    ids=["word2vec", "no line ends", "gzip"],
)
def test_binary_files(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    characters, values = read_vectors(tmp_path / name)
    assert dict(zip(characters, values.tolist(), strict=True)) == {"咳": [1, 2], "嗽": [5, 6]}


@pytest.mark.parametrize("name", ["v.bin", "v.bin.gz"])
@pytest.mark.parametrize(
    "content", [b"", binary()[:-3], binary()[:16], b"1 -1\na ", b"1 99999999999\na ", b"\xff" * 200]
)
def test_faulty_binary_files_are_refused(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(UserError, match=r"v\.bin"):
        read_vectors(tmp_path / name)
