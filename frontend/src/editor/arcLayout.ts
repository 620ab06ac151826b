/**
 * Routes for the arcs of relations. An arc rises from its head into a lane above the line, and
 * comes down on its tail. To reach another line it runs through a lane in the nearer margin, so no
 * arc crosses any text. Arcs with one tail share their lanes, like the branches of a tree: most
 * relations in a dense sentence lead to a few diseases or drugs.
 */
import type { Box } from "./geometry";

/** Above a span's box: the lowest lane, the highest, and the most room between two, in pixels. */
const [LOWEST, HIGHEST, LANE_GAP] = [11, 33, 12];
/** The same, for the lanes beside the text. */
const [NEAREST, FURTHEST, MARGIN_GAP] = [9, 37, 7];
const CORNER = 5;
/** The room that two things in one lane keep between them. */
const CLEARANCE = 6;

export type Point = [x: number, y: number];

/** Where arcs may meet a span. `rise` is how far its box stands above a plain one. */
export interface Anchor extends Box {
  rise: number;
}

export interface Link {
  head: Anchor;
  tail: Anchor;
}

/** A stretch of one lane. */
interface Run {
  from: number;
  to: number;
  lane: number;
}

const clash = (a: Omit<Run, "lane">, b: Omit<Run, "lane">) =>
  a.from < b.to + CLEARANCE && b.from < a.to + CLEARANCE;

/** The runs above one line, or in one margin. Each tail has at most one. */
class Lanes {
  private readonly runs = new Map<Anchor, Run>();
  private count = 1;

  extend(tail: Anchor, ...places: number[]) {
    const run = this.runs.get(tail);
    const all = run ? [run.from, run.to, ...places] : places;
    this.runs.set(tail, { from: Math.min(...all), to: Math.max(...all), lane: 0 });
  }

  /** Shorter runs get the inner lanes, so that they lie within the longer ones and cross less. */
  assign() {
    const runs = [...this.runs.values()].sort((a, b) => a.to - a.from - (b.to - b.from));
    for (const [done, run] of runs.entries()) {
      const taken = runs.slice(0, done).filter((other) => clash(run, other));
      while (taken.some(({ lane }) => lane === run.lane)) run.lane++;
      this.count = Math.max(this.count, run.lane + 1);
    }
  }

  /** How far out a tail's lane is. Many lanes move closer together, and never take more room. */
  offset(tail: Anchor, first: number, last: number, gap: number) {
    const lane = this.runs.get(tail)?.lane ?? 0;
    return first + lane * Math.min(gap, (last - first) / Math.max(1, this.count - 1));
  }
}

function getOrAdd<K, V>(map: Map<K, V>, key: K, make: () => V) {
  const value = map.get(key) ?? make();
  map.set(key, value);
  return value;
}

