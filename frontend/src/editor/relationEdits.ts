/** Drawing, picking, changing and removing a draft's relations. */
import { type Markup, withRelations, withSpans } from "../markup";
import {
  commitInPlace,
  currentSpan,
  type Draft,
  type DraftRelation,
  type DraftSpan,
  pickSpan,
} from "./draft";
import { confirmed } from "./placing";

/** The keys of a relation's targets, nearest target first. Capitals are typed with Shift. */
const TARGET_KEYS = "asdfghjklqwertyuiopzxcvbnm1234567890ASDFGHJKLQWERTYUIOPZXCVBNM";
/** The keys of the choices, where several relations fit. */
export const CHOICE_KEYS = "123456789abcdefghijklmnopqrstuvwxyz";

export const relationKey = ({ head, tail, label }: DraftRelation) => `${head} ${tail} ${label}`;
const same = (a: DraftRelation, b?: DraftRelation) => b && relationKey(a) === relationKey(b);
export const touches = ({ head, tail }: DraftRelation, id?: number) => head === id || tail === id;

export const spanById = ({ spans }: Markup<DraftSpan>, id?: number) =>
  spans.find((span) => span.id === id);

/** The markup's relations, with their spans named by id. */
export const relationsOf = ({ spans, relations = [] }: Markup<DraftSpan>): DraftRelation[] =>
  relations.map(({ head, tail, label }) => ({
    head: spans[head]?.id ?? -1,
    tail: spans[tail]?.id ?? -1,
    label,
  }));

function commitRelations(draft: Draft, relations: DraftRelation[], markup = draft.markup) {
  const at = (id: number) => markup.spans.findIndex((span) => span.id === id);
  const indexed = relations.map((r) => ({ head: at(r.head), tail: at(r.tail), label: r.label }));
  return commitInPlace(draft, withRelations(markup, indexed));
}

export const pickedRelation = ({ markup, relation }: Draft) =>
  relation && relationsOf(markup).find((other) => same(other, relation));

/** The relations that the schema allows from `head` to `tail`. */
const fitting = ({ rules }: Draft, head: DraftSpan, tail: DraftSpan): DraftRelation[] =>
  rules.relations
    .filter((label) => head !== tail && rules.joins(label, head, tail))
    .map((label) => ({ head: head.id, tail: tail.id, label: label.id }));

/** The relations that fit between two spans: those from the first, and then those to it. */
export function choicesBetween(draft: Draft, from: number, to: number) {
  const [a, b] = [spanById(draft.markup, from), spanById(draft.markup, to)];
  return a && b ? [...fitting(draft, a, b), ...fitting(draft, b, a)] : [];
}

export interface Target {
  span: DraftSpan;
  /** Undefined for the furthest targets, if there are more targets than keys. */
  key: string | undefined;
}

/** The spans that a relation from `from` can reach, in the order of the text. */
export function targetsOf(draft: Draft, from: DraftSpan | undefined): Target[] {
  if (!from) return [];
  const spans = draft.markup.spans.filter(
    (span) => fitting(draft, from, span).length + fitting(draft, span, from).length > 0,
  );
  const distance = ({ start, end }: DraftSpan) => Math.abs(start + end - from.start - from.end);
  const nearest = [...spans].sort((a, b) => distance(a) - distance(b));
  return spans.map((span) => ({ span, key: TARGET_KEYS[nearest.indexOf(span)] }));
}

/** The targets on offer, while a relation is waiting for its other end. */
export function openTargets(draft: Draft) {
  const { relating } = draft;
  if (!relating || relating.to !== undefined) return [];
  return targetsOf(draft, spanById(draft.markup, relating.from));
}

/** The choices on offer, while a relation is waiting for its label. */
export function openChoices(draft: Draft) {
  const { relating } = draft;
  return relating?.to === undefined ? [] : choicesBetween(draft, relating.from, relating.to);
}

