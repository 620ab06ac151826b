"""Seeded splits and folds in which no document crosses a part and no test text is trained on."""

import random
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from nermodels.messages import UserError
from nermodels.records import Record

#: Documents that share a text travel together, up to this share of the corpus. Without a bound,
#: a "谢谢。" in every other thread would tie most of a corpus into one lump.
_LARGEST_GROUP = 0.05


class Split(NamedTuple):
    """Positions in the records, in order."""

    train: list[int]
    dev: list[int]
    test: list[int]
    #: Records whose text another part has.
    left_out: list[int]


def parse_ratio(text: str) -> tuple[float, float, float]:
    """Read `train:test:dev`, the order of the papers' 7:2:1, as shares of train, dev and test."""
    try:
        shares = [float(share) for share in text.replace("：", ":").split(":")]
    except ValueError:
        shares = []
    if len(shares) == 2:
        shares.append(0)
    if len(shares) != 3 or not all(0 <= share < 1e9 for share in shares) or not shares[0]:
        raise UserError(
            "Give the split as train:test:dev, such as 7:2:1.",
            "请按“训练:测试:验证”的比例填写，例如 7:2:1。",
        )
    return shares[0], shares[2], shares[1]


def split(records: Sequence[Record], ratio: tuple[float, float, float], *, seed: int = 0) -> Split:
    """Split into train, dev and test, keeping together the records of each `meta["document"]`.

    The test part takes records whose `meta["split"]` is "test" first.
    """
    texts = _texts(records)
    groups = _shuffled_groups(records, texts, seed)
    groups.sort(key=lambda group: -sum(_held_out(records[i]) for i in group) / len(group))
    train_share, dev_share, test_share = (share / sum(ratio) for share in ratio)
    _check_enough(len(groups), sum(share > 0 for share in ratio))
    test = _take(groups, test_share * len(records), spare=1 + (dev_share > 0))
    rest = len(records) - len(test)
    dev = _take(groups, rest * dev_share / (dev_share + train_share), spare=1)
    return _without_leaks(texts, [index for group in groups for index in group], dev, test)


def folds(records: Sequence[Record], count: int, *, seed: int = 0) -> Iterator[Split]:
    """Each part in turn is the test set, and the others are trained on."""
    if count < 2:
        raise UserError("There must be at least two folds.", "至少需要两折。")
    texts = _texts(records)
    groups = _shuffled_groups(records, texts, seed)
    _check_enough(len(groups), count)
    parts: list[list[int]] = [[] for _ in range(count)]
    for group in sorted(groups, key=len, reverse=True):
        min(parts, key=len).extend(group)
    return (
        _without_leaks(texts, [i for part in parts if part is not test for i in part], [], test)
        for test in parts
    )


def given_split(records: Sequence[Record]) -> Split:
    """The parts that `meta["split"]` names. Test stays whole: the others lose its texts."""
    texts = _texts(records)
    tested = {text for text, record in zip(texts, records, strict=True) if _held_out(record)}
    parts: dict[str, list[int]] = {name: [] for name in Split._fields}
    for index, record in enumerate(records):
        is_leak = texts[index] in tested and not _held_out(record)
        parts["left_out" if is_leak else record.meta["split"]].append(index)
    result = _without_leaks(texts, parts["train"], parts["dev"], parts["test"])
    return result._replace(left_out=sorted(result.left_out + parts["left_out"]))


def _held_out(record: Record) -> bool:
    return record.meta.get("split") == "test"


def _texts(records: Sequence[Record]) -> list[str]:
    return ["".join(record.text.split()) for record in records]


def _check_enough(groups: int, parts: int) -> None:
    if groups < parts:
        raise UserError(
            f"{parts} parts need at least {parts} different documents, and there are {groups}.",
            f"分成 {parts} 份至少需要 {parts} 篇不同的文档，现在只有 {groups} 篇。",
        )


def _shuffled_groups(records: Sequence[Record], texts: list[str], seed: int) -> list[list[int]]:
    """The positions of records that must stay together: a document, or some that share a text."""
    documents: dict[Hashable, list[int]] = defaultdict(list)
    for index, record in enumerate(records):
        name = record.meta.get("document")
        documents[(texts[index],) if name is None else str(name)].append(index)
    group_of = {index: group for group in documents.values() for index in group}
    largest = max(20, _LARGEST_GROUP * len(records))
    first: dict[str, int] = {}
    for index, text in enumerate(texts):
        small, big = sorted((group_of[index], group_of[first.setdefault(text, index)]), key=len)
        if small is not big and len(small) + len(big) <= largest:
            big.extend(small)
            group_of.update(dict.fromkeys(small, big))
            small.clear()
    groups = [group for group in documents.values() if group]
    random.Random(seed).shuffle(groups)
    return groups


def _take(groups: list[list[int]], size: float, *, spare: int) -> list[int]:
    """Remove the first groups that bring a part nearer to its size, and return their members.

    At least `spare` groups are left for the other parts.
    """
    taken: list[int] = []
    left, count = [], len(groups)
    for group in groups:
        if size and count > spare and len(taken) + len(group) / 2 <= size:
            taken += group
            count -= 1
        else:
            left.append(group)
    if size and not taken:
        taken = left.pop(min(range(len(left)), key=lambda index: len(left[index])))
    groups[:] = left
    return taken


def _without_leaks(texts: list[str], train: list[int], dev: list[int], test: list[int]) -> Split:
    """Leave out of dev each text that train has, and out of test each that either has."""
    result = Split(sorted(train), [], [], [])
    seen = {texts[index] for index in train}
    for part, kept in ((dev, result.dev), (test, result.test)):
        for index in sorted(part):
            (result.left_out if texts[index] in seen else kept).append(index)
        seen.update(texts[index] for index in part)
    return result


def named_splits(
    records: Sequence[Record], *, ratio: str | None, fold_count: int | None, seed: int
) -> dict[str, Split]:
    """A split, or each of its folds, by the folder that holds its files."""
    if fold_count is None:
        return {"": split(records, parse_ratio(ratio or ""), seed=seed)}
    width = len(str(fold_count))
    return {
        f"fold-{number:0{width}}/": each
        for number, each in enumerate(folds(records, fold_count, seed=seed), 1)
    }
