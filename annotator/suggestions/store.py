"""Writing and reading stored proposals."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

import msgspec
from django.db.models import F, Q, QuerySet

from annotator.bulk import insert_rows
from annotator.corpus.models import Changeset
from annotator.prepared import prepared
from annotator.projects.models import Project
from annotator.suggestions.models import StoredProposal, StoredSuggester
from nermodels.suggestions.proposals import Candidate, Proposal, SuggesterId, SuggesterKind

#: Pairs of a sentence's id and its candidates.
BySentence = Iterable[tuple[int, Sequence[Candidate[int]]]]


def store_proposals(
    project: Project,
    suggester: SuggesterId,
    candidates: BySentence,
    *,
    changeset: Changeset | None = None,
) -> None:
    """Add a suggester's proposals for sentences that have none from it."""
    rows = [(pk, msgspec.json.encode(each).decode()) for pk, each in candidates]
    if not rows:
        return
    stored, _ = StoredSuggester.objects.get_or_create(
        project=project, changeset=changeset, **msgspec.structs.asdict(suggester)
    )
    columns = "suggester_id sentence_id candidates"
    insert_rows(StoredProposal, columns, ((stored.pk, *row) for row in rows))


def store_imported(changeset: Changeset, candidates: BySentence) -> None:
    """Add an import's predictions. A sentence with none keeps those of an earlier import."""
    suggester = SuggesterId(SuggesterKind.IMPORT, "import", changeset.pk)
    given = ((pk, each) for pk, each in candidates if each)
    store_proposals(changeset.project, suggester, given, changeset=changeset)


def stored_proposals(sentence_ids: list[int]) -> defaultdict[int, list[Proposal[int]]]:
    """The proposals for the few sentences that are being shown, highest version first."""
    return _by_sentence(_prepared_visible(sentence_ids))


def imported_candidates(sentence_ids: Sequence[int]) -> dict[int, Sequence[Candidate[int]]]:
    """The imported predictions of those of a batch of sentences that have any."""
    rows = _visible(sentence_ids).filter(suggester__kind=SuggesterKind.IMPORT)
    return {pk: latest.candidates for pk, (latest,) in _by_sentence(rows).items()}


def _visible(sentence_ids: Sequence[int]) -> QuerySet[StoredProposal]:
    is_live = Q(suggester__changeset=None) | Q(suggester__changeset__state=Changeset.State.APPLIED)
    rows = StoredProposal.objects.filter(is_live, sentence__in=sentence_ids)
    identity = {name: F(f"suggester__{name}") for name in SuggesterId.__struct_fields__}
    return rows.annotate(**identity).order_by("-suggester__version")


_prepared_visible = prepared(_visible)


def _by_sentence(rows: Iterable[Any]) -> defaultdict[int, list[Proposal[int]]]:
    """Of a sentence's imports only the latest counts, since a new file corrects an earlier one."""
    found: defaultdict[int, list[Proposal[int]]] = defaultdict(list)
    has_import = set()
    for row in rows:
        suggester = SuggesterId(SuggesterKind(row.kind), row.name, row.version)
        if suggester.kind == SuggesterKind.IMPORT:
            if row.sentence_id in has_import:
                continue
            has_import.add(row.sentence_id)
        found[row.sentence_id].append(Proposal(suggester, row.candidates))
    return found