/** Begins a relation at the current span. */
export function startRelation(draft: Draft): Draft {
  const from = currentSpan(draft);
  if (!from) return { ...draft, notice: { kind: "noSpan" } };
  if (targetsOf(draft, from).length === 0) return { ...draft, notice: { kind: "noTarget" } };
  const cleared = { pendingLabel: null, relation: undefined, notice: undefined };
  return { ...draft, ...cleared, relating: { from: from.id } };
}

export const cancelRelation = (draft: Draft): Draft => ({
  ...draft,
  relating: undefined,
  notice: undefined,
});

/** Aims at the next or previous target in the text, which Enter then takes. */
export function aimAtNext(draft: Draft, direction: -1 | 1): Draft {
  const { relating, markup } = draft;
  const ids = openTargets(draft).map(({ span }) => span.id);
  if (!relating || ids.length === 0) return draft;
  const all = markup.spans.map(({ id }) => id);
  if (direction < 0) all.reverse();
  const after = all.indexOf(relating.aim ?? relating.from) + 1;
  const aim = [...all.slice(after), ...all].find((id) => ids.includes(id));
  return { ...draft, relating: { ...relating, aim } };
}

/**
 * Ends the relation at a span. Its label is implied if only one fits, and it is turned round if
 * only the reverse fits. Otherwise the draft waits for a choice.
 */
export function relateTo(draft: Draft, to: number): Draft {
  const from = draft.relating?.from;
  if (from === undefined) return draft;
  const choices = choicesBetween(draft, from, to);
  const forward = choices.filter(({ head }) => head === from);
  const [first, second] = forward.length > 0 ? forward : choices;
  if (!first) return { ...draft, notice: { kind: "doesNotJoin" } };
  return second ? { ...draft, notice: undefined, relating: { from, to } } : choose(draft, first);
}

/** Adds the relation, which confirms both of its spans, and picks it. */
export function choose(draft: Draft, relation: DraftRelation): Draft {
  const { markup, relating } = draft;
  const before = relationsOf(markup);
  const replaced = relating?.replaces;
  const exists = before.some((other) => same(other, relation));
  if (exists && (!replaced || same(replaced, relation)))
    return { ...cancelRelation(draft), relation };
  const spans = markup.spans.map((span) => (touches(relation, span.id) ? confirmed(span) : span));
  const relations = [...before.filter((other) => !same(other, replaced)), relation];
  return { ...commitRelations(draft, relations, withSpans(markup, spans)), relation };
}

/** Offers the other labels, and the other direction, for a relation. */
export function changeRelation(draft: Draft, relation: DraftRelation): Draft {
  const { head: from, tail: to } = relation;
  if (choicesBetween(draft, from, to).every((choice) => same(choice, relation)))
    return { ...draft, notice: { kind: "noOtherRelation" } };
  return { ...draft, relation, notice: undefined, relating: { from, to, replaces: relation } };
}

/** The relation stays the draft's, so that a key held too long does not go on to remove a span. */
export function removeRelation(draft: Draft, relation: DraftRelation): Draft {
  const relations = relationsOf(draft.markup);
  const kept = relations.filter((other) => !same(other, relation));
  return kept.length < relations.length ? { ...commitRelations(draft, kept), relation } : draft;
}

/** Picks a relation, and its head unless the current span is one of its ends. */
export function pickRelation(draft: Draft, relation: DraftRelation): Draft {
  const head = spanById(draft.markup, relation.head);
  const stays = !head || touches(relation, currentSpan(draft)?.id);
  return { ...(stays ? cancelRelation(draft) : pickSpan(draft, head)), relation };
}

/** Goes round the current span's relations or, if it has none, to the next relation in the text. */
export function pickNextRelation(draft: Draft, direction: -1 | 1): Draft {
  const all = relationsOf(draft.markup);
  const current = currentSpan(draft)?.id;
  const own = all.filter((relation) => touches(relation, current));
  if (direction < 0) own.reverse();
  const at = own.findIndex((relation) => same(relation, draft.relation));
  const isAhead = ({ head }: DraftRelation) =>
    (spanById(draft.markup, head)?.end ?? 0) > draft.cursor;
  const next = own[(at + 1) % own.length] ?? all.find(isAhead) ?? all[0];
  return next ? pickRelation(draft, next) : draft;
}
