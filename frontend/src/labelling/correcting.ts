/** What the editor opens with when the server has refused a save for what it holds. */
import type { Rules } from "../editor/rules";
import {
  fromApi,
  type Markup,
  overlaps,
  type Span,
  sameSpan,
  withRelations,
  withSpans,
} from "../markup";
import type { OutboxEntry } from "../outbox/outbox";
import type { ShownTask } from "./shownTask";

/** `own` is the person's latest version, and `shown` has the server's. */
export function markupToCorrect(
  own: Markup,
  { task, start }: ShownTask,
  { refusal }: OutboxEntry,
  rules: Rules,
) {
  // A 409 says that the save would have erased what its page could not show, or changed fixed spans.
  const isBehind = refusal?.status === 409 && task.spans;
  const markup = isBehind ? withUnseenLayers(fromApi(own), start) : fromApi(own);
  if (!task.spans_fixed) return rules.fillDefaults(markup);
  return withSpans(
    markup,
    start.spans.map((span) => markup.spans.find((it) => sameSpan(it, span)) ?? span),
  );
}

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
