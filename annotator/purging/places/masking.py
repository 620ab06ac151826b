"""Finding a string in text and JSON columns, and masking it there."""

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
from annotator.labelling.pacing import rest_between
from annotator.projects.models import Project
from annotator.purging.matching import Phrase
from annotator.purging.places.base import Hit, Search
from nermodels.messages import Message

#: Keys in JSON columns whose values are the program's own words. Masking those would break it.
_KEYS_OF_PROGRAM_VALUES = {
    "created_at", "encoding", "format", "kind", "layer", "layers", "mode", "split",
    "unknown_layers", "what",
}  # fmt: skip
#: A key of this form is the program's own, except inside a mapping that is keyed by users' words.
_PROGRAM_KEY = re.compile(r"[a-z0-9_]+")
_KEYED_BY_USER_TEXT = re.compile(r"labels|files|span|attribute|relation|category|by_(label|source)")
_MASKING = Message("The string is masked; the rest stays.", "遮盖该字符串，其余内容保留。")


def map_user_text(value: Any, change: Callable[[str], str], key: str) -> Any:
    """Apply `change` to users' words in a value, which stands under the column or JSON `key`."""
    if isinstance(value, list):
        under = "" if _KEYED_BY_USER_TEXT.fullmatch(key) else key
        return [map_user_text(item, change, under) for item in value]
    if isinstance(value, dict):
        if key == "meta":
            return {change(name): map_user_text(item, change, key) for name, item in value.items()}
        has_user_keys = _KEYED_BY_USER_TEXT.fullmatch(key)
        return {
            change(name) if has_user_keys or not _PROGRAM_KEY.fullmatch(name) else name: (
                item if name in _KEYS_OF_PROGRAM_VALUES else map_user_text(item, change, name)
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

    #: The model, as `app.Model`.
    table: str
    #: The columns' names, separated by spaces.
    names: str
    #: The lookups from a row to its project, and to its document if it is deleted with one.
    project: str = "project"
    document: str = ""
    only: Q = field(default_factory=Q)
    #: The column with a unique constraint, if any. Masking can make two of its values equal.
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
                map_user_text(value, collect, name)
            if excerpt := search.phrase.first_in(texts):
                title = Message(f"Document #{owner}", f"文档 #{owner}") if self.document else None
                yield Hit(pk, title, excerpt)

    def remove(self, search: Search, hits: list[Hit]) -> None:
        for batch in rest_between(batched(hit.key for hit in hits)):
            search.report()
            with transaction.atomic():
                rows = self.rows(search.project).filter(pk__in=batch)
                for row in rows.select_for_update(of=["self"], no_key=True):
                    self.mask(row, search.phrase)

    def mask(self, row: Any, phrase: Phrase) -> None:
        same = type(row)._base_manager.filter(pk=row.pk)
        names = self.names.split()
        values = {name: map_user_text(getattr(row, name), phrase.masked, name) for name in names}
        try:
            with transaction.atomic(savepoint=bool(self.unique)):
                same.update(**{k: v for k, v in values.items() if v != getattr(row, k)})
        except IntegrityError:  # an earlier purge left another row with this masked name
            same.update(**values | {self.unique: f"{values[self.unique][:80]}-{row.pk}"})


class DocumentColumns(Columns):
    def remove(self, search: Search, hits: list[Hit]) -> None:
        """Also raise the sentences' revisions, or the search index would keep the old source."""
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


class TermListColumns(Columns):
    def find(self, search: Search) -> Iterator[Hit]:
        for hit in super().find(search):
            lists = self.rows(search.project).filter(pk=hit.key).values_list("terms", flat=True)
            search.is_learnt |= any(search.phrase.find(e[0]) for terms in lists for e in terms)
            yield hit

    def mask(self, row: Any, phrase: Phrase) -> None:
        """Delete the terms that hold the string, since a masked term would be a false one."""
        row.name = phrase.masked(row.name)
        row.terms = [entry for entry in row.terms if not phrase.find(entry[0])]
        row.count, row.labelled = len(row.terms), sum(entry[1] is not None for entry in row.terms)
        row.save()


@dataclass(frozen=True)
class MaskedPlace:
    """Columns of one or more tables, which the findings list as one place."""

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
