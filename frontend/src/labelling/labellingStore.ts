import type { Schemas } from "../api/client";
import type { Project } from "../app/project";
import { type Draft, openDraft } from "../editor/draft";
import { type Outbox, type OutboxEntry, type OutboxRequest, uuid } from "../outbox/outbox";
import { Store } from "../state/store";
import { t } from "../ui";
import { DraftStore } from "./draftStore";
import { fetchOwnTask, findEarlierWork } from "./ownWork";
import { drawnTerms } from "./recentTerms";
import {
  asSaved,
  enterSaves,
  initialMarkup,
  type ShownTask,
  saveRequest,
  type Task,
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
  private readonly project_id: number;
  private readonly stopwatch = new Stopwatch();

  constructor(
    { id, labels_version: labelsVersion, guidelines_version: guidelinesVersion }: Project,
    private readonly outbox: Outbox,
  ) {
    super({ tasks: [], position: 0, labelsVersion, guidelinesVersion });
    this.project_id = id;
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
    if (!this.enqueue(shown.task, { kind: "save", body })) return false;
    this.drafts.forget(shown.task.id);
    this.buffer.addRecentTerms(drawnTerms(shown));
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
      sentences.includes(shown.task.id)
        ? { ...shown, draft: openDraft(initialMarkup(shown.task)) }
        : shown;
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
    if (position >= 0) this.goTo(position);
    else await this.fetchAndShow(async () => sentence);
  }

  private goTo(position: number) {
    this.stopwatch.restart();
    this.set({ position, error: undefined });
    // Colleagues may have finished a skipped sentence, and only the queue can tell.
    if (this.shown?.status === "skipped") void this.buffer.refill();
  }

  /** Fetches a sentence that is not in the history, and shows it before the current one. */
  private async fetchAndShow(findSentence: () => Promise<number | undefined>) {
    const [from, { labelsVersion }] = [this.shown?.task.id, this.state];
    try {
      const sentence = await findSentence();
      if (sentence === undefined) return;
      const task = await fetchOwnTask(this.outbox, this.project_id, sentence);
      // The person may have moved on meanwhile, and their screen must not change under them.
      const moved = from !== undefined && from !== this.shown?.task.id;
      if (moved || taskHistory.sentenceIds(this.state).includes(task.id)) return;
      // A task with a note was sent back, and wants an answer even if that is the same.
      const status = task.save_id && !task.note ? "saved" : "open";
      const shown = this.drafts.open(task, status, labelsVersion);
      this.buffer.exclude(task.id);
      this.stopwatch.restart();
      this.set({ ...taskHistory.insertTask(this.state, shown), error: undefined });
    } catch (error) {
      this.set({ error: error as Error });
    }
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
    if (!task) return this.set(place);
    const shown = this.drafts.open(task, "open", this.state.labelsVersion);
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
    const { spans, save_id } = entry.refusal ?? {};
    if (spans) return this.update({ ...asSaved(shown, { spans, save_id }), seconds: 0 });
    this.show(taskHistory.removeTask(this.state, shown));
    void this.buffer.refill();
  }

  private update(shown: ShownTask) {
    this.set(taskHistory.replaceTask(this.state, shown));
  }

  private withElapsedTime(shown: ShownTask): ShownTask {
    return { ...shown, seconds: shown.seconds + this.stopwatch.lap() };
  }

  private enqueue({ id, text }: Task, request: OutboxRequest) {
    this.buffer.exclude(id);
    const entry = { ...request, project: this.project_id, sentence: id, text };
    return this.tryToStore(() => this.outbox.add(entry));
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
