/** Markup as a list of facts, in which one difference can be settled and the rest left alone. */
import { fromApi, type Markup, type Span, sameSpan } from "../markup";

/**
 * As in `nermodels/facts.py`: `span` alone is a span, with a `label` an attribute, with a `code` a
 * code, and with a `label` and a `tail` a relation. A `label` alone is a category.
 */
export interface Fact {
  span?: Span;
  label?: number;
  tail?: Span;
  code?: string;
}

export const bare = ({ start, end, label }: Span): Span => ({ start, end, label });
export const spansOf = ({ span, tail }: Fact) => [span ?? [], tail ?? []].flat();
export const isSpan = (fact: Fact) => fact.label === undefined && fact.code === undefined;

const spanKey = (span?: Span) => span && `${span.start},${span.end},${span.label}`;
export const factKey = (fact: Fact) =>
  `${spanKey(fact.span)} ${spanKey(fact.tail)} ${fact.label} ${JSON.stringify(fact.code)}`;

export function factsOf({ spans, relations = [], categories = [] }: Markup): Fact[] {
  const keys = spans.map(bare);
  return [
    ...spans.flatMap(({ attributes = [], codes = [] }, at) => [
      { span: keys[at] },
      ...attributes.map((label) => ({ span: keys[at], label })),
      ...codes.map((code) => ({ span: keys[at], code })),
    ]),
    ...relations.map(({ head, tail, label }) => ({ span: keys[head], label, tail: keys[tail] })),
    ...categories.map((label) => ({ label })),
  ];
}

/** The inverse of `factsOf`. What is said of a missing span is left out. */
export function factsToMarkup(given: readonly Fact[]): Markup {
  const facts = [...new Map(given.map((fact) => [factKey(fact), fact])).values()];
  const keys = facts.filter(isSpan).flatMap(spansOf);
  const position = (span: Span) => keys.findIndex((key) => sameSpan(key, span));
  const spans = keys.map((key) => {
    const said = facts.filter(({ span, tail }) => span && !tail && sameSpan(span, key));
    return {
      ...key,
      attributes: said.flatMap(({ label }) => label ?? []).sort((a, b) => a - b),
      codes: said.flatMap(({ code }) => code ?? []).sort(),
    };
  });
  const relations = facts.flatMap(({ span, label, tail }) =>
    span && label && tail ? { head: position(span), tail: position(tail), label } : [],
  );
  const categories = facts.flatMap(({ span, label }) => (span ? [] : (label ?? [])));
  return fromApi({ spans, relations, categories });
}
