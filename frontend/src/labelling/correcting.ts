import { type Markup, overlaps, type Span, sameSpan, withRelations, withSpans } from "../markup";

/**
 * A person's refused markup, with whatever the server's has in the layers where theirs is empty.
 * The server's spans stay too, except where the person drew others.
 */
export function withUnseenLayers(own: Markup, server: Markup): Markup {
  const either = <T>(ours?: readonly T[], theirs?: readonly T[]) => (ours?.length ? ours : theirs);
  const completed = own.spans.map((span): Span => {
    const theirs = server.spans.find((other) => sameSpan(other, span));
    const attributes = either(span.attributes, theirs?.attributes);
    return { ...span, attributes, codes: either(span.codes, theirs?.codes) };
  });
  const unseen = server.spans.filter((span) => !own.spans.some((other) => overlaps(other, span)));
  const [ours, theirs] = [own, server].map((it) => withSpans(it, [...completed, ...unseen]));
  const relations = [...(ours?.relations ?? []), ...(theirs?.relations ?? [])];
  const categories = either(own.categories, server.categories);
  return withRelations({ spans: ours?.spans ?? [], categories }, relations);
}
