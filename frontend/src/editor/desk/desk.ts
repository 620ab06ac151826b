import { api, ok, type Schemas } from "../../api/client";
import { t } from "../../ui";
import { type Draft, openDraft, spansOf } from "../draft";
import { type Outbox, type Posted, type SendSave, uuid, type Work } from "./outbox";
import {
  Drafts,
  drawnTerms,
  isChanged,
  type Sheet,
  type Task,
  type Term,
  withTerms,
} from "./sheet";
import { Store } from "./store";

/** Sentences fetched ahead. More would hold them back from colleagues, and from active learning. */
const AHEAD = 4;
const TRAIL = 100;
const POLL_MS = 4000;
/** After this long without a touch, reservations are no longer renewed. */
const IDLE_MS = 5 * 60_000;
/** A longer pause is a break, and not time spent on the sentence. */
const PAUSE_SECONDS = 60;

interface State {
  /** The sentences shown so far. `at` is past the last while there is none to show. */
  trail: Sheet[];
  at: number;
  empty?: Schemas["Queue"]["empty"];
  /** The sum of the labels' and guidelines' versions, each of which only rises. */
  versions?: number;
  /** Why no sentences can be fetched. */
  fetchError?: Error;
  /** Why the last key did nothing. */
  error?: Error;
}

/** One person's passage through a project's queue. No key waits for the network. */
export class Desk extends Store<State> {
  private readonly drafts: Drafts;
  private ahead: Task[] = [];
  /** What the last answer from the queue cannot know of. */
  private terms: (Term & { sentence: number })[] = [];
  private shownMeanwhile = new Set<number>();
  private fetching = false;
  private again = false;
  /** The last save that brought the sentences ahead. */
  private answered?: Posted;
  private running = false;
  private touchedAt = Date.now();
  private timer?: number;

  constructor(
    private readonly project_id: number,
    private readonly outbox: Outbox,
  ) {
    super({ trail: [], at: 0 });
    this.drafts = new Drafts(`${outbox.owner}/draft/${project_id}`);
  }

  get sheet(): Sheet | undefined {
    return this.state.trail[this.state.at];
  }

  /** Works until the function that it returns is called, beginning with `first` if it is given. */
  start(first?: number) {
    this.outbox.follower = {
      save: (letter, send) => this.saveAndRefill(letter, send),
      delivered: (letter) => letter !== this.answered && void this.refill(),
    };
    this.running = true;
    void (first ? this.recall(async () => first) : Promise.resolve()).then(() => this.refill());
    return () => {
      this.running = false;
      clearTimeout(this.timer);
      this.outbox.follower = undefined;
    };
  }

  edit(draft: Draft) {
    const before = this.sheet;
    if (!before) return;
    const sheet = { ...this.timed(before), draft };
    this.set({ trail: this.with(sheet) });
    if (draft.marks !== before.draft.marks) this.attempt(() => this.drafts.keep(sheet));
  }

  /** Saves what is painted and moves on. True if that makes one more sentence labelled. */
  save(labels_version: number) {
    if (!this.sheet) return false;
    const sheet = this.timed(this.sheet);
    const { task, seconds } = sheet;
    if (sheet.done && !isChanged(sheet)) {
      this.advance(sheet);
      return false;
    }
    const [spans, save_id] = [spansOf(sheet.draft), uuid()];
    const body = {
      spans,
      save_id,
      base: task.save_id,
      suggested: task.suggestions,
      seconds,
      labels_version,
    };
    if (!this.post(task, { kind: "save", body })) return false;
    this.drafts.forget(task);
    this.terms.push(...drawnTerms(sheet).map((term) => ({ ...term, sentence: task.id })));
    this.advance({
      task: { ...task, spans, save_id },
      draft: openDraft(spans),
      done: true,
      seconds,
    });
    return task.spans === null;
  }

  skip() {
    const { sheet } = this;
    if (sheet && (sheet.done || this.post(sheet.task, { kind: "skip" }))) this.advance(sheet);
  }

  flag(text: string) {
    return (
      this.sheet && this.post(this.sheet.task, { kind: "flag", body: { text, is_flag: true } })
    );
  }

  /** Goes back along the trail, and then through what the person saved before it. */
  async back() {
    const { trail, at } = this.state;
    this.touchedAt = Date.now();
    if (at > 0) return this.set({ at: at - 1 });
    await this.recall(async () => {
      const params = {
        path: { project_id: this.project_id },
        query: { limit: Math.min(200, trail.length + 1) },
      };
      const saved = await ok(api.GET("/api/projects/{project_id}/my-work", { params }));
      return saved.find(({ id }) => !trail.some(({ task }) => task.id === id))?.id;
    });
  }

  /** Takes the server's version of a sentence, after the person chose it over their own. */
  adopt(sentence: number, { spans, save_id }: Pick<Task, "spans" | "save_id">) {
    const trail = this.state.trail.map((sheet) =>
      sheet.task.id === sentence
        ? this.drafts.open({ ...sheet.task, spans, save_id }, true)
        : sheet,
    );
    this.set({ trail });
  }

