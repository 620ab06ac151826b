/** What becomes of a markup's other spans, and of its layers, when a span is drawn or changed. */
import {
  contains,
  displacedBy,
  type Markup,
  placeSpan,
  type Span,
  sameExtent,
  sameSpan,
  spansOverlapping,
  withRelations,
} from "../markup";
import type { Rules } from "./rules";
import { isSuggestion, type SpanOrSuggestion } from "./suggestions";

export interface DraftSpan extends SpanOrSuggestion {
  /** Names the span within its draft, through edits and undo. It is never stored or sent. */
  id: number;
}

type Marks = Markup<DraftSpan>;

/** The span without a suggestion's fields. */
export const confirmed = ({ confidence, source, suggester, ...span }: DraftSpan): DraftSpan => span;

/** Whether two overlapping spans look like two attempts at one term, and not like two terms. */
export const competes = (a: Span, b: Span) =>
  a.label === b.label || !(contains(a, b) || contains(b, a));

/** The spans that give way to `span`. Where spans nest, those are only suggestions that it corrects. */
export function displaced(rules: Rules, markup: Marks, span: Span, previous?: DraftSpan) {
  const overlapped = displacedBy(markup, span, previous);
  if (!rules.nesting) return overlapped;
  return overlapped.filter(
    (other) => isSuggestion(other) && (competes(other, span) || sameExtent(other, span)),
  );
}

/** The span that a newly drawn one repeats or corrects, and whose layers it therefore takes over. */
export function redrawn(rules: Rules, markup: Marks, span: Span) {
  const same = markup.spans.find((other) => sameSpan(other, span));
  if (same && rules.nesting) return same;
  const [only, ...others] = displaced(rules, markup, span);
  if (!only || others.length > 0) return undefined;
  return only.label === span.label || sameExtent(only, span) ? only : undefined;
}

/** Adds a span, or changes `previous` into it. That keeps the values, codes and relations that fit. */
export function place(rules: Rules, markup: Marks, drawn: DraftSpan, previous?: DraftSpan): Marks {
  const isChanged = !previous || !sameSpan(previous, drawn);
  let span = previous ? { ...confirmed(previous), ...drawn } : drawn;
  if (isChanged) span = rules.fitted(span);
  if (previous?.label !== span.label)
    span = rules.withDefaults(span, !previous || isSuggestion(previous));
  const placed = placeSpan(markup, span, previous, displaced(rules, markup, span, previous));
  if (!isChanged || !placed.relations?.length) return placed;
  const fitting = placed.relations.filter((relation) => {
    const [head, tail] = [placed.spans[relation.head], placed.spans[relation.tail]];
    const label = rules.label(relation.label);
    return (
      !(label && head && tail && [head, tail].includes(span)) || rules.joins(label, head, tail)
    );
  });
  return withRelations(placed, fitting);
}

/**
 * How "label all" treats one occurrence of the term of `source`: undefined if it must be spared,
 * and otherwise the span there, if any, that is changed rather than joined by a new one.
 */
export function occurrence(rules: Rules, markup: Marks, source: Span, span: Span) {
  const twins = markup.spans.filter((other) => sameExtent(other, span));
  const same = twins.find((twin) => twin.label === span.label);
  if (rules.spansFixed) return same && { previous: same };
  // A label that stands beside the source's own is a second label of the term, and no mistake.
  const isSecond = ({ label }: Span) =>
    rules.nesting && markup.spans.some((other) => sameSpan(other, { ...source, label }));
  const previous = same ?? twins.find((twin) => !isSecond(twin));
  const inTheWay = rules.nesting
    ? spansOverlapping(markup, span).filter((other) => other !== same && competes(other, span))
    : displacedBy(markup, span, previous);
  const givesWay = (other: DraftSpan) => isSuggestion(other) && contains(span, other);
  return inTheWay.every(givesWay) ? { previous } : undefined;
}

/** What went with a change of spans. Values and relations are given by their labels. */
export interface Losses {
  labels: number[];
  codes: string[];
}

export function losses(rules: Rules, before: Marks, after: Marks): Losses | undefined {
  const lost: Losses = { labels: [], codes: [] };
  for (const old of before.spans) {
    if (!old.attributes && !old.codes) continue;
    const now = after.spans.find(({ id }) => id === old.id);
    lost.labels.push(...rules.markedValues(old).filter((id) => !now?.attributes?.includes(id)));
    lost.codes.push(...(old.codes ?? []).filter((code) => !now?.codes?.includes(code)));
  }
  const kept = (after.relations ?? []).map(({ label }) => label);
  for (const { label } of before.relations ?? []) {
    if (kept.includes(label)) kept.splice(kept.indexOf(label), 1);
    else lost.labels.push(label);
  }
  return lost.labels.length + lost.codes.length > 0 ? lost : undefined;
}
