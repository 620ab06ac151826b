import type { Extent } from "../markup";

/** One `<mark>`. Elements cannot cross, so a span that crosses another is drawn in pieces. */
export interface Piece<S> extends Extent {
  span: S;
  inside: Piece<S>[];
}

/** Arranges spans as elements nest. Of two on one extent, the first given is the inner. */
export function markTree<S extends Extent>(spans: readonly S[]): Piece<S>[] {
  const pieces = spans.map((span) => ({ span, start: span.start, end: span.end }));
  return nest(pieces.reverse());
}

function nest<S>(given: Omit<Piece<S>, "inside">[]): Piece<S>[] {
  const row: Piece<S>[] = [];
  const waiting = [...given];
  const sort = () => waiting.sort((a, b) => a.start - b.start || b.end - a.end);
  sort();
  for (let outer = waiting.shift(); outer; outer = waiting.shift()) {
    const { end } = outer;
    const after = waiting.findIndex(({ start }) => start >= end);
    const touched = waiting.splice(0, after < 0 ? waiting.length : after);
    const inside = touched.map((piece) => ({ ...piece, end: Math.min(piece.end, end) }));
    row.push({ ...outer, inside: nest(inside) });
    const rests = touched.filter((piece) => piece.end > end);
    if (rests.length === 0) continue;
    waiting.unshift(...rests.map((piece) => ({ ...piece, start: end })));
    sort();
  }
  return row;
}

/** How many marks lie one within another inside these. */
export const depthOf = <S>(pieces: readonly Piece<S>[]): number =>
  pieces.reduce((deepest, { inside }) => Math.max(deepest, 1 + depthOf(inside)), 0);
