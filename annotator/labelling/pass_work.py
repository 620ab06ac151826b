"""One person's work on one sentence of a pass: what they start from, and what they may change."""

from typing import NamedTuple

from annotator.api.errors import Conflict
from annotator.labelling.history import History
from annotator.labelling.models import Annotation, Claim
from annotator.projects.label_set import LabelSet
from annotator.projects.scopes import came_by_widening
from nermodels.facts import Fact, FactKind
from nermodels.layers import LabelKind
from nermodels.markup import Markup, facts_to_markup


class PassWork(NamedTuple):
    #: As `InPass.from_version`.
    from_version: int
    #: The accepted markup, without what anyone else has added to it in this pass.
    start: Markup[int]


def may_be_in_pass(claim: Claim | None, previous: Annotation | None) -> bool:
    """Whether `pass_work` is worth the fold that it needs."""
    return bool((claim and claim.pass_from is not None) or (previous and previous.in_pass))


def pass_work(
    history: History, author_id: int, claim: Claim | None, previous: Annotation | None
) -> PassWork | None:
    """None if the person's next save is ordinary work, or no agreed spans are left to build on."""
    if claim and claim.pass_from is not None:
        from_version = claim.pass_from
    elif claim and not (claim.kind == Claim.Kind.SENT_BACK and history.pass_state):
        return None
    elif previous and previous.in_pass:
        from_version = previous.in_pass.from_version
    else:
        return None
    return work_from(history, author_id, from_version)


def work_from(history: History, author_id: int, from_version: int) -> PassWork | None:
    start = history.pass_start(author_id, from_version)
    return start and PassWork(from_version, start.markup)


def spans_are_fixed(work: PassWork, labels: LabelSet, version: int) -> bool:
    """They are, unless `version` offers a span label or nesting that the accepted spans lacked."""
    known = {labels.counted_as(pk, version) for pk in labels.shown_at(work.from_version)}
    new = set(labels.shown_at(version).values()) - known
    return not any(labels.by_id[pk].kind in (LabelKind.SPAN, LabelKind.NESTING) for pk in new)


def check_spans_kept(start: Markup[int], markup: Markup[int], labels: LabelSet) -> None:
    if labels.resolve(start).bare_spans() != labels.resolve(markup).bare_spans():
        raise Conflict(
            "The accepted spans are fixed in this pass, and these differ from them. Nothing was "
            "changed. If a span is wrong, flag the sentence for a reviewer.",
            "本轮补标中，已采纳的片段是固定的，而您提交的片段与之不同。未作任何修改。"
            "如片段有误，请提出疑问，交由审核员处理。",
        )


def _is_new(fact: Fact[int], labels: LabelSet, version: int) -> bool:
    return fact.label in labels.unknown_ids(version) or came_by_widening(fact, labels, version)


def with_defaults(markup: Markup[int], labels: LabelSet, from_version: int) -> Markup[int]:
    """Give accepted spans the default values that came after them, as new spans would get them."""
    facts = set(markup.facts())
    for value in labels.of_kind[LabelKind.ATTRIBUTE]:
        if value.is_default:
            takers, rivals = labels.applies_to(value), labels.rivals(value.pk)
            for span in markup.spans:
                fact = Fact(span.bare(), value.pk)
                is_free = rivals.isdisjoint(span.attributes)
                fits = takers is None or span.label in takers
                if is_free and fits and _is_new(fact, labels, from_version):
                    facts.add(fact)
    return facts_to_markup(facts)


def without_defaults(
    shown: Markup[int], saved: Markup[int], accepted: Markup[int], labels: LabelSet, version: int
) -> Markup[int]:
    """Undo `with_defaults`, so that a default which a person leaves in place is their edit.

    It is so even if someone has added the same value since, as their work may be undone.
    """
    stored = labels.resolve(accepted).facts()

    def was_filled_in(fact: Fact[int]) -> bool:
        today = labels.resolve_fact(fact)
        is_default = bool(fact.label and labels.by_id[fact.label].is_default)
        if today is None:  # one of its labels has been deleted since, and may come back
            return is_default
        return _is_new(today, labels, version) and (is_default or today not in stored)

    kept = shown.facts() & saved.facts()
    offered = {fact for fact in kept if fact.kind == FactKind.ATTRIBUTE and was_filled_in(fact)}
    return facts_to_markup(shown.facts() - offered) if offered else shown
