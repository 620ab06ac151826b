import type { Schemas } from "../api/client";
import { type Draft, openDraft } from "../editor/draft";
import type { Rules } from "../editor/rules";
import { SeenText } from "../editor/seenText";
import type { SpanOrSuggestion } from "../editor/suggestions";
import { fromApi, type Markup, sameMarkup, toApi } from "../markup";

/** A sentence as the queue deals it: with its suggestions, or the spans to start from. */
export type Task = Schemas["Task"];

/** A task that has been on the screen, with the work on it. Its suggestions no longer change. */
export interface ShownTask {
  task: Task;
  /** What the draft is before any work: the task's markup, with the attributes' defaults. */
  start: Markup<SpanOrSuggestion>;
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
  /** The draft corrects a save that the server refused, and its save takes the place of that one. */
  corrects?: boolean;
  seconds: number;
  seen: SeenText;
}

const initialMarkup = (task: Task) =>
  fromApi(task.spans ? { ...task, spans: task.spans } : task.suggestions);

export function showTask(task: Task, status: ShownTask["status"]): ShownTask {
  const start = initialMarkup(task);
  return { task, start, draft: openDraft(start), status, seconds: 0, seen: new SeenText() };
}

/**
 * Gives the attributes' defaults to suggestions and requeued spans. The person's own save stays as
 * it is, and in a pass the server gives the defaults of the attributes that the pass is for.
 */
export function withDefaults(shown: ShownTask, rules: Rules): ShownTask {
  const { task, start, draft } = shown;
  if (rules.values.length === 0 || task.spans_fixed || (task.spans && !task.requeued)) return shown;
  const fill = rules.fillDefaults.bind(rules);
  const [undoStack, redoStack] = [draft.undoStack.map(fill), draft.redoStack.map(fill)];
  return {
    ...shown,
    start: fill(start),
    draft: { ...draft, markup: fill(draft.markup), undoStack, redoStack },
  };
}

/** The task with other markup, in every layer, as the person's own. */
export const withOwnMarkup = (
  task: Task,
  { spans, relations, categories }: Pick<Schemas["OwnWork"], "spans" | "relations" | "categories">,
  save_id: string | null = null,
): Task => ({ ...task, spans, relations, categories, save_id, requeued: false });

/** The task as it stands once this markup is saved. */
export function asSaved(
  { task, seconds, spansVersion }: ShownTask,
  body: Parameters<typeof withOwnMarkup>[1] & { save_id?: string | null },
): ShownTask {
  const saved = showTask(withOwnMarkup(task, body, body.save_id), "saved");
  return { ...saved, seconds, spansVersion };
}

/** Whether what is painted differs from the task. A typed command is painted too. */
export const isChanged = ({ start, draft }: ShownTask) =>
  draft.command !== "" || !sameMarkup(draft.markup, start);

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
    pass_from: task.pass_from,
    unless_taken: task.save_id === null && !shown.secondOpinion,
  } satisfies Schemas["SaveRequest"];
}
