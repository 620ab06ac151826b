import type { Schemas } from "../api/client";
import type { Project } from "../app/project";
import { type Draft, openDraft } from "../editor/draft";
import { Rules } from "../editor/rules";
import { type Outbox, type OutboxEntry, type OutboxRequest, uuid } from "../outbox/outbox";
import { Store } from "../state/store";
import { t } from "../ui";
import { markupToCorrect } from "./correcting";
import { DraftStore } from "./draftStore";
import { fetchOwnTask, fetchTask, findEarlierWork } from "./ownWork";
import { drawnTerms, rememberDrawnCodes } from "./recentTerms";
import {
  asSaved,
  enterSaves,
  type ShownTask,
  saveRequest,
  type Task,
  withDefaults,
} from "./shownTask";
import { Stopwatch } from "./stopwatch";
import { TaskBuffer } from "./taskBuffer";
import * as taskHistory from "./taskHistory";

interface State extends taskHistory.TaskHistory {
  /** Why the queue has no sentence for the person. */
  empty?: Schemas["Queue"]["empty"];
  /** The server's latest. The page fetches the project again if its own are older. */
  labelsVersion: number;
  guidelinesVersion: number;
  /** Why no sentences can be fetched. */
  fetchError?: Error;
  /** Why the last action did nothing. */
  error?: Error;
}

const CANNOT_STORE = t(
  "The browser cannot store your work, so it is not saved. Free some disk space and try again.",
  "浏览器无法存储您的工作，因此尚未保存。请释放磁盘空间后重试。",
);

/**
 * The labelling page's state, and what the person can do there. No action waits for the network:
 * tasks come from the `TaskBuffer`, and saves go to the `Outbox`.
 */
export class LabellingStore extends Store<State> {
  readonly drafts: DraftStore;
  readonly buffer: TaskBuffer;
  /** The page keeps it that of the latest schema. */
  rules: Rules;
  private readonly project_id: number;
  private readonly stopwatch = new Stopwatch();

  constructor(
    project: Project,
    private readonly outbox: Outbox,
  ) {
    const { id, labels_version: labelsVersion, guidelines_version: guidelinesVersion } = project;
    super({ tasks: [], position: 0, labelsVersion, guidelinesVersion });
    this.project_id = id;
    this.rules = new Rules(project);
    this.drafts = new DraftStore(outbox.storagePrefix, id);
    this.buffer = new TaskBuffer(id, outbox, {
      heldSentences: () => taskHistory.sentenceIds(this.state).slice(this.state.position),
      onQueue: (queue, held) => this.onQueue(queue, held),
      onError: (fetchError) => this.set({ fetchError }),
    });
  }

  private get shown() {
    return taskHistory.currentTask(this.state);
  }

  /** Works until `signal` aborts, beginning with the sentence `first` if it is given. */
  async start(signal: AbortSignal, first?: number) {
    this.outbox.listen(signal, {
      sendSave: (entry, send) => this.buffer.saveAndRefill(entry, send),
      onDelivered: (entry) => this.buffer.refillAfter(entry),
      onDiscarded: (entry) => this.onDiscarded(entry),
      open: ({ project, sentence }) => {
        if (project === this.project_id) void this.open(sentence);
        return project === this.project_id;
      },
    });
    this.drafts.watch(signal);
    this.buffer.start(signal);
    if (first) await this.open(first);
    void this.buffer.refill();
  }

  edit(draft: Draft) {
    const before = this.shown;
    if (!before) return;
    const redrawn = draft.markup !== before.draft.markup;
    const status = redrawn && before.status === "skipped" ? "open" : before.status;
    const shown = { ...this.withElapsedTime(before), draft, status };
    this.update(shown);
    if (redrawn || draft.command !== before.draft.command)
      this.tryToStore(() => this.drafts.keep(shown));
  }

  /** Saves what is painted, if Enter should, and moves on. True if one more sentence is labelled. */
  save(labelsVersion: number) {
    if (!this.shown) return false;
    const shown = this.withElapsedTime(this.shown);
    if (!enterSaves(shown)) {
      this.skip();
      return false;
    }
    const body = saveRequest(shown, uuid(), labelsVersion);
    if (!this.enqueue(shown.task, { kind: "save", body }, shown.corrects)) return false;
    this.drafts.forget(shown.task.id);
    this.buffer.addRecentTerms(drawnTerms(shown));
    rememberDrawnCodes(this.project_id, shown);
    this.advance(asSaved(shown, body));
    return shown.task.save_id === null;
  }

