"""What the editor is given for a sentence. It has others' spans only if it was requeued."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from annotator.api.errors import say
from annotator.corpus.models import Sentence
from annotator.corpus.reading import surroundings
from annotator.labelling import lookups
from annotator.labelling.acceptance import histories
from annotator.labelling.models import Author, Claim
from annotator.projects.label_set import LabelSet
from annotator.projects.models import Project

#: `[start, end, label id, confidence, source]`, in text order and never overlapping.
Suggested = Sequence[Sequence[Any]]
Provider = Callable[[Project, LabelSet, Sequence[Sentence], Author], Mapping[int, Suggested]]


def imported_suggestions(
    project: Project, labels: LabelSet, sentences: Sequence[Sentence]
) -> dict[int, Suggested]:
    return {
        sentence.pk: [
            [start, end, labels.successors[label], confidence, "import"]
            for start, end, label, confidence in sentence.suggestions or ()
            if label in labels.successors
        ]
        for sentence in sentences
    }


def _only_imported(
    project: Project, labels: LabelSet, sentences: Sequence[Sentence], author: Author
) -> dict[int, Suggested]:
    return imported_suggestions(project, labels, sentences)


_provider: Provider = _only_imported


def set_suggestion_provider(provider: Provider) -> None:
    """Let a higher app supply the suggestions. It is asked only about assisted sentences."""
    global _provider
    _provider = provider


def present(
    project: Project, author: Author, sentences: Sequence[Sentence]
) -> list[dict[str, Any]]:
    if not sentences:
        return []
    labels = LabelSet(project)
    ids = [sentence.pk for sentence in sentences]
    own = {a.sentence_id: a for a in lookups.own_annotations(ids, author)}
    claims = {c.sentence_id: c for c in lookups.claims(ids) if c.author_id == author.pk}
    flags: list[Any] = lookups.own_flags(ids, author)
    # A requeued sentence is completed from its accepted spans, whatever the person once drew.
    # They are folded afresh, since a label that is coming back may not have reached its row yet.
    given = [pk for pk, claim in claims.items() if claim.kind == Claim.Kind.REQUEUED]
    folded = histories(project, given, labels) if given else {}
    requeued = {pk: agreed for pk, history in folded.items() if (agreed := history.agreed())}
    fresh = [s for s in sentences if s.assisted and s.pk not in own and s.pk not in requeued]
    suggestions = _provider(project, labels, fresh, author) if fresh else {}
    context = surroundings(list(sentences))
    tasks = []
    for sentence in sentences:
        mine, claim = own.get(sentence.pk), claims.get(sentence.pk)
        spans = mine.spans if mine else None
        note = claim.note if claim and claim.kind in Claim.GIVEN else ""
        if sentence.pk in requeued:
            spans, note = requeued[sentence.pk].spans, note or _why_requeued(sentence, labels)
        tasks.append(
            {
                "id": sentence.pk,
                "text": sentence.text,
                "role": sentence.role,
                "surroundings": context[sentence.pk],
                "assisted": sentence.assisted,
                "suggestions": suggestions.get(sentence.pk, ()),
                "spans": None if spans is None else labels.resolve(spans),
                "save_id": mine and mine.save_id,
                "note": note,
                "requeued": sentence.pk in requeued,
                "flags": [flag for flag in flags if flag.sentence_id == sentence.pk],
            }
        )
    return tasks


def _why_requeued(sentence: Sentence, labels: LabelSet) -> str:
    missing = [labels.by_id[pk] for pk in sorted(labels.unknown_ids(sentence.labels_version))]
    if not missing:
        return say("These are the accepted spans. Check them.", "这是已采纳的标注，请核对。")
    en, zh = ", ".join(a.name_en for a in missing), "、".join(a.name_zh for a in missing)
    return say(
        f"These spans were accepted while the project lacked: {en}. Add any that are missing.",
        f"这些标注被采纳时，项目中没有标签：{zh}。请补标。",
    )
