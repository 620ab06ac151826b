"""Every column that can hold users' words. A test fails if a text column is missing from here."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

from django.apps import apps
from django.db import IntegrityError, transaction
from django.db.models import Q, QuerySet

from annotator.bulk import batched
from annotator.corpus.clock import tick
from annotator.corpus.models import Sentence
from annotator.corpus.reading import scan_unindexed
from annotator.curation.pacing import giving_way
from annotator.curation.purging.matching import Phrase
from annotator.curation.purging.search import PURGE, SEARCH, Hit, Search
from annotator.projects.models import Project
from nermodels.messages import Message

#: Under these keys of a JSON column stand only the program's own words, which it must find again.
_OUR_VALUES = {"created_at", "encoding", "format", "kind", "mode", "split", "what"}
#: The program's keys look like this, except in the mappings that `_USERS_KEYS` names.
_OUR_KEY = re.compile(r"[a-z0-9_]+")
_USERS_KEYS = re.compile(r"labels|files|by_(label|source)")
_MASKING = Message("The string is masked; the rest stays.", "遮盖该字符串，其余内容保留。")


def rewritten(value: Any, change: Callable[[str], str], key: str) -> Any:
    """Put users' words in a column's value through `change`. `key` names what holds the value."""
    if isinstance(value, list):
        under = "" if _USERS_KEYS.fullmatch(key) else key
        return [rewritten(item, change, under) for item in value]
    if isinstance(value, dict):
        if key == "meta":
            return {change(name): rewritten(item, change, key) for name, item in value.items()}
        return {
            name if _OUR_KEY.fullmatch(name) and not _USERS_KEYS.fullmatch(key) else change(name): (
                item if name in _OUR_VALUES else rewritten(item, change, name)
            )
            for name, item in value.items()
        }
    if isinstance(value, str) or (key == "meta" and type(value) in (int, float)):
        changed = change(str(value))
        return value if changed == str(value) else changed
    return value


@dataclass(frozen=True)
class Columns:
    """Columns of one table. A purge masks the string in them, and keeps the rest of the row."""

    table: str
    names: str
    #: The lookups from a row to its project, and to its document if it goes with one.
    project: str = "project"
    document: str = ""
    only: Q = field(default_factory=Q)
    #: Which of them no two rows may share.
    unique: str = ""

    def rows(self, project: Project) -> QuerySet[Any]:
        rows: QuerySet[Any] = apps.get_model(self.table)._base_manager.all()
        return rows.filter(self.only, **{self.project: project.pk})

    def find(self, search: Search) -> Iterator[Hit]:
        names, texts = self.names.split(), list[str]()

        def collect(text: str) -> str:
            texts.append(text)
            return text

        for pk, owner, *values in scan_unindexed(
            self.rows(search.project), self.document or "pk", *names
        ):
            search.report()
            if self.document and owner in search.documents:
                continue
            texts.clear()
            for name, value in zip(names, values, strict=True):
                rewritten(value, collect, name)
            if excerpt := search.phrase.first_in(texts):
                title = Message(f"Document #{owner}", f"文档 #{owner}") if self.document else None
                yield Hit(pk, title, excerpt)

    def remove(self, search: Search, hits: list[Hit]) -> None:
        for batch in giving_way(batched(hit.key for hit in hits)):
            search.report()
            with transaction.atomic():
                rows = self.rows(search.project).filter(pk__in=batch)
                for row in rows.select_for_update(of=["self"], no_key=True):
                    self.erase(row, search.phrase)

    def erase(self, row: Any, phrase: Phrase) -> None:
        same = type(row)._base_manager.filter(pk=row.pk)
        names = self.names.split()
        values = {name: rewritten(getattr(row, name), phrase.masked, name) for name in names}
        try:
            with transaction.atomic(savepoint=bool(self.unique)):
                same.update(**{k: v for k, v in values.items() if v != getattr(row, k)})
        except IntegrityError:  # an earlier purge left another row with this masked name
            same.update(**values | {self.unique: f"{values[self.unique][:80]}-{row.pk}"})


class _DocumentColumns(Columns):
    def remove(self, search: Search, hits: list[Hit]) -> None:
        """The catalogue holds each sentence's source until the sentence is stamped."""
        sources = {
            pk: source
            for batch in batched(hit.key for hit in hits)
            for pk, source in self.rows(search.project)
            .filter(pk__in=batch)
            .values_list("pk", "source")
        }
        super().remove(search, hits)
        for batch in batched(pk for pk, source in sources.items() if search.phrase.find(source)):
            with transaction.atomic():
                Sentence.objects.filter(document__in=batch).update(revision=tick(search.project))


class _TermLists(Columns):
    def find(self, search: Search) -> Iterator[Hit]:
        for hit in super().find(search):
            lists = self.rows(search.project).filter(pk=hit.key).values_list("terms", flat=True)
            search.is_learnt |= any(search.phrase.find(e[0]) for terms in lists for e in terms)
            yield hit

    def erase(self, row: Any, phrase: Phrase) -> None:
        """A masked term would be a term that nobody listed, so it goes."""
        row.name = phrase.masked(row.name)
        row.terms = [entry for entry in row.terms if not phrase.find(entry[0])]
        row.count, row.labelled = len(row.terms), sum(entry[1] is not None for entry in row.terms)
        row.save()


