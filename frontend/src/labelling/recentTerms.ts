/**
 * Suggests the terms that the person has just drawn. The next sentence is on the screen before the
 * server has heard of the last, so the server's lexicon is always that one sentence behind.
 */
import type { Suggestion } from "../editor/suggestions";
import { Text } from "../editor/text";
import { contains, displacedBy, fromApi, placeSpan, sameSpan } from "../markup";
import { rememberCodes } from "../terminology/useEarlierCodes";
import type { ShownTask, Task } from "./shownTask";

const FROM_RECENT_TERMS = {
  confidence: 1,
  source: "recent",
  suggester: { kind: "recent", name: "recent", version: 0 },
} as const;

export interface RecentTerm {
  text: string;
  label: number;
  /** The sentence in which it was drawn. */
  sentence: number;
}

/** The terms that the person drew. Held-out work has none: it must never become a suggestion. */
export function drawnTerms({ task, draft }: ShownTask): RecentTerm[] {
  if (!task.assisted || task.spans_fixed) return [];
  const text = new Text(task.text);
  const drawn = draft.markup.spans.filter(
    (span) => span.end - span.start > 1 && !task.suggestions.some((other) => sameSpan(span, other)),
  );
  return drawn.map(({ start, end, label }) => ({
    text: text.slice(start, end),
    label,
    sentence: task.id,
  }));
}

/** Lets the next sentences offer the codes that the person has just given, unless held out. */
export function rememberDrawnCodes(project_id: number, { task, draft }: ShownTask) {
  const coded = draft.markup.spans.filter(({ codes }) => codes?.length);
  if (!task.assisted || coded.length === 0) return;
  const text = new Text(task.text);
  for (const { start, end, codes = [] } of coded)
    rememberCodes({ id: project_id }, text.slice(start, end), codes);
}

/** Adds the terms to a task's suggestions, except where that would displace a longer one. */
export function withRecentTerms(task: Task, terms: readonly RecentTerm[]): Task {
  const present = terms.filter((term) => task.text.includes(term.text));
  if (!task.assisted || task.spans || present.length === 0) return task;
  const text = new Text(task.text);
  let markup = fromApi(task.suggestions);
  for (const { text: words, label } of present) {
    for (const place of text.occurrences(words)) {
      const recent: Suggestion = { ...place, label, ...FROM_RECENT_TERMS };
      if (displacedBy(markup, recent).every((other) => contains(place, other)))
        markup = placeSpan(markup, recent);
    }
  }
  return { ...task, suggestions: [...markup.spans] };
}
