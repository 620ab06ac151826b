/** Finding what a person saved earlier, on the server or still in the outbox. */
import { api, ok } from "../api/client";
import { isNotFound, type Outbox } from "../outbox/outbox";
import { t } from "../ui";
import { type Task, withOwnMarkup } from "./shownTask";

/** The sentence that the person saved last, apart from those `shown`. */
export async function findEarlierWork(outbox: Outbox, project_id: number, shown: number[]) {
  const unsent = outbox.state.entries.filter(
    ({ kind, project, sentence }) =>
      kind === "save" && project === project_id && !shown.includes(sentence),
  );
  if (unsent.length > 0) return unsent.at(-1)?.sentence;
  const params = { path: { project_id }, query: { limit: Math.min(200, shown.length + 1) } };
  const saved = await ok(api.GET("/api/projects/{project_id}/my-work", { params }));
  return saved.find(({ id }) => !shown.includes(id))?.id;
}

/** A sentence as the server has it, whatever is still in the outbox. */
export function fetchTask(project_id: number, sentence_id: number) {
  const params = { path: { project_id, sentence_id } };
  return ok(api.GET("/api/projects/{project_id}/sentences/{sentence_id}/annotation", { params }));
}

/** A sentence with the person's latest markup. An unsent save can be opened with no network. */
export async function fetchOwnTask(
  outbox: Outbox,
  project_id: number,
  sentence_id: number,
): Promise<Task> {
  const unsent = outbox.lastSave(sentence_id);
  const withUnsent = (task: Task) =>
    unsent ? { ...withOwnMarkup(task, unsent.body, unsent.body.save_id), note: "" } : task;
  try {
    return withUnsent(await fetchTask(project_id, sentence_id));
  } catch (error) {
    if (unsent) {
      const { text, body, spansFixed = false } = unsent;
      const suggestions = body.suggested ?? [];
      // An entry does not say whether its sentence is held out, but a held-out one has no suggestions.
      const assisted = suggestions.length > 0;
      const unknown = { role: "", surroundings: [], flags: [], note: "" };
      const unsaved = { spans: null, save_id: null, requeued: false, spans_fixed: spansFixed };
      return withUnsent({ id: sentence_id, text, suggestions, assisted, ...unknown, ...unsaved });
    }
    if (!isNotFound(error)) throw error;
    throw new Error(
      t(
        "That sentence is no longer yours to label. It was removed, or has gone back to the others.",
        "这句话已不归您标注：它已被移除，或已交还给其他人。",
      ),
    );
  }
}
