/** Finding what a person saved earlier, on the server or still in the outbox. */
import { api, ok } from "../api/client";
import { isNotFound, type Outbox } from "../outbox/outbox";
import { t } from "../ui";
import type { Task } from "./shownTask";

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

/** A sentence with the person's latest spans. An unsent save can be opened with no network. */
export async function fetchOwnTask(
  outbox: Outbox,
  project_id: number,
  sentence_id: number,
): Promise<Task> {
  const unsent = outbox.lastSave(sentence_id);
  const own = unsent && {
    spans: unsent.body.spans,
    save_id: unsent.body.save_id ?? null,
    note: "",
    spans_fixed: false,
    requeued: false,
  };
  try {
    const params = { path: { project_id, sentence_id } };
    const path = "/api/projects/{project_id}/sentences/{sentence_id}/annotation";
    return { ...(await ok(api.GET(path, { params }))), ...own };
  } catch (error) {
    if (unsent && own) {
      const { text, body } = unsent;
      const suggestions = body.suggested ?? [];
      // An entry does not say whether its sentence is held out, but a held-out one has no suggestions.
      const assisted = suggestions.length > 0;
      const unknown = { role: "", surroundings: [], flags: [] };
      return { id: sentence_id, text, suggestions, assisted, ...unknown, ...own };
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