  /** Moves on without saving. Any changes stay among the unsaved drafts. */
  skip() {
    const { shown } = this;
    if (!shown) return;
    if (shown.status !== "open") this.advance(shown);
    else if (this.enqueue(shown.task, { kind: "skip" }))
      this.advance({ ...shown, status: "skipped" });
  }

  discardAndSkip() {
    if (this.shown) this.discardChanges([this.shown.task.id]);
    this.skip();
  }

  /** Takes up a skipped or taken sentence after all, so that Enter saves it. */
  resume() {
    const { shown } = this;
    if (shown) this.update({ ...shown, status: "open", secondOpinion: shown.taken });
  }

  discardChanges(sentences: number[]) {
    for (const id of sentences) this.drafts.forget(id);
    const reset = (shown: ShownTask) =>
      sentences.includes(shown.task.id) ? { ...shown, draft: openDraft(shown.start) } : shown;
    this.set({ ...taskHistory.mapTasks(this.state, reset), error: undefined });
  }

  flag(text: string) {
    const { shown } = this;
    if (!shown) return;
    const { task } = shown;
    if (!this.enqueue(task, { kind: "flag", body: { text, is_flag: true } })) return;
    // The server keeps an open flag once, however often it is made.
    if (task.flags.some((flag) => flag.text === text && !flag.answered_at)) return;
    const created_at = new Date().toISOString();
    const flag = { text, created_at, reply: "", answered_by: null, answered_at: null };
    this.update({ ...shown, task: { ...task, flags: [...task.flags, flag] } });
  }

  /** Goes back through the history, and then through what the person saved before it. */
  async back() {
    if (this.state.position > 0) return this.goTo(this.state.position - 1);
    const shown = taskHistory.sentenceIds(this.state);
    await this.fetchAndShow(() => findEarlierWork(this.outbox, this.project_id, shown));
  }

  /** Shows a sentence that the person has been dealt, now or earlier. */
  async open(sentence: number) {
    const position = taskHistory.sentenceIds(this.state).indexOf(sentence);
    const isStale = this.outbox.toCorrect(sentence) && !this.state.tasks[position]?.corrects;
    if (position >= 0 && !isStale) this.goTo(position);
    else await this.fetchAndShow(async () => sentence);
  }

  private goTo(position: number) {
    this.stopwatch.restart();
    this.set({ ...this.withDefaultsAt({ ...this.state, position }), error: undefined });
    // Colleagues may have finished a skipped sentence, and only the queue can tell.
    if (this.shown?.status === "skipped") void this.buffer.refill();
  }

  /** The schema may have gained an attribute since the task there was last on the screen. */
  private withDefaultsAt({ tasks, position }: taskHistory.TaskHistory) {
    const shown = tasks[position];
    const place = { tasks, position };
    return shown ? taskHistory.replaceTask(place, withDefaults(shown, this.rules)) : place;
  }

  /** Fetches a sentence that is not in the history, and shows it before the current one. */
  private async fetchAndShow(findSentence: () => Promise<number | undefined>) {
    const [from, { labelsVersion }] = [this.shown?.task.id, this.state];
    try {
      const sentence = await findSentence();
      if (sentence === undefined) return;
      const refused = this.outbox.toCorrect(sentence);
      const task = await (refused
        ? fetchTask(this.project_id, sentence)
        : fetchOwnTask(this.outbox, this.project_id, sentence));
      // The person may have moved on meanwhile, and their screen must not change under them.
      const moved = from !== undefined && from !== this.shown?.task.id;
      const stale = this.state.tasks.find((shown) => shown.task.id === task.id);
      if (moved || (stale && !refused)) return;
      // A task with a note was sent back, and wants an answer even if that is the same.
      const status = task.save_id && !task.note ? "saved" : "open";
      const opened = this.drafts.open(task, status, labelsVersion, this.rules);
      const shown = refused ? this.correcting(opened, refused) : opened;
      const others = stale ? taskHistory.removeTask(this.state, stale) : this.state;
      this.buffer.exclude(task.id);
      this.stopwatch.restart();
      this.set({ ...taskHistory.insertTask(others, shown), error: undefined });
    } catch (error) {
      this.set({ error: error as Error });
    }
  }

