"""Saving one person's markup for one sentence."""

from collections.abc import Sequence
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import Exists, F, OuterRef, QuerySet

from annotator.api.errors import Conflict
from annotator.corpus.clock import lock
from annotator.corpus.models import Changeset, Document, Sentence
from annotator.corpus.spans import markup_to_api
from annotator.labelling import lookups
from annotator.labelling.acceptance import histories, settle
from annotator.labelling.carry_over import carry_over
from annotator.labelling.edits import edits_between
from annotator.labelling.history import History
from annotator.labelling.imported_labels import bring_back_schema
from annotator.labelling.models import Annotation, Author, Claim, Decision, Exposure, InPass
from annotator.labelling.overlap import update_need
from annotator.labelling.ownership import hand_over
from annotator.labelling.pass_work import (
    check_spans_kept,
    may_be_in_pass,
    pass_work,
    spans_are_fixed,
    without_defaults,
    work_from,
)
from annotator.labelling.validation import check_markup, check_nothing_unseen
from annotator.prepared import delete_row, insert_row, prepared, update_row
from annotator.projects.label_set import LabelSet
from annotator.projects.models import Project
from nermodels.layers import ALL_LAYERS
from nermodels.markup import Markup
from nermodels.messages import UserError
from nermodels.suggestions.proposals import SuggestedSpan


@transaction.atomic(savepoint=False)
def save_annotation(
    project: Project,
    author: Author,
    sentence_id: int,
    markup: Markup[int],
    *,
    save_id: UUID,
    base: UUID | None = None,
    text: str | None = None,
    suggested: Sequence[SuggestedSpan[int]] = (),
    seconds: float | None = None,
    labels_version: int | None = None,
    completes: Markup[int] | None = None,
    pass_from: int | None = None,
    unless_taken: bool = False,
) -> Annotation:
    """Store a person's markup as a new annotation, and settle the sentence.

    `base` is the `save_id` of the person's earlier annotation that they were revising, if any.
    `completes` is the accepted markup as it was shown, if the sentence came as requeued, and
    `pass_from` names the pass that it came in, which may have been withdrawn since.

    Work is never refused for arriving late: not after its reservation has expired, its label has
    been retired or its import has been undone. But `unless_taken` asks for a refusal if colleagues
    have finished the sentence meanwhile.
    """
    lock(project)
    sentence: Any = sentence_for_work(project, author, sentence_id)
    # After a backup is restored, the id in a save that waited in a browser may be another text's.
    if text not in (None, sentence.text):
        raise UserError(
            "These spans were drawn on another text than this sentence's.",
            "这些标注对应的文本与此句不符。",
        )
    for repeated in _saved_as(save_id):
        if (repeated.sentence_id, repeated.author_id) != (sentence.pk, author.pk):
            raise Conflict("That save id has been used.", "该保存编号已被使用。")
        return repeated
    labels = LabelSet(project)
    for each in filter(None, (markup, completes)):
        each.validate(sentence.text, labels=labels.by_id, layers=ALL_LAYERS)
    previous = next(iter(lookups.own_annotations([sentence.pk], author)), None)
    claim = next((c for c in lookups.claims([sentence.pk]) if c.author_id == author.pk), None)
    is_same = previous is not None and labels.resolve(previous.markup) == labels.resolve(markup)
    if previous and previous.save_id != base and not is_same:
        raise _stale_save(previous, labels)
    if unless_taken and not previous and is_taken(sentence, claim):
        raise Conflict(
            "Colleagues finished this sentence while it was waiting with you.",
            "这句话在您这里等待期间，已由同事完成。",
            taken=True,
        )
    version = min(labels_version or project.labels_version, project.labels_version)
    if bring_back_schema(project, markup, labels, version):
        labels = LabelSet(project)
    keep_if_undone(sentence)
    # A page that names its pass stays in it, whatever has become of the claim or the spans since.
    own_pass = previous.in_pass.from_version if previous and previous.in_pass else None
    named = pass_from and min(pass_from, project.labels_version)
    named = named if completes or named == own_pass else None
    is_requeued = claim is not None and claim.kind == Claim.Kind.REQUEUED and named is None
    is_requeued |= completes is not None
    agreed = work = in_pass = None
    if is_requeued or may_be_in_pass(claim, previous):
        history = histories(project, [sentence.pk], labels)[sentence.pk]
        if named is None:
            work = pass_work(history, author.pk, claim, previous)
        else:
            work = work_from(history, author.pk, named)
        if (from_version := work.from_version if work else named) is not None:
            in_pass = _in_pass(project, sentence, history, from_version, previous)
        if is_requeued and work:
            agreed = work.start
        elif is_requeued and (answer := history.agreed()):
            agreed = answer.markup
    if completes and (agreed or in_pass):
        from_version = in_pass.from_version if in_pass else sentence.labels_version
        completes = without_defaults(completes, markup, agreed or Markup(), labels, from_version)
    earlier = [each for each in (previous.markup if previous else None, agreed) if each]
    start = labels.as_shown(earlier[-1], version) if completes is None and earlier else completes
    if start and work and spans_are_fixed(work, labels, version):
        # A page from before the pass let its author change spans. That goes to a reviewer.
        may_predate_pass = previous or version <= work.from_version
        if pass_from == work.from_version or not may_predate_pass:
            check_spans_kept(start, markup, labels)
    if start:
        check_nothing_unseen(start, markup, labels, labels_version)
    check_markup(
        project, sentence.text, markup, labels, given=[*earlier, *filter(None, [completes])]
    )
    had_feedback = previous is not None and (sentence.is_decided or not previous.is_independent)
    annotation = Annotation(
        project=project,
        sentence=sentence,
        author=author,
        markup=carry_over(earlier, markup, labels, version),
        edits=None if start is None else edits_between(start, markup, labels, version),
        is_completion=bool(agreed) or completes is not None,
        in_pass=in_pass,
        suggested=list(suggested) if suggested or sentence.assisted else None,
        seconds=seconds,
        round=project.round,
        labels_version=version,
        guidelines_version=project.guidelines_version,
        is_check=_is_check(sentence, claim, previous),
        is_current=True,
        is_independent=not (sentence.is_exposed or is_requeued or had_feedback),
        repeats=Annotation.Repeats.OWN if is_same else "",
        save_id=save_id,
    )
    insert_row(annotation)
    if claim:
        delete_row(claim)
    if not author.has_labelled:
        update_row(author, has_labelled=True)
    if sentence.review_waived and not (is_same or annotation.is_check or in_pass):
        update_row(sentence, review_waived=False)
    # A sentence that a decision or an import got accepted may reopen when that is undone, so its
    # `needed` is kept up to date too. Work in a pass gives no reason to ask for more people.
    is_vouched_for = sentence.is_decided or sentence.is_imported
    if sentence.state in Sentence.UNFINISHED or (is_vouched_for and not (previous or in_pass)):
        update_need(project, sentence)
    settle(project, [sentence.pk], labels)
    return annotation


