"""Making one thread of the rows that repeat a question, as a crawl does for each of its answers."""

import pickle
from collections.abc import Iterable, Iterator
from itertools import chain, groupby
from operator import itemgetter
from tempfile import TemporaryFile
from typing import IO, Any

from nermodels.formats.raw import RawLocated, RawRecord
from nermodels.formats.report import Place
from nermodels.formats.source import Located
from nermodels.formats.threads import ThreadPost

#: The most rows in one thread. A question that recurs more often is a fixed prompt, such as an
#: instruction to a model, and would otherwise make the whole file one document.
MOST_ROWS = 200

#: A row's place, its texts with the question first, and the question's metadata.
_Row = tuple[tuple[Any, ...], list[str], dict[str, Any]]


def join_threads(located: Iterable[RawLocated]) -> Iterator[Located]:
    """Each thread comes where its first row was, and each answer keeps its own row's metadata.

    A thread's rows may be far apart. So from the first row with an answer, the rest of the source
    is held in a temporary file, which keeps memory flat.
    """
    rest = iter(located)
    for place, record in rest:
        if type(record) is ThreadPost:
            with TemporaryFile(buffering=1 << 15) as file:
                for start, joined in _joined(chain([(place, record)], rest), file):
                    yield start, joined.to_record()
        else:
            yield place, record.to_record()


def _joined(located: Iterable[RawLocated], file: IO[bytes]) -> Iterator[RawLocated]:
    ends, firsts = [0], []  # where each row ends in the file; the rows that begin a document
    first_of: dict[int, int] = {}
    later: dict[int, list[int]] = {}
    for number, (place, group) in enumerate(groupby(located, key=itemgetter(0))):
        records = [record for _, record in group]
        head, first = records[0], number
        row: Any = place, records
        if type(head) is ThreadPost and head.meta["role"] == "question":
            row = tuple(place), [record.text for record in records], head.meta
            key = hash(_question(row))
            first = first_of.setdefault(key, number)
            if len(later.get(first, ())) == MOST_ROWS - 1:
                first = first_of[key] = number
        if first == number:
            firsts.append(number)
        else:
            later.setdefault(first, []).append(number)
        ends.append(ends[-1] + file.write(pickle.dumps(row)))

    def load(number: int) -> Any:
        file.seek(ends[number])
        return pickle.loads(file.read(ends[number + 1] - ends[number]))

    for first in firsts:
        row = load(first)
        if type(row[0]) is Place:
            yield from ((row[0], record) for record in row[1])
        elif first in later:
            yield from _thread(row, map(load, later[first]))
        else:
            yield from _records(row)


def _question(row: _Row) -> tuple[str, str]:
    _, texts, meta = row
    return "".join(texts[0].split()), str(meta.get("split"))


def _records(row: _Row) -> list[RawLocated]:
    where, (question, *answers), meta = row
    place = Place(*where)
    located = [(place, RawRecord(question, meta=meta))]
    for answer in answers:
        located.append((place, RawRecord(answer, meta=meta | {"role": "answer"})))
    return located


def _thread(first: _Row, others: Iterable[_Row]) -> list[RawLocated]:
    thread, apart, said = _records(first), [], set(first[1])
    for row in others:
        _, texts, meta = row
        # A row with no new answer stays a document of its own, to be counted as a duplicate.
        # So does one whose question only has the same hash.
        if said.issuperset(texts[1:]) or _question(row) != _question(first):
            apart += _records(row)
        else:
            said.update(texts)
            thread += _records((first[0], texts, meta | {"document": first[2]["document"]}))[1:]
    return thread + apart
