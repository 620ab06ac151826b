/** `Markup`: all that is marked on one text, as one value. It mirrors `nermodels/markup.py`. */
import type { Schemas } from "./api/client";

/** Half-open, in Unicode code points. */
export interface Extent {
  start: number;
  end: number;
}

export interface Span extends Extent {
  /** The label's id. */
  label: number;
}

/** Immutable and in canonical order. `S` adds fields that are no part of the value, such as ids. */
export interface Markup<S extends Span = Span> {
  readonly spans: readonly S[];
}

export const overlaps = (a: Extent, b: Extent) => a.start < b.end && b.start < a.end;
export const contains = (outer: Extent, inner: Extent) =>
  outer.start <= inner.start && inner.end <= outer.end;
export const sameExtent = (a: Extent, b: Extent) => a.start === b.start && a.end === b.end;

const compareSpans = (a: Span, b: Span) => a.start - b.start || a.end - b.end || a.label - b.label;
export const sameSpan = (a: Span, b: Span) => compareSpans(a, b) === 0;

/** Sorts the spans, and keeps the first of any that share both extent and label. */
function canonical<S extends Span>(spans: readonly S[]) {
  return [...spans]
    .sort(compareSpans)
    .filter((span, at, sorted) => at === 0 || !sameSpan(span, sorted[at - 1] as S));
}

/** From the API's `spans` or `suggestions`, in any order. */
export const fromApiSpans = <S extends Span>(spans: readonly S[]): Markup<S> => ({
  spans: canonical(spans),
});

/** It copies only the API's fields, since the server refuses a span that has any other. */
export const toApiSpans = ({ spans }: Markup): Schemas["SpanRequest"][] =>
  spans.map(({ start, end, label }) => ({ start, end, label }));

export const sameMarkup = (a: Markup, b: Markup) =>
  a.spans.length === b.spans.length &&
  a.spans.every((span, at) => sameSpan(span, b.spans[at] as Span));

/** Puts other spans in place of the markup's own. Every change of spans goes through here. */
export const withSpans = <S extends Span>(markup: Markup, spans: readonly S[]): Markup<S> => ({
  ...markup,
  spans: canonical(spans),
});

export const withoutSpans = <S extends Span>(markup: Markup<S>, removed: readonly S[]) =>
  withSpans(
    markup,
    markup.spans.filter((span) => !removed.includes(span)),
  );

/** Replaces each label. A span whose label maps to undefined is left out. */
export function mapLabels<S extends Span>(
  markup: Markup<S>,
  map: (label: number) => number | undefined,
) {
  const spans = markup.spans.flatMap((span) => {
    const label = map(span.label);
    return label === undefined ? [] : { ...span, label };
  });
  return withSpans(markup, spans);
}

export const spansOverlapping = <S extends Span>({ spans }: Markup<S>, extent: Extent) =>
  spans.filter((span) => overlaps(span, extent));

/**
 * The one rule that keeps spans flat: a span displaces those that it comes to overlap. If it is an
 * edit of `previous`, it spares those that `previous` overlapped already.
 */
export const displacedBy = <S extends Span>(markup: Markup<S>, span: Span, previous?: S) =>
  spansOverlapping(markup, span).filter((other) => !(previous && overlaps(other, previous)));

/** Adds `span`, in the place of `previous` if that is given, and removes what it displaces. */
export function placeSpan<S extends Span>(markup: Markup<S>, span: S, previous?: S) {
  const displaced = displacedBy(markup, span, previous);
  const kept = markup.spans.filter((other) => other !== previous && !displaced.includes(other));
  // `span` goes first, so that it is the one kept if it now equals another.
  return withSpans(markup, [span, ...kept]);
}
