"""The terminology as a place. Its search index holds its names, so both are written anew."""

from collections.abc import Iterable, Iterator

from django.db import transaction

from annotator.bulk import batched
from annotator.coding.storing import activate, delete_discarded, pending_terminology
from annotator.purging.matching import Phrase
from annotator.purging.places.base import Hit, Search
from annotator.terminology.codes import concepts_of, terminology_of
from annotator.terminology.models import Terminology
from nermodels.messages import Message
from nermodels.terminology.concepts import Concept


class Terminologies:
    name = "terminology"
    title = Message("The terminology", "术语集")
    effect = Message(
        "The string is masked in codes and names, and the synonyms that hold it go.",
        "遮盖编码和名称中的该字符串，删除含有它的同义词。",
    )

    def find(self, search: Search) -> Iterator[Hit]:
        for terminology in Terminology.objects.filter(project=search.project):
            if excerpt := search.phrase.find(terminology.name):
                yield Hit(terminology.pk, excerpt=excerpt)
            for batch in batched(concepts_of(terminology)):
                search.report()
                for code, name, synonyms in batch:
                    if excerpt := search.phrase.first_in((code, name, *synonyms)):
                        yield Hit(terminology.pk, Message(code, code), excerpt)

    def remove(self, search: Search, hits: list[Hit]) -> None:
        holding = Terminology.objects.filter(pk__in={hit.key for hit in hits})
        for terminology in holding.filter(state=Terminology.State.ACTIVE):
            _rewrite(terminology, search)
        holding.update(state=Terminology.State.DISCARDED)
        delete_discarded(holding)


def _rewrite(old: Terminology, search: Search) -> None:
    project, phrase = search.project, search.phrase
    concepts = _masked(concepts_of(old), phrase)
    pending = pending_terminology(
        project, phrase.masked(old.name), concepts, lambda _: search.report()
    )
    with pending as new, transaction.atomic():
        project.lock_and_refresh()
        if terminology_of(project) == old:  # a manager may have replaced it
            activate(new)
            Terminology.objects.filter(pk=new.pk).update(created_at=old.created_at)


def _masked(concepts: Iterable[Concept], phrase: Phrase) -> list[Concept]:
    """Codes are masked as those of spans are. Of two that become the same, the first stays."""
    kept: dict[str, Concept] = {}
    for code, name, synonyms in concepts:
        others = tuple(each for each in synonyms if not phrase.find(each))
        concept = Concept(phrase.masked(code), phrase.masked(name), others)
        kept.setdefault(concept.code, concept)
    return list(kept.values())
