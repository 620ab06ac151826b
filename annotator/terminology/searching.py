"""Searching a project's codes, by an index that the web process keeps while it is in use."""

import threading
from collections import Counter, OrderedDict, defaultdict
from collections.abc import Callable, Hashable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from django.db.models import Count

from annotator.corpus.clock import read_clock
from annotator.projects.models import Project
from annotator.terminology.codes import (
    MAY_TEACH,
    coded_entities,
    codes_in_use,
    look_up,
    terminology_of,
)
from annotator.terminology.models import IndexPart, Terminology
from nermodels.terminology.concepts import Concept

if TYPE_CHECKING:  # it loads numpy, which an idle site does without
    from nermodels.terminology.index import Match, TerminologyIndex

#: The indexes that are kept, of all projects together. The last one used is kept at any size.
CACHE_BYTES = 64 << 20
#: Searching a larger index takes tens of megabytes, and the allocator keeps them for each thread
#: that has done so. One thread therefore does all such searches.
_LARGE_INDEX_BYTES = 16 << 20


class FoundCode(NamedTuple):
    code: str
    name: str
    #: The other name by which it was found, if any.
    synonym: str
    is_near: bool


@dataclass(frozen=True)
class _Loaded:
    version: Hashable
    index: TerminologyIndex
    size: int
    #: By code, unless the database has them.
    concepts: dict[str, Concept]

    def search(self, query: str, limit: int) -> list[Match]:
        if self.size > _LARGE_INDEX_BYTES:
            return _large_searches.submit(self.index.search, query, limit).result()
        return self.index.search(query, limit)


class _Replaced(Exception):
    """The terminology was replaced or removed while its index was being read."""


_cache: OrderedDict[Hashable, _Loaded] = OrderedDict()
_lock = threading.Lock()
_large_searches = ThreadPoolExecutor(1)


def search_codes(project: Project, query: str, limit: int, *, assisted: bool) -> list[FoundCode]:
    """Search the terminology or, if there is none, the codes that accepted spans have.

    The terms that were given those codes serve as their names, but only if `assisted`.
    """
    if terminology := terminology_of(project):
        try:
            loaded = _index_of(terminology)
        except _Replaced:
            return search_codes(project, query, limit, assisted=assisted)
        matches = loaded.search(query, limit)
        concepts = look_up(project, (match.code for match in matches))
    else:
        now = project.created_at, read_clock(project).revision
        loaded = _cached((project.pk, assisted), now, lambda: _from_spans(project, assisted, now))
        matches, concepts = loaded.search(query, limit), loaded.concepts
    return [_found(match, concepts[match.code]) for match in matches if match.code in concepts]


def prepare_search(project: Project) -> None:
    """Load the terminology's index, so that a search which is likely to follow need not."""
    if terminology := terminology_of(project):
        with suppress(_Replaced):
            _index_of(terminology)


def _index_of(terminology: Terminology) -> _Loaded:
    version = terminology.pk, terminology.created_at
    return _cached(terminology.project_id, version, lambda: _load(terminology, version))


def _found(match: Match, concept: Concept) -> FoundCode:
    synonym = ("", *concept.synonyms)[match.name_number : match.name_number + 1]
    return FoundCode(concept.code, concept.name, "".join(synonym), match.is_near)


def _cached(key: Hashable, version: Hashable, load: Callable[[], _Loaded]) -> _Loaded:
    with _lock:  # held while loading, so that many first searches make one copy
        loaded = _cache.pop(key, None)
        if loaded is None or loaded.version != version:
            loaded = load()
        while _cache and loaded.size + sum(each.size for each in _cache.values()) > CACHE_BYTES:
            _cache.popitem(last=False)
        _cache[key] = loaded
        return loaded


def _load(terminology: Terminology, version: Hashable) -> _Loaded:
    from nermodels.terminology.index import TerminologyIndex

    parts = IndexPart.objects.filter(terminology=terminology).order_by("number")
    content = b"".join(parts.values_list("content", flat=True))
    is_short = len(content) < terminology.index_bytes
    if is_short and terminology != terminology_of(terminology.project):
        raise _Replaced
    return _Loaded(version, TerminologyIndex.from_bytes(content), len(content), {})


def _from_spans(project: Project, assisted: bool, version: Hashable) -> _Loaded:
    from nermodels.terminology.index import TerminologyIndex

    terms: defaultdict[str, Counter[str]] = defaultdict(Counter)
    if assisted:
        uses = coded_entities(project).filter(MAY_TEACH).values_list("text", "codes")
        for term, codes, count in uses.annotate(count=Count("*")):
            for code in codes:
                terms[code][term] += count
    concepts = {}
    for code in sorted(codes_in_use(project)):
        name, *others = [term for term, _ in terms[code].most_common()] or [""]
        concepts[code] = Concept(code, name, tuple(others))
    # Pinyin's dictionaries would stay in the web process for good.
    index = TerminologyIndex.build(list(concepts.values()), pinyin=False)
    return _Loaded(version, index, 4 * len(index.to_bytes()), concepts)