@dataclass(frozen=True)
class Masked:
    """A place, as a manager knows it, that is made of columns."""

    name: str
    title: Message
    tables: list[Columns]
    effect: Message = _MASKING

    def find(self, search: Search) -> Iterator[Hit]:
        for number, table in enumerate(self.tables):
            yield from (hit._replace(key=(number, hit.key)) for hit in table.find(search))

    def remove(self, search: Search, hits: list[Hit]) -> None:
        for number, table in enumerate(self.tables):
            table.remove(search, [Hit(hit.key[1]) for hit in hits if hit.key[0] == number])


_OF_SENTENCE = "sentence__document"

MASKED = [
    Masked(
        "metadata",
        Message("Documents' names, sources and metadata", "文档的名称、来源和元数据"),
        [
            _DocumentColumns("corpus.Document", "name source meta", document="pk"),
            Columns(
                "corpus.RepeatedDocument",
                "name source meta lines",
                "changeset__project",
                "document",
            ),
            Columns("corpus.Sentence", "role meta", document="document"),
        ],
    ),
    Masked(
        "comments",
        Message("Comments, flags and reviewers' notes", "评论、疑问和审核意见"),
        [
            Columns("labelling.Comment", "text reply", document=_OF_SENTENCE),
            Columns("labelling.Decision", "comment example", document=_OF_SENTENCE),
            Columns("labelling.Claim", "note", "author__project", _OF_SENTENCE),
        ],
    ),
    Masked(
        "guidelines",
        Message("The guidelines and their past versions", "标注规范及其历史版本"),
        [Columns("projects.Project", "guidelines", "pk"), Columns("projects.Guidelines", "text")],
    ),
    Masked(
        "labels",
        Message("Labels, their examples and their changes", "标签及其示例和更改记录"),
        [
            Columns("projects.Label", "name name_en name_zh definition examples", unique="name"),
            Columns("curation.LabelChange", "summary before after"),
        ],
    ),
    Masked(
        "term_lists",
        Message("Term lists", "术语表"),
        [_TermLists("learning.TermList", "name terms")],
        Message(
            "The terms that hold it go; the others stay.", "删除含有该字符串的术语，其余保留。"
        ),
    ),
    Masked(
        "names",
        Message("Names of the project, rounds and imported authors", "项目、轮次和导入作者的名称"),
        [
            Columns("projects.Project", "name", "pk", unique="name"),
            Columns("labelling.Round", "name"),
            Columns("labelling.Author", "name", only=Q(user=None), unique="name"),
        ],
    ),
    Masked(
        "import_records",
        Message(
            "Titles, previews and reports of imports and fixes", "导入和批量修改的标题、预览和报告"
        ),
        [
            Columns("exchange.Upload", "title choices summary report"),
            Columns("corpus.Changeset", "title details", only=~Q(kind=PURGE)),
        ],
    ),
    Masked(
        "release_cards",
        Message("Releases' names and data cards", "发布版本的名称和数据卡"),
        [Columns("exchange.Release", "name card", unique="name")],
    ),
    Masked(
        "training_records",
        Message("Training settings, logs and scores", "训练设置、日志和评分"),
        [
            Columns("learning.Plan", "encoder"),
            Columns("learning.Run", "log"),
            Columns("learning.Version", "encoder labels evaluation"),
        ],
    ),
    Masked(
        "jobs",
        Message("Background jobs", "后台任务"),
        [
            Columns(
                "jobs.Job",
                "params note error result",
                "project_id",
                only=~Q(kind__in=[PURGE, SEARCH]),
            )
        ],
    ),
    Masked(
        "audit",
        Message("The audit log", "审计日志"),
        # These entries name only accounts, and a manager must not be able to hide who had access.
        [
            Columns(
                "accounts.AuditEntry", "summary", "project_id", only=~Q(action__in=["role", PURGE])
            )
        ],
    ),
]

#: The other text and JSON columns, and why they need no masking. "*" is all of a table's.
NOT_MASKED = {
    "Its document is deleted, or its stored files are, if they hold the string": {
        "corpus.Sentence": "text",
        "corpus.Entity": "text",
        "exchange.Upload": "files",
    },
    "It belongs to an account or to the installation, and to no project": {
        "accounts.User": "*",
        "accounts.Link": "*",
        "accounts.Token": "*",
        "accounts.AuditEntry": "actor",
        "jobs.Worker": "*",
    },
    "It holds offsets, ids, figures or the program's own words": {
        "accounts.AuditEntry": "action",
        "corpus.Changeset": "kind",
        "corpus.RepeatedDocument": "sentence_ids split",
        "corpus.Sentence": "suggestions spans",
        "exchange.Release": "path sha256 sentence_ids",
        "exchange.ReplacedSuggestions": "before after",
        "jobs.Job": "kind key",
        "labelling.Annotation": "spans edits suggested",
        "labelling.Decision": "spans edits",
        "learning.Forecast": "candidates",
        "learning.Plan": "model",
        "learning.Run": "model curve",
        "learning.Upkeep": "pool_pass",
        "learning.Version": "model weights merged_labels imports score verdict",
        "projects.Label": "key colour absences",
        "review.Comparison": "pairs spans characters",
        "review.Standing": "compared_labels",
        "review.Suspect": "spans proposal",
        "review.VariedTerm": "uses",
        "trash.PendingDeletion": "path",
    },
}
