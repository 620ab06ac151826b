"""The author, split and source of each file's records, from the user's choices or its name."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import count
from pathlib import PurePosixPath
from typing import NamedTuple

from annotator.exchange.importing.choices import NO_SPLIT, Choices
from nermodels.formats.source import Source
from nermodels.records import Record

#: An upload of more files than this has one for each document, not one for each person.
_LARGEST_TEAM = 30
_SPLIT_WORDS = {
    "train": r"train(ing)?|训练",
    "dev": r"dev(el(opment)?)?|val(id(ation)?)?|testa|验证|开发",
    "test": r"testb?|测试",
}


class FileDefaults(NamedTuple):
    #: For records that name no annotator.
    author: str
    #: Whether `author` stands for the file, not for a person.
    is_anonymous: bool
    #: It overrides the records' own, and may be `NO_SPLIT`.
    split: str | None
    #: For records that name no source.
    source: str

    def author_of(self, record: Record) -> str:
        return (record.annotator or self.author)[:255]

    def split_for(self, named_by_record: object) -> str | None:
        if self.split:
            return None if self.split == NO_SPLIT else self.split
        return str(named_by_record) if named_by_record in ("train", "dev", "test") else None


def defaults_of_files(
    sources: Sequence[Source], title: str, choices: Choices, authors: Collection[str]
) -> list[FileDefaults]:
    """`title` is the upload's, and `authors` are the names that the project has already."""
    paths = [PurePosixPath(source.name) for source in sources]
    originals = yedda_originals(sources)
    counted = [path for path, s in zip(paths, sources, strict=True) if s.name not in originals]
    stems = Counter(map(_stem, counted))
    splits = [_split_in(path) for path in paths]
    if len(set(splits) - {None}) < 2:  # a lone "test.txt" is usually someone trying things out
        splits = [None] * len(paths)
    defaults = []
    for source, path, guessed in zip(sources, paths, splits, strict=True):
        own = choices.files.get(source.name, {})
        folder = _stem(path.parent) or title
        by_folder = source.companion or stems[_stem(path)] > 1 or len(counted) > _LARGEST_TEAM
        person = own.get("annotator") or choices.annotator
        author = person or (folder if by_folder else _stem(path))
        is_anonymous = not person and choices.mode == "accepted"
        if is_anonymous:  # under a name in use, it would revise that earlier file's annotations
            names = (author[:200] + f" ({number})" * (number > 1) for number in count(1))
            author = next(name for name in names if name not in authors)
        split = own.get("split") or choices.split or guessed
        collection = choices.source or (folder if by_folder or path.parent.name else _stem(path))
        defaults.append(FileDefaults(author, is_anonymous, split, collection))
    return defaults


def yedda_originals(sources: Sequence[Source]) -> set[str]:
    """The names of the texts that lie beside YEDDA's labelled copies, as a.txt does a.txt.ann."""
    names = {source.name for source in sources}
    return {name for name in names if f"{name}.ann" in names}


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
