/** YEDDA's command line: `2a3b` labels the next two characters `a` and the three after them `b`. */
import type { Extent, Span } from "../markup";
import { addSpans, type Draft, select } from "./draft";
import type { Text } from "./text";

export interface LabelKey {
  id: number;
  key: string;
}

export interface ParsedCommand {
  spans: Span[];
  cursor: number;
  /** The characters of a last count that has no key yet. */
  counted?: Extent;
  problem?: "syntax" | "range";
}

export const labelForKey = (labels: readonly LabelKey[], key: string) =>
  labels.find((label) => label.key.toLowerCase() === key.toLowerCase());

export function parseCommand(
  { command, cursor }: Draft,
  text: Text,
  labels: readonly LabelKey[],
): ParsedCommand {
  const spans: Span[] = [];
  if (!/^(-\d+|(\d+[^\d-])*\d*)$/.test(command)) return { spans, cursor, problem: "syntax" };
  let counted: Extent | undefined;
  for (const [, count, key] of command.matchAll(/(-?\d+)(\D?)/g)) {
    const to = text.step(cursor, Number(count));
    if (to === undefined) return { spans, cursor, problem: "range" };
    const extent = { start: Math.min(cursor, to), end: Math.max(cursor, to) };
    const label = key ? labelForKey(labels, key) : undefined;
    const term = text.trim(extent);
    if (label && term) spans.push({ ...term, label: label.id });
    if (!key) counted = extent;
    cursor = to;
  }
  return { spans, cursor, counted };
}

/** Runs the typed command. If any part of it is wrong, the draft stays as it is, command and all. */
export function runCommand(draft: Draft, text: Text, labels: readonly LabelKey[]): Draft {
  const { spans, cursor, problem } = parseCommand(draft, text, labels);
  if (problem) return draft;
  if (spans.length === 0) return select(draft, cursor);
  return addSpans(draft, spans, cursor);
}
