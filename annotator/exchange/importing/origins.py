"""What the names of files say: whose work they are, and which split."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import count
from pathlib import PurePosixPath
from typing import NamedTuple

from annotator.exchange.importing.choices import NO_SPLIT, Choices
from nermodels.formats.source import Source

#: More files than this are one for each document, not one for each person.
_LARGEST_TEAM = 30
_SPLIT_WORDS = {
    "train": r"train(ing)?|训练",
    "dev": r"dev(el(opment)?)?|val(id(ation)?)?|testa|验证|开发",
    "test": r"testb?|测试",
}


class Origin(NamedTuple):
    #: For records that name no annotator.
    author: str
    #: Whether `author` stands for the file, not for a person.
    is_anonymous: bool
    split: str | None
    source: str


def origins_of(
    sources: Sequence[Source], title: str, choices: Choices, authors: Collection[str]
) -> list[Origin]:
    paths = [PurePosixPath(source.name) for source in sources]
    originals = yedda_originals(sources)
    worked = [path for path, s in zip(paths, sources, strict=True) if s.name not in originals]
    stems = Counter(map(_stem, worked))
    splits = [_split_in(path) for path in paths]
    if len(set(splits) - {None}) < 2:  # a lone "test.txt" is usually someone trying things out
        splits = [None] * len(paths)
    origins = []
    for source, path, guessed in zip(sources, paths, splits, strict=True):
        own = choices.files.get(source.name, {})
        folder = _stem(path.parent) or title
        by_folder = source.companion or stems[_stem(path)] > 1 or len(worked) > _LARGEST_TEAM
        person = own.get("annotator") or choices.annotator
        author = person or (folder if by_folder else _stem(path))
        is_anonymous = not person and choices.mode == "accepted"
        if is_anonymous:  # or it would revise the last file of that name, and not stand beside it
            names = (author[:200] + f" ({number})" * (number > 1) for number in count(1))
            author = next(name for name in names if name not in authors)
        split = own.get("split") or choices.split or guessed
        collection = choices.source or (folder if by_folder or path.parent.name else _stem(path))
        origins.append(Origin(author, is_anonymous, split, collection))
    return origins


def yedda_originals(sources: Sequence[Source]) -> set[str]:
    """The names of the texts that lie beside YEDDA's labelled copies, as a.txt does a.txt.ann."""
    names = {source.name for source in sources}
    return {name for name in names if f"{name}.ann" in names}


def split_for(origin: Origin, named_by_record: object) -> str | None:
    if origin.split:
        return None if origin.split == NO_SPLIT else origin.split
    return str(named_by_record) if named_by_record in ("train", "dev", "test") else None


def _stem(path: PurePosixPath) -> str:
    return path.stem.removesuffix(".txt")  # YEDDA saves notes.txt as notes.txt.ann


def _split_in(path: PurePosixPath) -> str | None:
    for part in (path.name, path.parent.name):
        found = [
            split
            for split, words in _SPLIT_WORDS.items()
            if re.search(rf"(?<![a-z])({words})(?![a-z])", part.lower())
        ]
        if len(found) == 1:
            return found[0]
    return None
