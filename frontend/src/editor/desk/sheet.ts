import type { Schemas } from "../../api/client";
import { type Draft, type Mark, openDraft, overlaps, spansOf, withMark } from "../draft";
import { Seen } from "../seen";
import { Text } from "../text";

export type Task = Schemas["Task"];
type Suggestion = Schemas["Suggestion"];

/** A sentence that has been shown. Its suggestions are fixed from then on. */
export interface Sheet {
  task: Task;
  draft: Draft;
  status: "open" | "saved" | "skipped";
  /** Colleagues have finished it since it was dealt. */
  taken?: boolean;
  /** The person knows that it is taken, and has chosen to answer it. */
  secondOpinion?: boolean;
  seconds: number;
  seen: Seen;
}

export function openSheet(task: Task, status: Sheet["status"]): Sheet {
  const draft = openDraft(task.spans ?? task.suggestions);
  return { task, draft, status, seconds: 0, seen: new Seen() };
}

/** Whether what is painted differs from the task. A typed command is painted too. */
export const isChanged = ({ task, draft }: Sheet) =>
  draft.command !== "" ||
  JSON.stringify(spansOf(draft)) !==
    JSON.stringify(spansOf(openDraft(task.spans ?? task.suggestions)));

/** Whether Enter saves the sheet. Otherwise it only moves on. */
export function enterSaves(sheet: Sheet) {
  if (sheet.status === "skipped") return sheet.draft.command !== "";
  const wanted = sheet.status === "open" && (!sheet.taken || sheet.secondOpinion);
  return wanted || isChanged(sheet);
}

export interface Term {
  text: string;
  label: number;
}

/** The terms that the person drew on a sheet. Held-out work must never become a suggestion. */
export function drawnTerms({ task, draft }: Sheet): Term[] {
  if (!task.assisted) return [];
  const text = new Text(task.text);
  const suggested = new Set(
    task.suggestions.map(({ start, end, label }) => `${start} ${end} ${label}`),
  );
  return draft.marks
    .filter(
      ({ start, end, label }) => end - start > 1 && !suggested.has(`${start} ${end} ${label}`),
    )
    .map(({ start, end, label }) => ({ text: text.slice(start, end), label }));
}

/**
 * Suggests terms that were drawn after the task was fetched. The next sentence is on the screen
 * before the server has heard of the last, so its lexicon is always that one sentence behind.
 */
export function withTerms(task: Task, terms: readonly Term[]): Task {
  if (!task.assisted || task.spans) return task;
  let marks: Mark[] = task.suggestions;
  let text: Text | undefined;
  for (const term of terms.filter((term) => task.text.includes(term.text))) {
    text ??= new Text(task.text);
    for (const place of text.occurrences(term.text)) {
      const gives = (mark: Mark) =>
        mark.start >= place.start && mark.end <= place.end && mark.source !== "accepted";
      if (marks.every((mark) => !overlaps(mark, place) || gives(mark))) {
        marks = withMark(marks, { ...place, label: term.label, source: "recent", confidence: 1 });
      }
    }
  }
  return { ...task, suggestions: marks as Suggestion[] };
}