  /** Fetches the sentences ahead, or fetches them again for their latest suggestions. */
  async refill() {
    this.again = this.fetching;
    if (this.fetching || !this.running) return;
    const params = { path: { project_id: this.project_id } };
    const signal = AbortSignal.timeout(30_000);
    await this.fetchAhead((body) =>
      ok(api.POST("/api/projects/{project_id}/queue", { params, body, signal })),
    ).catch((fetchError: Error) => this.set({ fetchError }));
  }

  /** A save brings the sentences ahead with it, unless they are on their way already. */
  private async saveAndRefill(letter: Posted, send: SendSave) {
    if (this.fetching || letter.project !== this.project_id) return send();
    await this.fetchAhead(async (next) => (await send(next)).next as Schemas["Queue"], letter);
    this.answered = letter;
  }

  private async fetchAhead(
    ask: (wanted: Schemas["QueueRequestRequest"]) => Promise<Schemas["Queue"]>,
    saving?: Posted,
  ) {
    [this.fetching, this.again] = [true, false];
    clearTimeout(this.timer);
    const letters = this.outbox.state.letters.filter(({ kind }) => kind !== "flag");
    const unsent = letters.filter(({ key }) => key !== saving?.key).map(({ sentence }) => sentence);
    const open = this.state.trail.slice(this.state.at).map(({ task }) => task.id);
    const known = this.terms.filter(({ sentence }) => !unsent.includes(sentence));
    this.shownMeanwhile.clear();
    try {
      const queue = await ask({ count: AHEAD, exclude: [...unsent, ...open] });
      this.ahead = queue.sentences.filter(({ id }) => !this.shownMeanwhile.has(id));
      this.terms = this.terms.filter((term) => !known.includes(term));
      // Why the queue is empty is not final while the person holds a sentence.
      const empty = open.length > 0 ? undefined : queue.empty;
      const versions = queue.labels_version + queue.guidelines_version;
      this.set({ empty, versions, fetchError: undefined });
      if (!this.sheet) this.show(this.state.trail, this.state.at);
    } finally {
      this.fetching = false;
      if (this.again) void this.refill();
      else this.poll();
    }
  }

  private poll() {
    this.timer = setTimeout(() => {
      const idle = document.hidden || (this.sheet && Date.now() - this.touchedAt > IDLE_MS);
      if (idle) this.poll();
      else void this.refill();
    }, POLL_MS);
  }

  private async recall(find: () => Promise<number | undefined>) {
    try {
      const sentence_id = await find();
      if (sentence_id === undefined) return;
      const params = { path: { project_id: this.project_id, sentence_id } };
      let task = await ok(
        api.GET("/api/projects/{project_id}/sentences/{sentence_id}/annotation", { params }),
      );
      for (const letter of this.outbox.state.letters) {
        if (letter.sentence !== task.id || letter.kind !== "save") continue;
        task = { ...task, spans: letter.body.spans, save_id: letter.body.save_id ?? null };
      }
      const { trail, at } = this.state;
      // The person may have moved on meanwhile, and their screen must not change under them.
      if (at > 0 || trail.some((sheet) => sheet.task.id === task.id)) return;
      this.set({
        trail: [this.drafts.open(task, task.spans !== null), ...trail],
        error: undefined,
      });
    } catch (error) {
      this.set({ error: error as Error });
    }
  }

  private timed(sheet: Sheet): Sheet {
    const passed = Math.min(PAUSE_SECONDS, Math.max(0, Date.now() - this.touchedAt) / 1000);
    this.touchedAt = Date.now();
    return { ...sheet, seconds: sheet.seconds + passed };
  }

  private with(sheet: Sheet) {
    return this.state.trail.map((other, at) => (at === this.state.at ? sheet : other));
  }

  private advance(left: Sheet) {
    this.show(this.with(left), this.state.at + 1);
    // Saves usually bring more, but not while they are slow or refused.
    if (this.ahead.length < 2) void this.refill();
  }

  private show(trail: Sheet[], at: number) {
    const task = at === trail.length ? this.ahead.shift() : undefined;
    if (!task) return this.set({ trail, at });
    this.touchedAt = Date.now();
    const earlier = trail.filter((sheet) => sheet.task.id !== task.id).slice(-TRAIL);
    const sheet = this.drafts.open(withTerms(task, this.terms), false);
    this.shownMeanwhile.add(task.id);
    this.set({ trail: [...earlier, sheet], at: earlier.length, empty: undefined });
  }

  private post({ id, text }: Task, work: Work) {
    this.shownMeanwhile.add(id);
    return this.attempt(() =>
      this.outbox.add({ ...work, project: this.project_id, sentence: id, text }),
    );
  }

  private attempt(store: () => void) {
    try {
      store();
      if (this.state.error) this.set({ error: undefined });
      return true;
    } catch {
      const reason = t(
        "The browser cannot store your work, so it is not saved. Free some disk space and try again.",
        "浏览器无法存储您的工作，因此尚未保存。请释放磁盘空间后重试。",
      );
      this.set({ error: new Error(reason) });
      return false;
    }
  }
}
