/** What each person said about one difference, and taking it into the reviewer's draft. */
import type { Project } from "../app/project";
import type { Draft } from "../editor/draft";
import { type Markup, overlaps, type Span, sameSpan } from "../markup";
import { bare, type Fact, factKey, factsOf, factsToMarkup, isSpan, spansOf } from "./facts";
import type { Difference } from "./queries";

type Schema = Pick<Project, "layers" | "layer_labels" | "several_categories">;

const isAmong = (span: Span, spans: readonly Span[]) => spans.some((each) => sameSpan(each, span));
const spansAtIssue = (difference: Difference) => difference.facts.flatMap(spansOf);

/**
 * The markup's side in a difference of spans. A span that nobody had, such as a reviewer's own,
 * counts if it lies there, and one that is at issue in another difference does not.
 */
export function spansIn(markup: Markup, difference: Difference, all: readonly Difference[]) {
  const isElsewhere = (span: Span) =>
    all.some((other) => other.layer === "span" && isAmong(span, spansAtIssue(other)));
  return markup.spans.filter(
    (span) =>
      overlaps(span, difference) && (isAmong(span, spansAtIssue(difference)) || !isElsewhere(span)),
  );
}

/** Facts with the same question are chosen together, such as the values of one attribute. */
function questionOf({ span, label, tail, code }: Fact, schema: Schema) {
  if (code !== undefined) return factKey({ span, code: "" });
  if (tail) return `${[span, tail].map((end) => factKey({ span: end })).sort()}`;
  if (label === undefined) return factKey({ span });
  if (!span) return schema.several_categories ? factKey({ label }) : "category";
  const value = schema.layer_labels.find(({ id }) => id === label);
  return `${factKey({ span })} ${value?.name.split("=")[0] ?? label}`;
}

/** Tells whether a fact answers the same question as one of these. */
function sharesQuestion(facts: readonly Fact[], schema: Schema) {
  const starts = new Set(facts.flatMap(({ span, tail }) => [span?.start, tail?.start]));
  const questions = new Set(facts.map((fact) => questionOf(fact, schema)));
  return (fact: Fact) => starts.has(fact.span?.start) && questions.has(questionOf(fact, schema));
}

/** The markup's side in a difference of a later layer. Undefined if it lacks the spans. */
export function factsIn(markup: Markup, atIssue: readonly Fact[], schema: Schema) {
  if (!atIssue.flatMap(spansOf).every((span) => isAmong(span, markup.spans))) return undefined;
  return factsOf(markup).filter(sharesQuestion(atIssue, schema));
}

/** The label that says where a fact may stand. For a code, that is the switch of codes. */
const ruleOf = ({ label }: Fact, { layer_labels }: Schema) =>
  layer_labels.find(({ id, kind }) => (label ? id === label : kind === "codes"));

function fits(fact: Fact, schema: Schema) {
  const [{ span, tail }, rule] = [fact, ruleOf(fact, schema)];
  if (!span || !rule) return true;
  if (!tail) return rule.applies_to?.includes(span.label) ?? true;
  return rule.pairs?.some(([from, to]) => from === span.label && to === tail.label) ?? true;
}

/** The differences of one case, read against the draft as it stands. */
export class Choices {
  readonly draft: Draft;
  readonly all: readonly Difference[];
  readonly schema: Schema;

  constructor(draft: Draft, all: readonly Difference[], schema: Schema) {
    this.draft = draft;
    this.all = all;
    this.schema = schema;
  }

