"""The labels of which a file's records say nothing, so that their absence there means nothing.

A record may list some as its `unknown_labels`. The rest are those of each layer, or attribute, that
the upload's files of one format neither use nor declare.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from annotator.exchange.importing.file_schema import FileSchema
from annotator.exchange.importing.label_mapping import LabelMapping, LabelName
from annotator.projects.label_set import LabelSet
from annotator.projects.labels import MAX_LABELS
from nermodels.formats.report import Place
from nermodels.layers import LabelKind, attribute_of
from nermodels.markup import Markup

#: An author, and the `unknown_labels` of some of their records, by the files' names.
type Knowledge = tuple[str, frozenset[str]]
#: What a file speaks of as a whole or not at all: a kind of label, or one attribute.
type Topic = tuple[str, str]

_SPANS, _CATEGORIES = (LabelKind.SPAN, ""), (LabelKind.CATEGORY, "")
_ON_SPANS = {LabelKind.ATTRIBUTE, LabelKind.CODES, LabelKind.RELATION}


def _topic(kind: str, name: str) -> Topic:
    return kind, attribute_of(name) if kind == LabelKind.ATTRIBUTE else ""


class UnknownLabels:
    def __init__(self, mapping: LabelMapping, schema: FileSchema, *, reads_nesting: bool) -> None:
        self._mapping, self._schema, self._reads_nesting = mapping, schema, reads_nesting
        self._knowledge: set[Knowledge] = set()
        #: For each distinct `unknown_labels`, the labels that its records use.
        self._used_with: dict[frozenset[str], set[tuple[LabelKind, str]]] = {}
        self._formats_by_author: defaultdict[str, set[str]] = defaultdict(set)
        self._topics_by_format: defaultdict[str, set[Topic]] = defaultdict(set)
        # These are of the file that is being read.
        self._file_knowledge: set[Knowledge] = set()
        self._file_labels: set[tuple[LabelKind, str]] = set()
        self._file_has_spans = False

    def add(self, author: str, markup: Markup, listed: frozenset[str], place: Place) -> None:
        """Take in a labelled record, whose markup has been mapped."""
        self._file_knowledge.add((author, listed))
        if not (listed or self._mapping.has_layers):
            self._file_has_spans = self._file_has_spans or bool(markup.spans)
            return
        used = markup.labels_by_kind()
        self._file_labels |= used
        if listed:
            self._used_with.setdefault(listed, set()).update(used)
            if len(self._used_with) > MAX_LABELS:
                raise place.error(
                    f"The records have more than {MAX_LABELS} different lists of unknown labels.",
                    f"各条记录的 unknown_labels 超过了 {MAX_LABELS} 种。",
                )

    def end_file(self, format_name: str) -> None:
        topics = self._topics_by_format[format_name]
        topics.update(self._topics(self._file_labels), [_SPANS] * self._file_has_spans)
        for author, _ in self._file_knowledge:
            self._formats_by_author[author].add(format_name)
        self._knowledge |= self._file_knowledge
        self._file_knowledge, self._file_labels, self._file_has_spans = set(), set(), False

    def listed(self, labels: LabelSet) -> dict[Knowledge, frozenset[int]]:
        """The ids of the labels that records list. `labels` include the import's new ones."""
        ids = {names: self._listed(names, labels) for names in {*self._used_with, frozenset()}}
        return {(author, names): ids[names] for author, names in self._knowledge}

    def unspoken(self, labels: LabelSet) -> dict[str, frozenset[int]]:
        """For each author, the ids of the labels of which their files say nothing."""
        formats = {author: frozenset(each) for author, each in self._formats_by_author.items()}
        ids = {each: frozenset(self._unspoken(each, labels)) for each in set(formats.values())}
        return {author: ids[each] for author, each in formats.items()}

    def _listed(self, names: frozenset[str], labels: LabelSet) -> frozenset[int]:
        """A name that two kinds share means both labels, but for one that the records use.

        One with its kind before it, as `qualified_name` writes it, means just that label.
        """
        unknown: set[int] = set()
        for name in names:
            kinds = self._mapping.of_kind
            prefix, colon, bare = name.partition(":")
            if colon and prefix in kinds:
                kind = LabelKind(prefix)
                if pk := labels.ids_by_kind[kind].get(kinds[kind].target_of(bare)):
                    unknown.add(pk)
            meant = {
                LabelName(kind, target): pk
                for kind, mapping in kinds.items()
                if (pk := labels.ids_by_kind[kind].get(target := mapping.target_of(name)))
            }
            unused = [pk for label, pk in meant.items() if label not in self._used_with[names]]
            unknown.update(unused or meant.values())
        return frozenset(unknown)

    def _unspoken(self, formats: Iterable[str], labels: LabelSet) -> Iterator[int]:
        topics = set(self._topics(self._schema.declared))
        topics.update(*(self._topics_by_format[name] for name in formats))
        if _CATEGORIES not in topics:  # files with no marks at all say that there are no spans
            topics.add(_SPANS)
        # Nesting is rare, so files that are not flat in other ways may well have none.
        if self._reads_nesting and any(kind in _ON_SPANS for kind, _ in topics):
            topics.add((LabelKind.NESTING, ""))
        active = (label for each in labels.of_kind.values() for label in each)
        return (label.pk for label in active if _topic(label.kind, label.name) not in topics)

    def _topics(self, stored: Iterable[tuple[LabelKind, str]]) -> Iterator[Topic]:
        of_kind = self._mapping.of_kind
        return (_topic(kind, of_kind[kind].counts_as[name]) for kind, name in stored)
