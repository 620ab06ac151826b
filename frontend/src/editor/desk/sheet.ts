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
  /** Whether it is saved, so that Enter has nothing to send unless it is changed. */
  done: boolean;
  seconds: number;
  seen?: Seen;
}

export const isChanged = ({ task, draft }: Sheet) =>
  JSON.stringify(spansOf(draft)) !==
  JSON.stringify(spansOf(openDraft(task.spans ?? task.suggestions)));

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

/** Keeps edits that are not yet saved across a reload. It stores offsets, and no text. */
export class Drafts {
  constructor(private readonly prefix: string) {}

  keep({ task, draft, seconds }: Sheet) {
    const { save_id, suggestions, text } = task;
    const kept = { save_id, suggestions, length: text.length, marks: draft.marks, seconds };
    localStorage.setItem(`${this.prefix}/${task.id}`, JSON.stringify(kept));
  }

  forget(task: Task) {
    localStorage.removeItem(`${this.prefix}/${task.id}`);
  }

  open(task: Task, done: boolean): Sheet {
    const kept = JSON.parse(localStorage.getItem(`${this.prefix}/${task.id}`) ?? "null");
    if (kept?.save_id !== task.save_id || kept.length !== task.text.length) {
      return {
        task,
        draft: openDraft(task.spans ?? task.suggestions),
        done,
        seconds: 0,
        seen: new Seen(),
      };
    }
    const { suggestions, marks, seconds } = kept;
    return {
      task: { ...task, suggestions },
      draft: openDraft(marks),
      done,
      seconds,
      seen: new Seen(),
    };
  }
}
