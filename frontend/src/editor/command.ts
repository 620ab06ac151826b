/** YEDDA's command line: `2a3b` labels the next two characters `a` and the three after them `b`. */
import { change, type Draft, type Mark, select, withMark } from "./draft";
import type { Extent, Text } from "./text";

export interface Keyed {
  id: number;
  key: string;
}

export interface Plan {
  marks: Mark[];
  cursor: number;
  /** The characters of a last count that has no key yet. */
  counted?: Extent;
  problem?: "syntax" | "range";
}

export const labelForKey = (labels: readonly Keyed[], key: string) =>
  labels.find((label) => label.key.toLowerCase() === key.toLowerCase());

export function plan({ command, cursor }: Draft, text: Text, labels: readonly Keyed[]): Plan {
  const marks: Mark[] = [];
  if (!/^(-\d+|(\d+[^\d-])*\d*)$/.test(command)) return { marks, cursor, problem: "syntax" };
  let counted: Extent | undefined;
  for (const [, count, key] of command.matchAll(/(-?\d+)(\D?)/g)) {
    const to = text.step(cursor, Number(count));
    if (to === undefined) return { marks, cursor, problem: "range" };
    const extent = { start: Math.min(cursor, to), end: Math.max(cursor, to) };
    const label = key ? labelForKey(labels, key) : undefined;
    const term = text.trim(extent);
    if (label && term) marks.push({ ...term, label: label.id });
    if (!key) counted = extent;
    cursor = to;
  }
  return { marks, cursor, counted };
}

/** Carries out the command. One that cannot be carried out whole stays, to be corrected. */
export function run(draft: Draft, text: Text, labels: readonly Keyed[]): Draft {
  const { marks, cursor, problem } = plan(draft, text, labels);
  if (problem) return draft;
  if (marks.length === 0) return select(draft, cursor);
  return change(draft, marks.reduce(withMark, [...draft.marks]), cursor);
}
