import { type Mark, openDraft } from "../draft";
import { isChanged, openSheet, type Sheet, type Task } from "./sheet";
import { stored, storedUnder, watchStorage } from "./storage";
import { Store } from "./store";

interface StoredDraft extends Pick<Task, "save_id" | "suggestions"> {
  /** Of the text, which is not stored. */
  length: number;
  marks: readonly Mark[];
  seconds: number;
  cursor?: number;
  command?: string;
  /** It differs from the task only in which suggestions are confirmed. */
  unchanged?: boolean;
}

/** Keeps a project's edits across a reload. `unsaved` lists the sentences that they have changed. */
export class Drafts extends Store<{ unsaved: number[] }> {
  private readonly prefix: string;

  constructor(owner: string, project_id: number) {
    super({ unsaved: [] });
    this.prefix = `${owner}/draft/${project_id}/`;
    this.read();
  }

  watch(signal: AbortSignal) {
    watchStorage(this.prefix, () => this.read(), signal);
  }

  /** Throws if the browser cannot store it. */
  keep(sheet: Sheet) {
    const { id, save_id, suggestions, text } = sheet.task;
    const { marks, cursor, command } = sheet.draft;
    const unchanged = !isChanged(sheet);
    this.list(id, !unchanged);
    const kept: StoredDraft = {
      save_id,
      suggestions,
      length: text.length,
      marks,
      seconds: sheet.seconds,
      unchanged,
      ...(command && { cursor, command }),
    };
    localStorage.setItem(this.prefix + id, JSON.stringify(kept));
  }

  forget(sentence: number) {
    localStorage.removeItem(this.prefix + sentence);
    this.list(sentence, false);
  }

  /** A sheet with the task's kept edits, unless it has been saved anew since they were made. */
  open(task: Task, status: Sheet["status"]): Sheet {
    const kept = stored<StoredDraft>(this.prefix + task.id);
    if (kept?.save_id !== task.save_id || kept.length !== task.text.length) {
      if (kept) this.forget(task.id);
      return openSheet(task, status);
    }
    const { suggestions, marks, seconds, cursor = 0, command = "" } = kept;
    const draft = { ...openDraft(marks), anchor: cursor, cursor, command };
    const sheet = { ...openSheet({ ...task, suggestions }, status), draft, seconds };
    this.list(task.id, isChanged(sheet));
    if (!isChanged(sheet) && !kept.unchanged) this.forget(task.id);
    return sheet;
  }

  private list(sentence: number, changed: boolean) {
    const { unsaved } = this.state;
    if (unsaved.includes(sentence) === changed) return;
    this.set({
      unsaved: changed ? [...unsaved, sentence] : unsaved.filter((id) => id !== sentence),
    });
  }

  private read() {
    const changed = storedUnder<StoredDraft>(this.prefix).filter(({ unchanged }) => !unchanged);
    this.set({ unsaved: changed.map(({ key }) => Number(key.slice(this.prefix.length))) });
  }
}