/** The corners of each link's arc. Links that meet at a span must share its `Anchor` object. */
export function routeArcs(
  links: readonly Link[],
  { width, half, lineHeight }: { width: number; half: number; lineHeight: number },
): Point[][] {
  const lineOf = ({ middle }: Anchor) => Math.floor(middle / lineHeight);
  const centre = (anchor: Anchor) => anchor.left + anchor.width / 2;
  const crossing = links.filter(({ head, tail }) => lineOf(head) !== lineOf(tail));

  const leaning = new Map<Anchor, number>();
  for (const { head, tail } of crossing)
    leaning.set(tail, (leaning.get(tail) ?? 0) + centre(head) + centre(tail) - width);
  const marginOf = (tail: Anchor) => ((leaning.get(tail) ?? 0) > 0 ? width : 0);

  // The arcs at one span stand apart, each on the side towards which it goes.
  const ports = new Map<Anchor, Map<Anchor, number>>();
  for (const { head, tail } of links) {
    const margin = lineOf(head) === lineOf(tail) ? undefined : marginOf(tail);
    getOrAdd(ports, head, () => new Map()).set(tail, margin ?? centre(tail));
    getOrAdd(ports, tail, () => new Map()).set(tail, margin ?? centre(head));
  }
  function portOf(anchor: Anchor, tail: Anchor) {
    const sorted = [...(ports.get(anchor) ?? [])].sort(([, a], [, b]) => a - b);
    const at = sorted.findIndex(([other]) => other === tail);
    return anchor.left + (anchor.width * (at + 1)) / (sorted.length + 1);
  }

  const [lines, margins] = [new Map<number, Lanes>(), new Map<number, Lanes>()];
  const above = (anchor: Anchor) => getOrAdd(lines, lineOf(anchor), () => new Lanes());
  const beside = (tail: Anchor) => getOrAdd(margins, marginOf(tail), () => new Lanes());
  for (const { head, tail } of links)
    for (const end of [head, tail]) above(end).extend(tail, portOf(end, tail));
  for (const { head, tail } of crossing) {
    for (const end of [head, tail]) above(end).extend(tail, marginOf(tail));
    beside(tail).extend(tail, lineOf(head) * lineHeight, lineOf(tail) * lineHeight);
  }
  for (const lanes of [...lines.values(), ...margins.values()]) lanes.assign();

  return links.map(({ head, tail }) => {
    const [start, end] = [head, tail].map((anchor) => {
      const [x, top] = [portOf(anchor, tail), anchor.middle - half];
      const lane = top - above(anchor).offset(tail, LOWEST, HIGHEST, LANE_GAP);
      return { x, top: top - anchor.rise, lane };
    }) as [End, End];
    const out = beside(tail).offset(tail, NEAREST, FURTHEST, MARGIN_GAP);
    const margin = marginOf(tail) > 0 ? width + out : -out;
    const detour = lineOf(head) === lineOf(tail) ? [] : [start.lane, end.lane];
    return [
      [start.x, start.top],
      [start.x, start.lane],
      ...detour.map((y): Point => [margin, y]),
      [end.x, end.lane],
      [end.x, end.top],
    ];
  });
}

type End = { x: number; top: number; lane: number };

/** An SVG path through points that are joined by level and upright lines, with round corners. */
export function roundedPath(points: readonly Point[]) {
  const towards = ([x, y]: Point, [toX, toY]: Point) => {
    const step = (distance: number) => Math.max(-CORNER, Math.min(CORNER, distance / 2));
    return `${x + step(toX - x)} ${y + step(toY - y)}`;
  };
  const steps = points.map((point, at) => {
    const [before, after] = [points[at - 1], points[at + 1]];
    if (!before || !after) return `${before ? "L" : "M"}${point.join(" ")}`;
    return `L${towards(point, before)}Q${point.join(" ")} ${towards(point, after)}`;
  });
  return steps.join("");
}

/** The height of an arc's name, which stands just above its lane. */
const CAPTION_HEIGHT = 12;

/**
 * Where each arc's name begins, near its head, or undefined if it would cover another name or one
 * of these arcs. With `mayCoverArcs`, only names count.
 */
export function placeCaptions(
  arcs: readonly { points: readonly Point[]; captionWidth: number }[],
  textWidth: number,
  mayCoverArcs: boolean,
) {
  const taken = mayCoverArcs ? [] : arcs.flatMap(({ points }) => levelStretches(points));
  const placed: typeof taken = [];
  return arcs.map(({ points, captionWidth }): Point | undefined => {
    const [x = 0, y = 0] = points[1] ?? [];
    const reach = (points[2]?.[0] ?? 0) - x;
    const fits = Math.abs(reach) >= captionWidth + CLEARANCE;
    const onArc = reach > 0 ? x + 3 : x - 3 - captionWidth;
    const left = fits ? onArc : x + (reach - captionWidth) / 2;
    const from = Math.max(-CORNER, Math.min(left, textWidth + CORNER - captionWidth));
    const caption = { from, to: from + captionWidth, y };
    const isCovered =
      taken.some((it) => it.y < y - 1 && it.y > y - CAPTION_HEIGHT - 1 && clash(it, caption)) ||
      placed.some((it) => Math.abs(it.y - y) < CAPTION_HEIGHT && clash(it, caption));
    if (isCovered) return undefined;
    placed.push(caption);
    return [from, y];
  });
}

const levelStretches = (points: readonly Point[]) =>
  points.flatMap(([x, y], at) => {
    const next = points[at + 1];
    return next?.[1] === y ? { from: Math.min(x, next[0]), to: Math.max(x, next[0]), y } : [];
  });
