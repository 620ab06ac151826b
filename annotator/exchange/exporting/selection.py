"""Which sentences an export holds, as records."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from itertools import starmap
from typing import Any

from django.db.models import Count, QuerySet, TextField
from django.db.models.functions import Cast

from annotator.bulk import batched
from annotator.corpus.codec import json_to_markup
from annotator.corpus.models import Sentence, hidden_changesets
from annotator.corpus.reading import scan
from annotator.curation.relabelling import refuse_while_unsettled
from annotator.exchange.exporting.schema import schema_label
from annotator.exchange.wording import LAYER_NAMES
from annotator.labelling.models import Annotation
from annotator.projects.label_set import LabelSet
from annotator.projects.models import Project
from nermodels.formats import WRITERS
from nermodels.formats.schema import SchemaLabel
from nermodels.layers import LAYER_OF_KIND, Layer
from nermodels.messages import UserError
from nermodels.records import Record

#: As `Selection.split`: the train, dev and test that the project itself uses.
OWN_SPLIT = "project"


@dataclass(frozen=True, kw_only=True)
class Selection:
    """What the user chose to export, and in which format. Jobs and data cards store its fields."""

    format: str = "jsonl"
    #: Each person's own markup in place of the accepted; `annotators` narrows it by name.
    per_annotator: bool = False
    annotators: Sequence[str] = ()
    #: Only spans of these labels, by name, with their attributes, codes and relations. Their
    #: sentences all stay, as examples without them, and keep their categories.
    labels: Sequence[str] = ()
    sources: Sequence[str] = ()
    #: When it was accepted or saved, as ISO times. `until` is excluded.
    since: str = ""
    until: str = ""
    #: The metadata to carry. There is none by default, since it may identify patients.
    meta: Sequence[str] = ()
    #: A ratio of train:test:dev, or `OWN_SPLIT`.
    split: str = ""
    folds: int | None = None
    seed: int = 0

    @property
    def is_per_annotator(self) -> bool:
        return self.per_annotator or bool(self.annotators)

    @property
    def is_split(self) -> bool:
        return bool(self.split or self.folds)

    @property
    def has_a_file_for_each_person(self) -> bool:
        """JSONL alone can name each record's annotator."""
        return self.is_per_annotator and self.format != "jsonl" and len(self.annotators) != 1


def author_names(project: Project) -> dict[int, str]:
    """A distinct name for each author, since an imported one may share a name with an account."""
    names = dict(project.author_set.order_by("pk").values_list("pk", "name"))
    uses = Counter(names.values())
    return {pk: name if uses[name] == 1 else f"{name} #{pk}" for pk, name in names.items()}


