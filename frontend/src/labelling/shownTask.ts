import type { Schemas } from "../api/client";
import { type Draft, openDraft } from "../editor/draft";
import { SeenText } from "../editor/seenText";
import { fromApi, sameMarkup, toApi } from "../markup";

/** A sentence as the queue deals it: with its suggestions, or the spans to start from. */
export type Task = Schemas["Task"];

/** A task that has been on the screen, with the work on it. Its suggestions no longer change. */
export interface ShownTask {
  task: Task;
  draft: Draft;
  status: "open" | "saved" | "skipped";
  /** Colleagues have finished the sentence since it was dealt. */
  taken?: boolean;
  /** The person knows that it is taken, and has chosen to answer it. */
  secondOpinion?: boolean;
  /**
   * If the draft began from stored spans, the version of the labels at which they were fetched.
   * They lack the spans of any label that was deleted at that time.
   */
  spansVersion?: number;
  seconds: number;
  seen: SeenText;
}

export const initialMarkup = (task: Task) =>
  fromApi(task.spans ? { ...task, spans: task.spans } : task.suggestions);

export function showTask(task: Task, status: ShownTask["status"]): ShownTask {
  return { task, draft: openDraft(initialMarkup(task)), status, seconds: 0, seen: new SeenText() };
}

/** The task as it stands once these spans are saved. */
export function asSaved(
  { task, seconds, spansVersion }: ShownTask,
  { spans, save_id = null }: { spans: Schemas["Span"][]; save_id?: string | null },
): ShownTask {
  const saved = showTask({ ...task, spans, save_id, requeued: false }, "saved");
  return { ...saved, seconds, spansVersion };
}

/** Whether what is painted differs from the task. A typed command is painted too. */
export const isChanged = ({ task, draft }: ShownTask) =>
  draft.command !== "" || !sameMarkup(draft.markup, initialMarkup(task));

/** Whether Enter saves the task. Otherwise it only moves on. */
export function enterSaves(shown: ShownTask) {
  if (shown.status === "skipped") return shown.draft.command !== "";
  const wanted = shown.status === "open" && (!shown.taken || shown.secondOpinion);
  return wanted || isChanged(shown);
}

/** The body of a save. `labelsVersion` is that of the labels on offer when the task was shown. */
export function saveRequest(shown: ShownTask, save_id: string, labelsVersion: number) {
  const { task, draft, seconds, spansVersion = labelsVersion } = shown;
  return {
    ...toApi(draft.markup),
    save_id,
    base: task.save_id,
    suggested: task.suggestions,
    seconds,
    // The server carries over the spans that this version hid, so it must not be too new.
    labels_version: Math.min(labelsVersion, spansVersion),
    completes: task.requeued && task.spans ? toApi(initialMarkup(task)) : undefined,
    unless_taken: task.save_id === null && !shown.secondOpinion,
  } satisfies Schemas["SaveRequest"];
}