  /** The draft's span that is this one, or that the reviewer has made of it. */
  #successor(span: Span): Span | undefined {
    const { markup, undoStack } = this.draft;
    const same = (spans: typeof markup.spans) => spans.find((each) => sameSpan(each, span));
    const ids = undoStack.map((earlier) => same(earlier.spans)?.id);
    return same(markup.spans) ?? markup.spans.find(({ id }) => ids.includes(id));
  }

  /** The fact, said of other spans. Undefined if one is missing, or the schema forbids it there. */
  #moved(fact: Fact, to: (span: Span) => Span | undefined) {
    const [span, tail] = spansOf(fact).map(to);
    if ((fact.span && !span) || (fact.tail && !tail)) return undefined;
    const moved = { ...fact, span: span && bare(span), tail: tail && bare(tail) };
    return factKey(moved) === factKey(fact) || fits(moved, this.schema) ? moved : undefined;
  }

  #onDraft = (facts: readonly Fact[]) =>
    facts.flatMap((fact) => this.#moved(fact, (span) => this.#successor(span)) ?? []);

  #ownSpans(difference: Difference) {
    const there = spansIn(this.draft.markup, difference, this.all);
    if (!this.schema.layers.includes("nesting")) return there;
    // Where spans may nest, one that the reviewer has added stands beside the disputed ones.
    const edited = spansAtIssue(difference).flatMap((span) => this.#successor(span) ?? []);
    return there.filter((span) => isAmong(span, edited));
  }

  /** A difference about a span that the draft does not keep needs no answer. */
  isOpen = (difference: Difference) =>
    difference.layer === "span" || this.#onDraft(difference.facts).length > 0;

  follows(difference: Difference, theirs: Markup) {
    if (difference.layer === "span") {
      return sameSpans(this.#ownSpans(difference), spansIn(theirs, difference, this.all));
    }
    const ours = factsIn(this.draft.markup, this.#onDraft(difference.facts), this.schema);
    const said = factsIn(theirs, difference.facts, this.schema);
    return this.isOpen(difference) && sameFacts(ours, said && this.#onDraft(said));
  }

  /** The draft's markup, with this one difference settled as in `theirs`. */
  follow(difference: Difference, theirs: Markup, unknownLabels: readonly number[] = []): Markup {
    const ours = factsOf(this.draft.markup);
    if (difference.layer === "span") return this.#followSpans(difference, theirs, unknownLabels);
    const isAtIssue = sharesQuestion(this.#onDraft(difference.facts), this.schema);
    return factsToMarkup([
      ...ours.filter((fact) => !isAtIssue(fact)),
      ...this.#onDraft(factsIn(theirs, difference.facts, this.schema) ?? []),
    ]);
  }

  /** A span that the draft has already stays as it is. Another comes with what they said of it. */
  #followSpans(difference: Difference, theirs: Markup, unknownLabels: readonly number[]) {
    const ours = factsOf(this.draft.markup);
    const [had, wanted] = [this.#ownSpans(difference), spansIn(theirs, difference, this.all)];
    const removed = had.filter((span) => !isAmong(span, wanted));
    const added = wanted.filter((span) => !isAmong(span, had));
    const touches = (fact: Fact, spans: Span[]) => spansOf(fact).some((s) => isAmong(s, spans));
    const inDraft = (span: Span) =>
      isAmong(span, wanted) ? span : (this.#successor(span) ?? this.#chosenInstead(span, theirs));
    const brought = factsOf(theirs).filter((fact) => touches(fact, added));
    // Where one span replaces one, it inherits what they had no chance to say.
    const heir = removed.length === 1 && added.length === 1 ? added[0] : undefined;
    const isBeyondThem = (fact: Fact) =>
      !isSpan(fact) &&
      (unknownLabels.includes(ruleOf(fact, this.schema)?.id ?? 0) ||
        spansOf(fact).some((end) => !theirs.spans.some((span) => overlaps(span, end))));
    const inherited = ours
      .filter((fact) => touches(fact, removed) && isBeyondThem(fact))
      .flatMap((fact) => this.#moved(fact, (span) => (isAmong(span, removed) ? heir : span)) ?? []);
    const said = brought.flatMap((fact) => this.#moved(fact, inDraft) ?? []);
    return factsToMarkup([
      ...ours.filter((fact) => !touches(fact, removed)),
      ...inherited.filter((fact) => !sharesQuestion(said, this.schema)(fact)),
      ...said,
    ]);
  }

  /** The one span that the draft has in place of theirs, to which their relation can lead. */
  #chosenInstead(span: Span, theirs: Markup) {
    const rival = this.all.find((d) => d.layer === "span" && isAmong(span, spansAtIssue(d)));
    const chosen = rival && spansIn(theirs, rival, this.all).length === 1 && this.#ownSpans(rival);
    return chosen && chosen.length === 1 ? chosen[0] : undefined;
  }
}

const sameSpans = (a: readonly Span[], b: readonly Span[]) =>
  a.length === b.length && a.every((span) => isAmong(span, b));

const sameFacts = (a?: readonly Fact[], b?: readonly Fact[]) =>
  Boolean(a && b) && `${a?.map(factKey).sort()}` === `${b?.map(factKey).sort()}`;
