"""The codes of spans as a place. A file may bring any text as a code, such as a record's number."""

from collections.abc import Callable, Iterator
from typing import Any

from django.apps import apps
from django.db import transaction
from django.db.models import Q, QuerySet, TextField
from django.db.models.functions import Cast
from msgspec.structs import replace

from annotator.bulk import batched
from annotator.corpus.clock import tick
from annotator.corpus.models import Changeset, Sentence
from annotator.corpus.reading import scan_unindexed
from annotator.labelling.acceptance import SETTLE_BATCH, settle
from annotator.labelling.edits import FactEdit
from annotator.labelling.pacing import rest_between
from annotator.projects.models import Project
from annotator.purging.places.base import Hit, Search
from annotator.review.models import Comparison, InconsistentTerm
from nermodels.layers import LabelKind
from nermodels.markup import Markup
from nermodels.messages import Message

#: The columns that hold codes, by table.
CODE_COLUMNS = {
    "labelling.Annotation": "markup edits",
    "labelling.Decision": "markup edits",
    "corpus.Sentence": "markup",
    "corpus.Entity": "codes",
    "review.Suspect": "markup proposal",
}


class SpanCodes:
    name = "codes"
    title = Message("Sentences whose spans have it in a code", "编码中含有该字符串的句子")
    effect = Message(
        "The code is masked, in everyone's work; the span stays.",
        "在所有人的标注中遮盖该编码，片段保留。",
    )

    def find(self, search: Search) -> Iterator[Hit]:
        if not _may_have_codes(search.project):
            return
        seen, codes = set(search.sentences), list[str]()

        def collect(code: str) -> str:
            codes.append(code)
            return code

        for rows, to_sentence, names in _tables(search.project):
            for _, sentence, *values in scan_unindexed(_layered(rows, names), to_sentence, *names):
                search.report()
                codes.clear()
                _map_codes(values, collect)
                if sentence not in seen and (excerpt := search.phrase.first_in(codes)):
                    seen.add(sentence)
                    yield Hit(
                        sentence, Message(f"Sentence #{sentence}", f"句子 #{sentence}"), excerpt
                    )

    def remove(self, search: Search, hits: list[Hit]) -> None:
        project = search.project
        for batch in rest_between(batched((hit.key for hit in hits), SETTLE_BATCH)):
            search.report()
            with transaction.atomic():
                tick(project)
                for rows, to_sentence, names in _tables(project):
                    chosen = rows.filter(**{f"{to_sentence}__in": batch})
                    for pk, *values in list(chosen.values_list("pk", *names)):
                        if (masked := _map_codes(values, search.phrase.masked)) != values:
                            rows.filter(pk=pk).update(**dict(zip(names, masked, strict=True)))
                # Review works these out again, once the sentences' revisions have risen.
                Comparison.objects.filter(sentence__in=batch).delete()
                InconsistentTerm.objects.filter(project=project).delete()
                # Two codes may have become one, so that answers which differed now agree.
                visible = Sentence.objects.of(project).filter(pk__in=batch)
                settle(project, list(visible.values_list("pk", flat=True)), cause="fix")


def _may_have_codes(project: Project) -> bool:
    """A failed import's labels go before its rows do."""
    return (
        project.all_labels.filter(kind=LabelKind.CODES).exists()
        or project.changeset_set.filter(state=Changeset.State.ABANDONED).exists()
    )


def _tables(project: Project) -> Iterator[tuple[QuerySet[Any], str, list[str]]]:
    """Each table's rows, the field that names their sentence, and the columns with codes."""
    for table, names in CODE_COLUMNS.items():
        model = apps.get_model(table)
        rows = model._base_manager.filter(project=project)
        yield rows, "pk" if model is Sentence else "sentence", names.split()


def _layered(rows: QuerySet[Any], names: list[str]) -> QuerySet[Any]:
    """Leave out the rows of plain spans, whose JSON has numbers and no string."""
    texts = {f"{name}_text": Cast(name, TextField()) for name in names}
    quoting = [(f"{alias}__contains", '"') for alias in texts]
    rows = rows.alias(**texts)
    return rows.filter(Q(*quoting, _connector=Q.OR))


def _map_codes(value: Any, change: Callable[[str], str]) -> Any:
    """Apply `change` to each code in markup, in edits, or in a list of codes."""
    if isinstance(value, list):
        return [_map_codes(item, change) for item in value]
    if isinstance(value, Markup):
        return value.with_spans(
            replace(span, codes=frozenset(map(change, span.codes))) for span in value.spans
        )
    if isinstance(value, FactEdit) and value.fact.code is not None:
        return FactEdit(replace(value.fact, code=change(value.fact.code)), value.adds)
    return change(value) if isinstance(value, str) else value