  /** Puts a refused save into the server's version of its task. The outbox keeps it meanwhile. */
  private correcting(shown: ShownTask, refused: OutboxEntry): ShownTask {
    const { task } = shown;
    const last = this.outbox.lastSave(task.id);
    if (last?.text !== task.text) return shown;
    const markup = markupToCorrect(last.body, shown, refused, this.rules);
    return {
      ...shown,
      task: { ...task, suggestions: last.body.suggested ?? [] },
      draft: this.drafts.has(task.id) ? shown.draft : openDraft(markup),
      status: "open",
      corrects: true,
      seconds: Math.max(shown.seconds, last.body.seconds ?? 0),
    };
  }

  private advance(left: ShownTask) {
    const { tasks, position } = taskHistory.replaceTask(this.state, left);
    this.show({ tasks, position: position + 1 });
    this.buffer.refillIfLow();
  }

  /** Moves to a place in the history. Past its end, that is the buffer's next task, if any. */
  private show(place: taskHistory.TaskHistory) {
    this.stopwatch.restart();
    const task = taskHistory.currentTask(place) ? undefined : this.buffer.take();
    if (!task) return this.set(this.withDefaultsAt(place));
    const shown = this.drafts.open(task, "open", this.state.labelsVersion, this.rules);
    this.set({ ...taskHistory.appendTask(place, shown), empty: undefined });
  }

  private onQueue(queue: Schemas["Queue"], held: number[]) {
    const markTaken = (shown: ShownTask) => {
      const taken = queue.taken.includes(shown.task.id);
      const isNews = held.includes(shown.task.id) && taken !== Boolean(shown.taken);
      return isNews ? { ...shown, taken } : shown;
    };
    this.set({
      ...taskHistory.mapTasks(this.state, markTaken),
      // Why the queue is empty is not final while the person holds a sentence.
      empty: held.length > 0 ? undefined : queue.empty,
      labelsVersion: queue.labels_version,
      guidelinesVersion: queue.guidelines_version,
      fetchError: undefined,
    });
    if (!this.shown) this.show(this.state);
  }

  /** Takes discarded work out of the history, for the server's version if the refusal gave that. */
  private onDiscarded(entry: OutboxEntry) {
    const shown = this.state.tasks.find(({ task }) => task.id === entry.sentence);
    if (!shown) return;
    const { task } = shown;
    if (entry.kind === "flag") {
      const flags = task.flags.filter((flag) => flag.text !== entry.body.text || flag.answered_at);
      return this.update({ ...shown, task: { ...task, flags } });
    }
    this.drafts.forget(task.id);
    const { spans, ...saved } = entry.refusal ?? {};
    if (spans) return this.update({ ...asSaved(shown, { ...saved, spans }), seconds: 0 });
    this.show(taskHistory.removeTask(this.state, shown));
    void this.buffer.refill();
  }

  private update(shown: ShownTask) {
    this.set(taskHistory.replaceTask(this.state, shown));
  }

  private withElapsedTime(shown: ShownTask): ShownTask {
    return { ...shown, seconds: shown.seconds + this.stopwatch.lap() };
  }

  private enqueue({ id, text, spans_fixed }: Task, request: OutboxRequest, replaces = false) {
    this.buffer.exclude(id);
    const entry = {
      ...request,
      project: this.project_id,
      sentence: id,
      text,
      spansFixed: spans_fixed || undefined,
    };
    return this.tryToStore(() => (replaces ? this.outbox.replace(entry) : this.outbox.add(entry)));
  }

  /** False, with an error on the page, if the browser's storage is full. */
  private tryToStore(write: () => void) {
    try {
      write();
      if (this.state.error) this.set({ error: undefined });
      return true;
    } catch {
      this.set({ error: new Error(CANNOT_STORE) });
      return false;
    }
  }
}