def _in_pass(
    project: Project,
    sentence: Any,
    history: History,
    from_version: int,
    previous: Annotation | None,
) -> InPass:
    earlier = previous and previous.in_pass
    could_have_seen = (
        from_version in history.closed_passes
        or (sentence.is_exposed and history.continues_pass(from_version))
        or (earlier and earlier.from_version == from_version and not earlier.is_independent)
    )
    return InPass(from_version, not could_have_seen, needs_review=project.require_review)


def _stale_save(latest: Annotation, labels: LabelSet) -> Conflict:
    return Conflict(
        "You saved this sentence differently in another tab or on another computer.",
        "您已在另一个标签页或另一台电脑上保存过这句话，且内容不同。",
        save_id=latest.save_id,
        **markup_to_api(labels.resolve(latest.markup)),
    )


def _is_check(sentence: Sentence, claim: Claim | None, previous: Annotation | None) -> bool:
    """Whether a save answers a check. How the sentence was dealt counts, not what it is now."""
    if claim and claim.is_check:
        return True
    if previous:  # a check that is dealt again, as ordinary work, is ordinary work
        return previous.is_check and not claim
    return sentence.is_check and not (claim and claim.kind in Claim.GIVEN)


def is_taken(sentence: Sentence, claim: Claim | None) -> bool:
    """Whether colleagues have finished a sentence, so the holder of `claim` need not label it."""
    is_theirs = claim is not None and (claim.is_check or claim.kind in Claim.GIVEN)
    return not (is_theirs or sentence.is_check or sentence.state in Sentence.UNFINISHED)


def sentence_for_work(project: Project, author: Author, sentence_id: int) -> Sentence:
    """The sentence, even if its import has been undone while the work was in a browser.

    If its document has been imported again since, the work goes to the new copy.
    """
    found: list[Any] = _saveable(project, sentence_id, author)
    if not found:
        raise Sentence.DoesNotExist
    sentence: Sentence = found[0]
    if found[0].import_state == Changeset.State.UNDONE:
        documents = Document.objects.of(project).filter(digest=sentence.document.digest)
        place = {name: getattr(sentence, name) for name in ("text", "offset", "role")}
        if copy := Sentence.objects.filter(document__in=documents, **place).order_by("pk").first():
            return _saveable(project, copy.pk, author)[0]
    return sentence


def keep_if_undone(sentence: Any) -> None:
    """Bring back an undone import's document, as if the work on it had come before the undo.

    `sentence` must come from `sentence_for_work`, which gives it an `import_state`.
    """
    if sentence.import_state == Changeset.State.UNDONE:
        project = sentence.project
        hand_over(sentence.changeset, {sentence.document_id: None})
        settle(project, sentence.document.sentences.values_list("pk", flat=True))
        sentence.refresh_from_db()


@prepared
def _saveable(project: Project, sentence_id: int, author: Author) -> QuerySet[Sentence]:
    here = {"sentence": OuterRef("pk")}
    rows = Sentence.objects.filter(pk=sentence_id, project=project).annotate(
        import_state=F("changeset__state"),
        is_exposed=Exists(Exposure.objects.filter(**here, author=author)),
        is_decided=Exists(Decision.objects.filter(**here, changeset=None)),
        is_imported=Exists(Annotation.objects.filter(**here, is_trusted=True)),
    )
    return rows.filter(import_state__in=[Changeset.State.APPLIED, Changeset.State.UNDONE])


@prepared
def _saved_as(save_id: UUID) -> QuerySet[Annotation]:
    return Annotation.objects.filter(save_id=save_id)