class SelectedCorpus:
    """The sentences and annotations of a project that a `Selection` picks.

    Create and use it within one `snapshot`, or its labels, counts and records may disagree.
    """

    def __init__(self, project: Project, selection: Selection) -> None:
        project = _reloaded(project)
        refuse_while_unsettled(project)
        self.project, self.selection, self.labels = project, selection, LabelSet(project)
        self._author_names = author_names(project) if selection.is_per_annotator else {}
        _check_names(selection.labels, list(self.labels.ids), "label", "标签")
        _check_names(selection.annotators, list(self._author_names.values()), "annotator", "标注者")
        self.writer = WRITERS[selection.format]
        if self.writer.needs and self.writer.needs not in self.labels.layers:
            en, zh = LAYER_NAMES[self.writer.needs]
            raise UserError(
                f"This format lists {en}, and the project does not use them.",
                f"此格式用于列出{zh}，而本项目未启用该标注层。",
            )
        chosen = set(selection.labels or self.labels.ids)
        self._span_ids = {pk for name, pk in self.labels.ids.items() if name in chosen}
        #: The labels that the file speaks of, by id: those chosen, and its format's layers'.
        self.written = {
            label.pk: label
            for kind, labels in self.labels.of_kind.items()
            for label in labels
            if label.pk in self._span_ids or LAYER_OF_KIND.get(kind) in self.writer.holds
        }
        self._spanless_versions = self._versions_without_spans()

    def _versions_without_spans(self) -> list[int]:
        """Work on categories alone stays out of a format that would show it as no entity."""
        labels, span_ids = self.labels, set(self.labels.ids.values())
        if Layer.CATEGORIES not in labels.layers - self.writer.holds or not span_ids:
            return []
        versions = range(1, self.project.labels_version)
        return [version for version in versions if span_ids <= labels.unknown_ids(version)]

    def schema(self) -> list[SchemaLabel]:
        """One entry for each of the `written` labels, in their order."""
        return [schema_label(each, self.labels, self._span_ids) for each in self.written.values()]

    def sentences(self) -> QuerySet[Sentence]:
        """Those of the chosen sources, whatever their state."""
        rows, sources = Sentence.objects.of(self.project), self.selection.sources
        return rows.filter(document__source__in=sources) if sources else rows

    def accepted(self) -> QuerySet[Sentence]:
        rows = self.sentences().filter(state=Sentence.State.ACCEPTED)
        rows = rows.exclude(labels_version__in=self._spanless_versions)
        return rows.filter(**self._dates("accepted_at"))

    def annotations(self) -> QuerySet[Annotation]:
        """Answers to known-answer checks measure a person, and are no part of the corpus."""
        rows = Annotation.objects.current(self.project).filter(is_check=False)
        rows = rows.exclude(labels_version__in=self._spanless_versions)
        rows = rows.filter(**self._dates("created_at"))
        if hidden := list(hidden_changesets(self.project).values_list("pk", flat=True)):
            rows = rows.exclude(sentence__changeset__in=hidden)  # as while a purge is under way
        if names := self.selection.annotators:
            rows = rows.filter(
                author__in=[pk for pk, n in self._author_names.items() if n in names]
            )
        sources = self.selection.sources
        return rows.filter(sentence__document__source__in=sources) if sources else rows

    def _dates(self, field: str) -> dict[str, datetime]:
        bounds = {"gte": self.selection.since, "lt": self.selection.until}
        return {f"{field}__{k}": datetime.fromisoformat(at) for k, at in bounds.items() if at}

    def counts(self) -> dict[str, int]:
        """What is in the export, and what is not because nobody has settled it."""
        states = Counter(
            dict(self.sentences().values_list("state").annotate(Count("id")).order_by())
        )
        rows = self.annotations() if self.selection.is_per_annotator else self.accepted()
        lacking = self.labels.lacking(self.written)
        spanless = self.sentences().filter(labels_version__in=self._spanless_versions)
        unlabelled = states.pop(Sentence.State.OPEN, 0) + spanless.count()
        return {
            "records": rows.count(),
            "unresolved": states.total() - states[Sentence.State.ACCEPTED],
            "unlabelled": unlabelled,
            "before_a_label": rows.filter(lacking).count(),
        }

    def authors(self) -> dict[int, str]:
        present = set(self.annotations().values_list("author", flat=True).distinct())
        return {pk: name for pk, name in self._author_names.items() if pk in present}

    def records(self, author: int | None = None) -> Iterator[Record]:
        """In import order. Each `id` is the sentence's."""
        record = self._record_maker()
        fields = ["text", "document", "role", "split"]
        if self.selection.meta:
            fields += ["document__source", "document__name", "document__meta", "meta"]
        # As text: a row with no column to convert leaves the ORM much sooner.
        stored = Cast("markup", TextField())
        if not self.selection.is_per_annotator:
            sentences = self.accepted().annotate(stored=stored)
            yield from starmap(record, scan(sentences, "stored", "labels_version", *fields))
            return
        rows = self.annotations() if author is None else self.annotations().filter(author=author)
        order = "sentence_id", "author_id"
        through = [f"sentence__{field}" for field in fields]
        for ids in batched(list(rows.order_by(*order).values_list("pk", flat=True))):
            batch = Annotation.objects.filter(pk__in=ids).order_by(*order)
            for by, *row in batch.values_list(
                "author", "sentence", stored, "labels_version", *through
            ):
                made = record(*row)
                made.annotator = self._author_names.get(by)
                yield made

    def _record_maker(self) -> Callable[..., Record]:
        labels, columns = self.labels, self.selection.meta
        unchosen = set(labels.ids.values()) - self._span_ids
        left_out = {pk for pk, now in labels.successors.items() if now in unchosen}

        @cache
        def unknown_at(version: int) -> frozenset[str]:
            ids = labels.unknown_ids(version).intersection(self.written)
            return frozenset(map(labels.distinct_name, ids))

        def record(
            pk: int,
            markup_json: str,
            version: int,
            text: str,
            document: int,
            role: str,
            split: str,
            *meta_fields: Any,
        ) -> Record:
            meta = {"document": document, "role": role, "split": split}
            if meta_fields:
                source, name, document_meta, sentence_meta = meta_fields
                own = (document_meta or {}) if sentence_meta is None else sentence_meta
                known = {"source": source, "id": name} | own
                meta = {column: known.get(column, "") for column in columns} | meta
            stored = json_to_markup(markup_json)
            markup = labels.named(stored.without(left_out) if left_out else stored)
            return Record(text, markup, pk, None, meta, (), unknown_at(version))

        return record


def _reloaded(project: Project) -> Project:
    if found := Project.objects.filter(pk=project.pk, state=Project.State.ACTIVE).first():
        return found
    raise UserError("The project has been deleted.", "项目已被删除。")


def _check_names(wanted: Sequence[str], present: list[str], en: str, zh: str) -> None:
    if missing := next((name for name in wanted if name not in present), None):
        listed = ", ".join(present[:50]) or "-"
        raise UserError(
            f"There is no {en} named “{missing}”. The project has: {listed}.",
            f"没有名为“{missing}”的{zh}。项目中有：{listed}。",
        )
