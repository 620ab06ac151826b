import { api, ok, type Schemas } from "../api/client";
import type { Outbox, OutboxEntry, SendSave } from "../outbox/outbox";
import { type RecentTerm, withRecentTerms } from "./recentTerms";
import type { Task } from "./shownTask";

/** Sentences fetched ahead. More would hold them back from colleagues, and from active learning. */
const BUFFER_SIZE = 4;
const POLL_MS = 4000;
const TIMEOUT_MS = 30_000;
/** After this long without input, polling stops, so that the person's reservations can expire. */
const IDLE_MS = 5 * 60_000;

type Queue = Schemas["Queue"];

interface Consumer {
  /** The sentences that are shown or lie ahead in the history, which must not be dealt again. */
  heldSentences(): number[];
  /** `held` is what `heldSentences` gave when the request was sent. */
  onQueue(queue: Queue, held: number[]): void;
  onError(error: Error): void;
}

/** Keeps the next few tasks of the queue in the browser, with their latest suggestions. */
export class TaskBuffer {
  private tasks: Task[] = [];
  /** Terms whose saves the server had not received when it last dealt tasks. */
  private recentTerms: RecentTerm[] = [];
  /** Sentences shown or answered since the last request was sent. Its reply may still list them. */
  private excluded = new Set<number>();
  private running = false;
  private fetching = false;
  private refillAfterFetch = false;
  /** The last save whose reply refilled the buffer. */
  private refilledBy?: OutboxEntry;
  private lastInputAt = Date.now();
  private pollTimer?: number;

  constructor(
    private readonly project_id: number,
    private readonly outbox: Outbox,
    private readonly consumer: Consumer,
  ) {}

  /** Allows refills until `signal` aborts. */
  start(signal: AbortSignal) {
    for (const type of ["keydown", "pointermove", "wheel", "focus"])
      addEventListener(type, () => this.onInput(), { signal, passive: true });
    this.running = true;
    signal.addEventListener("abort", () => {
      this.running = false;
      clearTimeout(this.pollTimer);
    });
  }

  /** Removes the next task from the buffer, and adds the recent terms to its suggestions. */
  take() {
    const task = this.tasks.shift();
    if (task) this.exclude(task.id);
    return task && withRecentTerms(task, this.recentTerms);
  }

  /** Keeps a sentence that is shown or answered out of the buffer. */
  exclude(sentence: number) {
    this.tasks = this.tasks.filter(({ id }) => id !== sentence);
    this.excluded.add(sentence);
  }

  addRecentTerms(terms: readonly RecentTerm[]) {
    this.recentTerms.push(...terms);
  }

  /** Fetches the next tasks, or fetches them again for their latest suggestions. */
  async refill() {
    this.refillAfterFetch = this.fetching;
    if (this.fetching || !this.running) return;
    const params = { path: { project_id: this.project_id } };
    const signal = AbortSignal.timeout(TIMEOUT_MS);
    await this.fetch((body) =>
      ok(api.POST("/api/projects/{project_id}/queue", { params, body, signal })),
    ).catch((error: Error) => this.consumer.onError(error));
  }

  /** Saves usually refill the buffer, but not while they are slow or refused. */
  refillIfLow() {
    if (this.tasks.length < 2) void this.refill();
  }

  /** Sends a save, and asks for the next tasks in the same request unless they are on their way. */
  async saveAndRefill(entry: OutboxEntry, send: SendSave) {
    if (this.fetching || entry.project !== this.project_id) return send();
    await this.fetch(async (next) => (await send(next)).next as Queue, entry);
    this.refilledBy = entry;
  }

  refillAfter(delivered: OutboxEntry) {
    if (delivered !== this.refilledBy) void this.refill();
  }

  private async fetch(
    request: (body: Schemas["QueueRequestRequest"]) => Promise<Queue>,
    saving?: OutboxEntry,
  ) {
    [this.fetching, this.refillAfterFetch] = [true, false];
    clearTimeout(this.pollTimer);
    const unsent = this.outbox.state.entries
      .filter(({ kind, project }) => kind !== "flag" && project === this.project_id)
      .filter(({ key }) => key !== saving?.key)
      .map(({ sentence }) => sentence);
    const held = this.consumer.heldSentences();
    const knownToServer = this.recentTerms.filter(({ sentence }) => !unsent.includes(sentence));
    this.excluded.clear();
    try {
      const queue = await request({ count: BUFFER_SIZE, exclude: [...unsent, ...held] });
      this.tasks = queue.sentences.filter(({ id }) => !this.excluded.has(id));
      this.recentTerms = this.recentTerms.filter((term) => !knownToServer.includes(term));
      this.consumer.onQueue(queue, held);
    } finally {
      this.fetching = false;
      if (this.refillAfterFetch) void this.refill();
      else this.schedulePoll();
    }
  }

  private get isIdle() {
    return Date.now() - this.lastInputAt > IDLE_MS;
  }

  private schedulePoll() {
    this.pollTimer = setTimeout(() => {
      // A person who is waiting for a sentence gets it without touching anything.
      const paused = this.isIdle && this.consumer.heldSentences().length > 0;
      if (document.hidden || paused) this.schedulePoll();
      else void this.refill();
    }, POLL_MS);
  }

  /** After a pause, the sentences that the person holds may have gone to colleagues. */
  private onInput() {
    const wasIdle = this.isIdle;
    this.lastInputAt = Date.now();
    if (wasIdle) void this.refill();
  }
}
