/** Where spans and their names are drawn. The room for them depends only on the project's layers. */
import { type Extent, overlaps } from "../markup";
import type { Box } from "./geometry";
import type { Rules } from "./rules";

/** The height of a row of names, in pixels. */
export const ROW = 17;
/** The room above each line for the arcs of relations. */
export const ARC_ROOM = 46;
/** How much higher a span's box is than the boxes inside it. */
const RISE = 3;
/** Between two names. */
const GAP = 2;
/** How far a name may stand out beside the text. */
const MARGIN = 14;
/** A name is never cut shorter than this, so that it can be clicked. */
const NARROWEST = 22;
/** By how much two names may miss fitting side by side, and be moved apart rather than down. */
const SLACK = 12;

export interface LineMetrics {
  fontSize: number;
  /** Half the height of a span's box. */
  half: number;
  /** Of names, under each line. */
  rows: number;
  lineHeight: number;
  /** How far the names reach into the next line, beyond the edge of a name's own padding. */
  overhang: number;
}

export function lineMetrics({ nesting, values, codes, relations }: Rules): LineMetrics {
  const hasArcs = relations.length > 0;
  const rows = Math.min(3, 1 + [nesting, values.length, codes].filter(Boolean).length);
  // Smaller type keeps more of a relation's two ends on the screen together.
  const [fontSize, half] = hasArcs ? [20, 14] : [24, 17];
  const lineHeight = 2 * half + rows * ROW + (hasArcs ? ARC_ROOM : 9);
  const overhang = Math.max(0, half + rows * ROW - lineHeight / 2 - 4);
  return { fontSize, half, rows, lineHeight, overhang };
}

/** For each of the sorted spans: 0, or one more than the level of any shorter span that it overlaps. */
export function nestingLevels(spans: readonly Extent[]) {
  const levels = spans.map(() => 0);
  if (spans.every((span, at) => (spans[at - 1]?.end ?? 0) <= span.start)) return levels;
  const shortestFirst = [...spans.entries()].sort(
    ([, a], [, b]) => a.end - a.start - (b.end - b.start),
  );
  for (const [done, [at, span]] of shortestFirst.entries()) {
    const inside = shortestFirst.slice(0, done).filter(([, other]) => overlaps(other, span));
    levels[at] = Math.max(-1, ...inside.map(([other]) => levels[other] ?? 0)) + 1;
  }
  return levels;
}

export const riseOf = (level: number) => Math.min(level, 2) * RISE;

/** A name, or a row of values or codes, under a span's first `box`. `placeNames` moves and cuts it. */
export interface Name {
  box: Box;
  /** The row just under its span's box, or one further down if that is taken. */
  row: number;
  /** It is one of several rows under its span, which must stay in their order. */
  keepsRow: boolean;
  left: number;
  width: number;
}

export const sameLine = (a: Box, b: Box) => Math.abs(a.middle - b.middle) < 8;

/** Places names, which come in the order of their spans, so that none covers another. */
export function placeNames(names: readonly Name[], rows: number, textWidth: number) {
  const lines: Name[][] = [];
  for (const name of names) {
    const line = lines.at(-1);
    if (line?.[0] && sameLine(line[0].box, name.box)) line.push(name);
    else lines.push([name]);
  }
  for (const line of lines) {
    if (rows > 1) chooseRows(line, rows, textWidth);
    for (let row = 0; row < rows; row++)
      fitRow(
        line.filter((name) => name.row === row),
        textWidth,
        rows > 1 ? SLACK + GAP : 0,
      );
  }
}

/** Gives each name the first row where it has room, or else the row where it covers least. */
function chooseRows(line: readonly Name[], rows: number, textWidth: number) {
  for (const name of line) name.left = Math.min(name.left, textWidth + MARGIN - GAP - name.width);
  const placed = line.filter(({ keepsRow }) => keepsRow);
  // Outer spans go first, because fewer rows are open to them.
  for (const name of line.filter(({ keepsRow }) => !keepsRow).sort((a, b) => b.row - a.row)) {
    const covered = (other: Name) =>
      Math.min(name.left + name.width, other.left + other.width) - Math.max(name.left, other.left);
    const costs = Array.from({ length: rows - name.row }, (_, down) =>
      placed
        .filter((other) => other.row === name.row + down)
        .reduce((sum, other) => sum + Math.max(0, covered(other) - SLACK), 0),
    );
    name.row += costs.indexOf(Math.min(...costs));
    placed.push(name);
  }
}

/**
 * A name starts under its span. Short of room, it starts earlier, then pushes the next name by up
 * to `slack`, and only then is it cut.
 */
function fitRow(row: readonly Name[], textWidth: number, slack: number) {
  let free = -MARGIN;
  for (const [at, name] of row.entries()) {
    const { box } = name;
    const next = row[at + 1]?.box.left;
    // Spans that begin together share the room under them.
    const limit =
      (next === undefined ? textWidth + MARGIN : Math.max(next, box.left + box.width / 2)) - GAP;
    name.width = Math.min(name.width, Math.max(NARROWEST, limit + slack - free));
    name.left = Math.max(free, Math.min(box.left, limit - name.width));
    free = name.left + name.width + GAP;
  }
}
