"""Which codes a project knows, and what they are called."""

from collections.abc import Iterable, Iterator

from django.db.models import Q, QuerySet

from annotator.bulk import BATCH, as_json, batched
from annotator.corpus.models import Entity, Split
from annotator.projects.models import Project
from annotator.terminology.models import StoredConcept, Terminology
from nermodels.messages import UserError
from nermodels.terminology.concepts import Concept

#: For more codes than this, one pass over all coded spans is quicker than a query for each.
_FEW_CODES = 5
_SHOWN_CODES = 5
#: Selects rows by their `sentence`. Held-out sentences and checks must give no answer away.
MAY_TEACH = Q(sentence__is_check=False) & ~Q(sentence__split=Split.TEST)


def terminology_of(project: Project) -> Terminology | None:
    return Terminology.objects.filter(project=project, state=Terminology.State.ACTIVE).first()


def concepts_of(terminology: Terminology) -> Iterator[Concept]:
    """In the order of the file. Read them in a snapshot, since it may be replaced meanwhile."""
    rows, after = StoredConcept.objects.filter(terminology=terminology).order_by("pk"), 0
    # An open cursor would keep the caller from writing on SQLite, so each batch is a query.
    while batch := list(rows.filter(pk__gt=after).values_list("pk", *Concept._fields)[:BATCH]):
        yield from (_concept(*fields) for _, *fields in batch)
        after = batch[-1][0]


def look_up(project: Project, codes: Iterable[str]) -> dict[str, Concept]:
    """Those of the codes that the project's terminology has."""
    active = StoredConcept.objects.filter(
        terminology__project=project, terminology__state=Terminology.State.ACTIVE
    )
    return {
        code: _concept(code, name, synonyms)
        for batch in batched(codes)
        for code, name, synonyms in active.filter(code__in=batch).values_list(*Concept._fields)
    }


def _concept(code: str, name: str, synonyms: list[str] | None) -> Concept:
    return Concept(code, name, tuple(synonyms or ()))


def coded_entities(project: Project) -> QuerySet[Entity]:
    return Entity.objects.of(project).filter(codes__isnull=False)


def codes_in_use(project: Project) -> set[str]:
    """The codes of the accepted spans."""
    lists = coded_entities(project).values_list("codes", flat=True).distinct()
    return {code for codes in lists for code in codes or ()}


def codes_outside(project: Project) -> list[str]:
    """The codes of accepted spans that the project's terminology lacks, in order."""
    return sorted(unknown_codes(project, codes_in_use(project)))


def unknown_codes(project: Project, codes: Iterable[str]) -> set[str]:
    """The codes that the terminology lacks or, if there is none, that no accepted span has."""
    unknown = set(codes)
    unknown -= look_up(project, unknown).keys()
    if not unknown or terminology_of(project):
        return unknown
    if len(unknown) > _FEW_CODES:
        return unknown - codes_in_use(project)
    return {code for code in unknown if not _is_in_use(project, code)}


def _is_in_use(project: Project, code: str) -> bool:
    likely = coded_entities(project).filter(codes__icontains=as_json(code) or "")
    lists = likely.values_list("codes", flat=True).iterator(20)
    return any(code in (codes or ()) for codes in lists)


def check_codes(project: Project, codes: Iterable[str]) -> None:
    """Refuse unknown codes. Without codes, it makes no query."""
    if not (unknown := sorted(unknown_codes(project, codes))):
        return
    shown = unknown[:_SHOWN_CODES] + ["…"] * (len(unknown) > _SHOWN_CODES)
    en, zh = ", ".join(shown), "、".join(shown)
    if terminology_of(project):
        raise UserError(
            f"The project's terminology has no code {en}. Choose one that it has.",
            f"项目的术语集中没有编码 {zh}，请选择其中已有的编码。",
        )
    raise UserError(
        f"No accepted span has the code {en}, and the project has no terminology. A manager can "
        "upload one in the settings, under Layers.",
        f"已采纳的标注中没有编码 {zh}，项目也没有术语集。负责人可在设置的“标注层”中上传。",
    )
