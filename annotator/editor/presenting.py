"""What the editor is given for a sentence. It has others' spans only if it was requeued."""

from collections.abc import Sequence
from typing import Any

from annotator.api.errors import say
from annotator.corpus.models import Sentence
from annotator.corpus.reading import surroundings
from annotator.labelling import lookups
from annotator.labelling.acceptance import histories
from annotator.labelling.models import Author, Claim
from annotator.labelling.pass_work import may_be_in_pass, pass_work, spans_are_fixed, with_defaults
from annotator.learning.suggesting import suggestions_for
from annotator.projects.attributes import describe_labels
from annotator.projects.label_set import LabelSet
from annotator.projects.models import Project
from annotator.projects.scopes import widened_since
from nermodels.markup import Markup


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
    wanted = [pk for pk in ids if pk in given or may_be_in_pass(claims.get(pk), own.get(pk))]
    requeued: dict[int, Markup[int]] = {}
    works = {}
    for pk, history in histories(project, wanted, labels).items() if wanted else ():
        works[pk] = work = pass_work(history, author.pk, claims.get(pk), own.get(pk))
        if work and pk in given:
            requeued[pk] = with_defaults(labels.resolve(work.start), labels, work.from_version)
        elif pk in given and (agreed := history.agreed()):
            requeued[pk] = agreed.markup
    unlabelled = [s for s in sentences if s.assisted and s.pk not in own and s.pk not in requeued]
    suggestions = suggestions_for(project, labels, unlabelled, author) if unlabelled else {}
    context = surroundings(list(sentences))
    tasks = []
    for sentence in sentences:
        mine, claim = own.get(sentence.pk), claims.get(sentence.pk)
        markup = mine.markup if mine else None
        note = claim.note if claim and claim.kind in Claim.GIVEN else ""
        work = works.get(sentence.pk)
        if sentence.pk in requeued:
            markup = requeued[sentence.pk]
            version = work.from_version if work else sentence.labels_version
            note = note or _why_requeued(labels.resolve(markup), version, labels)
        tasks.append(
            {
                "id": sentence.pk,
                "text": sentence.text,
                "role": sentence.role,
                "surroundings": context[sentence.pk],
                "assisted": sentence.assisted,
                "suggestions": suggestions.get(sentence.pk, ()),
                "markup": markup and labels.resolve(markup),
                "save_id": mine and mine.save_id,
                "note": note,
                "requeued": sentence.pk in requeued,
                "spans_fixed": bool(work and spans_are_fixed(work, labels, project.labels_version)),
                **({"pass_from": work.from_version} if work else {}),
                "flags": [flag for flag in flags if flag.sentence_id == sentence.pk],
            }
        )
    return tasks


def _why_requeued(markup: Markup[int], version: int, labels: LabelSet) -> str:
    missing = labels.unknown_ids(version) | widened_since(labels, version, markup)
    if not missing:
        return say("These are the accepted spans. Check them.", "这是已采纳的标注，请核对。")
    en, zh = describe_labels(labels.by_id[pk] for pk in sorted(missing))
    return say(
        f"These spans were accepted while the project lacked: {en}. Add any that are missing.",
        f"这些标注被采纳时，项目中没有标签：{zh}。请补标。",
    )
