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
  /** The ids of attributes' values, in order. */
  attributes?: readonly number[];
  codes?: readonly string[];
}

export interface Relation {
  /** Positions in the spans of its markup. */
  head: number;
  tail: number;
  label: number;
}

/** Immutable and in canonical order. `S` adds fields that are no part of the value, such as ids. */
export interface Markup<S extends Span = Span> {
  readonly spans: readonly S[];
  readonly relations?: readonly Relation[];
  readonly categories?: readonly number[];
}

export const overlaps = (a: Extent, b: Extent) => a.start < b.end && b.start < a.end;
export const contains = (outer: Extent, inner: Extent) =>
  outer.start <= inner.start && inner.end <= outer.end;
export const sameExtent = (a: Extent, b: Extent) => a.start === b.start && a.end === b.end;

const compareSpans = (a: Span, b: Span) => a.start - b.start || a.end - b.end || a.label - b.label;
export const sameSpan = (a: Span, b: Span) => compareSpans(a, b) === 0;

const compareRelations = (a: Relation, b: Relation) =>
  a.head - b.head || a.tail - b.tail || a.label - b.label;

/** Sorts the items, and keeps the first of any that are equal. */
function distinct<T>(items: readonly T[], compare: (a: T, b: T) => number) {
  return [...items]
    .sort(compare)
    .filter((item, at, sorted) => at === 0 || compare(item, sorted[at - 1] as T) !== 0);
}

const sortedIds = (ids: readonly number[]) => distinct(ids, (a, b) => a - b);

/**
 * Puts other spans in place of the markup's own. Every change of spans goes through here. A relation
 * stays if both of its spans do. `becomes` tells what an old span is now, if it has changed.
 */
export function withSpans<S extends Span, Old extends Span>(
  markup: Markup<Old>,
  spans: readonly S[],
  becomes: (old: Old) => Span = (old) => old,
): Markup<S> {
  const sorted = distinct(spans, compareSpans);
  if (!markup.relations?.length) return { ...markup, spans: sorted };
  const now = markup.spans.map(becomes).map((old) => sorted.findIndex((s) => sameSpan(s, old)));
  const relations = markup.relations
    .map(({ head, tail, label }) => ({ head: now[head] ?? -1, tail: now[tail] ?? -1, label }))
    .filter(({ head, tail }) => head >= 0 && tail >= 0 && head !== tail);
  return withRelations({ ...markup, spans: sorted }, relations);
}

export const withRelations = <S extends Span>(
  markup: Markup<S>,
  relations: readonly Relation[],
): Markup<S> => ({ ...markup, relations: distinct(relations, compareRelations) });

export const withCategories = <S extends Span>(
  markup: Markup<S>,
  categories: readonly number[],
): Markup<S> => ({ ...markup, categories: sortedIds(categories) });

/** From a list of spans or suggestions, or an answer that has `spans` and the other layers. */
export function fromApi<S extends Span>(given: readonly S[] | Markup<S>): Markup<S> {
  if (!("spans" in given)) return { spans: distinct(given, compareSpans) };
  const { spans, relations = [], categories = [] } = given;
  return withCategories(withSpans({ spans, relations }, spans), categories);
}

/** It copies only the API's fields, since the server refuses any other, and omits empty layers. */
export const toApi = ({ spans, relations, categories }: Markup) => ({
  spans: spans.map(({ start, end, label, attributes, codes }): Schemas["SpanRequest"] => ({
    start,
    end,
    label,
    ...(attributes?.length ? { attributes: sortedIds(attributes) } : {}),
    ...(codes?.length ? { codes: [...codes].sort() } : {}),
  })),
  ...(relations?.length
    ? { relations: relations.map(({ head, tail, label }) => ({ head, tail, label })) }
    : {}),
  ...(categories?.length ? { categories: [...categories] } : {}),
});

export const sameMarkup = (a: Markup, b: Markup) =>
  JSON.stringify(toApi(a)) === JSON.stringify(toApi(b));

export const withoutSpans = <S extends Span>(markup: Markup<S>, removed: readonly S[]) =>
  withSpans(
    markup,
    markup.spans.filter((span) => !removed.includes(span)),
  );

/** The ids of the labels that the markup names, in every layer. */
export const labelsIn = ({ spans, relations = [], categories = [] }: Markup) =>
  sortedIds([
    ...spans.flatMap(({ label, attributes = [] }) => [label, ...attributes]),
    ...relations.map(({ label }) => label),
    ...categories,
  ]);

/** Replaces each label, in every layer. Whatever has a label that maps to undefined is left out. */
export function mapLabels<S extends Span>(
  markup: Markup<S>,
  map: (label: number) => number | undefined,
) {
  const mapIds = (ids: readonly number[]) => sortedIds(ids.flatMap((id) => map(id) ?? []));
  const mapItems = <T extends { label: number }>(items: readonly T[]) =>
    items.flatMap((item) => mapIds([item.label]).map((label) => ({ ...item, label })));
  const spans = mapItems(markup.spans).map((span) =>
    span.attributes ? { ...span, attributes: mapIds(span.attributes) } : span,
  );
  const others = {
    ...withCategories(markup, mapIds(markup.categories ?? [])),
    relations: mapItems(markup.relations ?? []),
  };
  return withSpans(others, spans, (old) => ({ ...old, label: map(old.label) ?? -1 }));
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
export function placeSpan<S extends Span>(
  markup: Markup<S>,
  span: S,
  previous?: S,
  displaced = displacedBy(markup, span, previous),
) {
  const kept = markup.spans.filter((other) => other !== previous && !displaced.includes(other));
  // `span` goes first, so that it is the one kept if it now equals another.
  return withSpans(markup, [span, ...kept], (old) => (old === previous ? span : old));
}
