"""Uploaded term lists."""

from collections.abc import Iterator
from io import BytesIO
from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.db import transaction

from annotator.accounts.audit import audit
from annotator.accounts.models import User
from annotator.corpus.clock import tick
from annotator.learning.models import TermList
from annotator.projects.label_set import LabelSet
from annotator.projects.models import Project
from nermodels.messages import UserError

MAX_BYTES = 20 * 2**20
MAX_LISTS = 20


def add_term_list(
    project: Project, file: UploadedFile[bytes], label: int | None = None
) -> TermList:
    """`label` is for the terms that have none of their own."""
    from nermodels.formats.limits import check_size
    from nermodels.formats.source import Source
    from nermodels.suggestions.term_lists import read_term_list

    name, labels = (file.name or "terms")[-255:], LabelSet(project)
    check_size(name, file.size or 0, MAX_BYTES)
    if label is not None and label not in labels.successors:
        raise UserError("That label is not this project's.", "该标签不属于本项目。")
    if TermList.objects.filter(project=project).count() >= MAX_LISTS:
        raise UserError(
            f"A project has at most {MAX_LISTS} term lists. Remove one, or join them.",
            f"每个项目最多 {MAX_LISTS} 个术语表。请删除或合并后再上传。",
        )
    known = {
        getattr(each, field).casefold(): each.pk
        for field in ("name_en", "name_zh", "name")
        for each in labels.active
    }
    content = file.read()
    found = read_term_list(Source(name, lambda: BytesIO(content), len(content)), known)
    terms = [[term, own or label] for term, own in found.items()]
    labelled = sum(pk is not None for _, pk in terms)
    with transaction.atomic():
        tick(project, bulk=True)  # so that live lexicons start afresh
        return TermList.objects.create(
            project=project, name=name, terms=terms, count=len(terms), labelled=labelled
        )


@transaction.atomic
def remove_term_list(terms: TermList, *, by: User) -> None:
    tick(terms.project, bulk=True)
    words = f"Removed the term list {terms.name}", f"删除了术语表 {terms.name}"
    audit(by, terms.project_id, "delete", *words)
    terms.delete()


def listed_terms(terms: TermList, containing: str = "") -> list[dict[str, Any]]:
    """A list's terms in the file's order, each with the label that it has now."""
    labels, wanted = LabelSet(terms.project), containing.casefold()
    return [
        {"term": term, "label": labels.successors.get(pk)}
        for term, pk in terms.terms
        if wanted in term.casefold()
    ]


def all_terms(project: Project) -> list[str]:
    return [term for term, _ in _entries(project)]


def labelled_terms(project: Project, labels: LabelSet) -> dict[str, str]:
    entries = _entries(project, labelled__gt=0)
    return {term: labels.names[pk] for term, pk in entries if pk in labels.names}


def _entries(project: Project, **only: Any) -> Iterator[list[Any]]:
    lists = TermList.objects.filter(project=project, **only).order_by("pk")
    return (entry for terms in lists.values_list("terms", flat=True) for entry in terms)
