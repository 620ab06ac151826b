import { openDraft } from "../editor/draft";
import type { Rules } from "../editor/rules";
import type { SpanOrSuggestion } from "../editor/suggestions";
import { fromApi, type Markup } from "../markup";
import { readStored, readStoredUnder, watchStorage } from "../state/localStorage";
import { Store } from "../state/store";
import { isChanged, type ShownTask, showTask, type Task, withDefaults } from "./shownTask";

/** Browsers hold drafts from earlier releases, so a field may be added here but not renamed. */
interface StoredDraft extends Pick<Task, "save_id" | "suggestions">, Omit<Markup, "spans"> {
  /** The length of the text, which is not stored. */
  length: number;
  /** The draft's spans, without their ids. */
  marks: readonly SpanOrSuggestion[];
  spansVersion?: number;
  seconds: number;
  cursor?: number;
  command?: string;
  /** The draft differs from the task only in which suggestions are confirmed. */
  unchanged?: boolean;
}

/** Keeps a project's edits across a reload. `unsaved` lists the sentences that they have changed. */
export class DraftStore extends Store<{ unsaved: number[] }> {
  private readonly prefix: string;

  constructor(userPrefix: string, project_id: number) {
    super({ unsaved: [] });
    this.prefix = `${userPrefix}/draft/${project_id}/`;
    this.read();
  }

  /** Follows other tabs' changes until `signal` aborts. */
  watch(signal: AbortSignal) {
    watchStorage(this.prefix, () => this.read(), signal);
  }

  /** Throws if the browser cannot store the draft. */
  keep(shown: ShownTask) {
    const { id, save_id, suggestions, text } = shown.task;
    const { markup, cursor, command } = shown.draft;
    const unchanged = !isChanged(shown);
    this.setUnsaved(id, !unchanged);
    const stored: StoredDraft = {
      save_id,
      suggestions,
      length: text.length,
      marks: markup.spans.map(({ id: _, ...span }) => span),
      relations: markup.relations,
      categories: markup.categories,
      spansVersion: shown.spansVersion,
      seconds: shown.seconds,
      unchanged,
      ...(command && { cursor, command }),
    };
    localStorage.setItem(this.prefix + id, JSON.stringify(stored));
  }

  has(sentence: number) {
    return localStorage.getItem(this.prefix + sentence) !== null;
  }

  forget(sentence: number) {
    localStorage.removeItem(this.prefix + sentence);
    this.setUnsaved(sentence, false);
  }

  /**
   * Shows a task that was fetched at `labelsVersion`. It gets its stored draft, unless the sentence
   * has been saved anew since that was made.
   */
  open(task: Task, status: ShownTask["status"], labelsVersion: number, rules: Rules): ShownTask {
    const fetchedAt = task.spans ? labelsVersion : undefined;
    const stored = readStored<StoredDraft>(this.prefix + task.id);
    if (stored?.save_id !== task.save_id || stored.length !== task.text.length) {
      if (stored) this.forget(task.id);
      return withDefaults({ ...showTask(task, status), spansVersion: fetchedAt }, rules);
    }
    const { suggestions, marks, seconds, spansVersion = fetchedAt } = stored;
    const { relations, categories, cursor = 0, command = "" } = stored;
    const markup = fromApi({ spans: marks, relations, categories });
    const draft = { ...openDraft(markup), anchor: cursor, cursor, command };
    const opened = showTask({ ...task, suggestions }, status);
    const shown = withDefaults({ ...opened, draft, seconds, spansVersion }, rules);
    const changed = isChanged(shown);
    this.setUnsaved(task.id, changed);
    if (!changed && !stored.unchanged) this.forget(task.id);
    return shown;
  }

  private setUnsaved(sentence: number, changed: boolean) {
    const { unsaved } = this.state;
    if (unsaved.includes(sentence) === changed) return;
    this.set({
      unsaved: changed ? [...unsaved, sentence] : unsaved.filter((id) => id !== sentence),
    });
  }

  private read() {
    const changed = readStoredUnder<StoredDraft>(this.prefix).filter(({ unchanged }) => !unchanged);
    this.set({ unsaved: changed.map(({ key }) => Number(key.slice(this.prefix.length))) });
  }
}
