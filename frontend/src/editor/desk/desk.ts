import { api, ok, type Schemas } from "../../api/client";
import { t } from "../../ui";
import { type Draft, spansOf } from "../draft";
import { Drafts } from "./drafts";
import { type Outbox, type Posted, type SendSave, uuid, type Work } from "./outbox";
import { fetchOwnTask, findEarlierWork } from "./ownWork";
import {
  drawnTerms,
  enterSaves,
  openSheet,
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
  readonly drafts: Drafts;
  private ahead: Task[] = [];
  /** What the last answer from the queue cannot know of. */
  private terms: (Term & { sentence: number })[] = [];
  private shownMeanwhile = new Set<number>();
  private fetching = false;
  private again = false;
  /** The last save that brought the sentences ahead. */
  private answered?: Posted;
  private running = false;
  /** When the open sentence's time was last counted. */
  private timedAt = Date.now();
  private touchedAt = Date.now();
  private timer?: number;

  constructor(
    private readonly project_id: number,
    private readonly outbox: Outbox,
  ) {
    super({ trail: [], at: 0 });
    this.drafts = new Drafts(outbox.owner, project_id);
  }

  get sheet(): Sheet | undefined {
    return this.state.trail[this.state.at];
  }

  /** Works until `signal` aborts, beginning with the sentence `first` if it is given. */
  async start(signal: AbortSignal, first?: number) {
    this.outbox.follower = {
      save: (letter, send) => this.saveAndRefill(letter, send),
      delivered: (letter) => letter !== this.answered && void this.refill(),
      discarded: (letter) => this.revert(letter),
    };
    this.drafts.watch(signal);
    for (const type of ["keydown", "pointermove", "wheel", "focus"])
      addEventListener(type, () => this.touch(), { signal, passive: true });
    this.running = true;
    signal.addEventListener("abort", () => {
      this.running = false;
      clearTimeout(this.timer);
      this.outbox.follower = undefined;
    });
    if (first) await this.open(first);
    void this.refill();
  }

  edit(draft: Draft) {
    const before = this.sheet;
    if (!before) return;
    const redrawn = draft.marks !== before.draft.marks;
    const status = redrawn && before.status === "skipped" ? "open" : before.status;
    const sheet = { ...this.timed(before), draft, status };
    this.set({ trail: this.with(sheet) });
    if (redrawn || draft.command !== before.draft.command)
      this.attempt(() => this.drafts.keep(sheet));
  }

  /** Saves what is painted, if Enter should, and moves on. True if one more sentence is labelled. */
  save(labels_version: number) {
    if (!this.sheet) return false;
    const sheet = this.timed(this.sheet);
    const { task, seconds } = sheet;
    if (!enterSaves(sheet)) {
      this.skip();
      return false;
    }
    const [spans, save_id, isFirst] = [spansOf(sheet.draft), uuid(), task.save_id === null];
    const body = {
      spans,
      save_id,
      base: task.save_id,
      suggested: task.suggestions,
      seconds,
      labels_version,
      completes: (task.requeued && task.spans) || undefined,
      unless_taken: isFirst && !sheet.secondOpinion,
    };
    if (!this.post(task, { kind: "save", body })) return false;
    this.drafts.forget(task.id);
    this.terms.push(...drawnTerms(sheet).map((term) => ({ ...term, sentence: task.id })));
    this.advance({ ...openSheet({ ...task, spans, save_id, requeued: false }, "saved"), seconds });
    return isFirst;
  }

  /** Moves on without saving. Any changes stay among the unsaved drafts. */
  skip() {
    const { sheet } = this;
    if (!sheet) return;
    if (sheet.status !== "open") this.advance(sheet);
    else if (this.post(sheet.task, { kind: "skip" })) this.advance({ ...sheet, status: "skipped" });
  }

  /** Moves on, and gives up the changes. */
  abandon() {
    if (this.sheet) this.discardChanges([this.sheet.task.id]);
    this.skip();
  }

  /** Takes up a skipped or taken sentence after all, so that Enter saves it. */
  resume() {
    const { sheet } = this;
    if (sheet)
      this.set({ trail: this.with({ ...sheet, status: "open", secondOpinion: sheet.taken }) });
  }

  discardChanges(sentences: number[]) {
    for (const id of sentences) this.drafts.forget(id);
    const trail = this.state.trail.map((sheet) =>
      sentences.includes(sheet.task.id)
        ? { ...sheet, draft: openSheet(sheet.task, sheet.status).draft }
        : sheet,
    );
    this.set({ trail, error: undefined });
  }

  flag(text: string) {
    const { sheet } = this;
    if (!sheet || !this.post(sheet.task, { kind: "flag", body: { text, is_flag: true } })) return;
    // The server keeps an open flag once, however often it is made.
    if (sheet.task.flags.some((flag) => flag.text === text && !flag.answered_at)) return;
    const created_at = new Date().toISOString();
    const flag = { text, created_at, reply: "", answered_by: null, answered_at: null };
    const task = { ...sheet.task, flags: [...sheet.task.flags, flag] };
    this.set({ trail: this.with({ ...sheet, task }) });
  }

  /** Goes back along the trail, and then through what the person saved before it. */
  async back() {
    const { trail, at } = this.state;
    if (at > 0) return this.goTo(at - 1);
    const shown = trail.map(({ task }) => task.id);
    await this.recall(() => findEarlierWork(this.outbox, this.project_id, shown));
  }

  /** Shows a sentence that the person has been dealt, now or earlier. */
  async open(sentence: number) {
    const at = this.state.trail.findIndex(({ task }) => task.id === sentence);
    if (at >= 0) this.goTo(at);
    else await this.recall(async () => sentence);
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
    const letters = this.outbox.state.letters.filter(
      ({ kind, project }) => kind !== "flag" && project === this.project_id,
    );
    const unsent = letters.filter(({ key }) => key !== saving?.key).map(({ sentence }) => sentence);
    const open = this.state.trail.slice(this.state.at).map(({ task }) => task.id);
    const known = this.terms.filter(({ sentence }) => !unsent.includes(sentence));
    this.shownMeanwhile.clear();
    try {
      const queue = await ask({ count: AHEAD, exclude: [...unsent, ...open] });
      const trail = this.state.trail.map((sheet) => {
        const taken = queue.taken.includes(sheet.task.id);
        const news = open.includes(sheet.task.id) && taken !== Boolean(sheet.taken);
        return news ? { ...sheet, taken } : sheet;
      });
      this.ahead = queue.sentences.filter(({ id }) => !this.shownMeanwhile.has(id));
      this.terms = this.terms.filter((term) => !known.includes(term));
      // Why the queue is empty is not final while the person holds a sentence.
      const empty = open.length > 0 ? undefined : queue.empty;
      const versions = queue.labels_version + queue.guidelines_version;
      this.set({ trail, empty, versions, fetchError: undefined });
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

  /** After a pause, the sentences in hand may have gone to colleagues. */
  private touch() {
    const paused = Date.now() - this.touchedAt > IDLE_MS;
    this.touchedAt = Date.now();
    if (paused) void this.refill();
  }

  private goTo(at: number) {
    this.timedAt = Date.now();
    this.set({ at, error: undefined });
    // Colleagues may have finished it since it was skipped.
    if (this.sheet?.status === "skipped") void this.refill();
  }

  /** Fetches a sentence that is not on the trail, and shows it before the open one. */
  private async recall(find: () => Promise<number | undefined>) {
    const from = this.sheet?.task.id;
    try {
      const sentence = await find();
      if (sentence === undefined) return;
      const task = await fetchOwnTask(this.outbox, this.project_id, sentence);
      const { trail, at } = this.state;
      // The person may have moved on meanwhile, and their screen must not change under them.
      const moved = from !== undefined && from !== this.sheet?.task.id;
      if (moved || trail.some((sheet) => sheet.task.id === task.id)) return;
      // A note means that it was sent back, and wants an answer even if that is the same.
      const sheet = this.drafts.open(task, task.save_id && !task.note ? "saved" : "open");
      this.ahead = this.ahead.filter(({ id }) => id !== task.id);
      this.shownMeanwhile.add(task.id);
      this.timedAt = Date.now();
      this.set({ trail: [...trail.slice(0, at), sheet, ...trail.slice(at)], error: undefined });
    } catch (error) {
      this.set({ error: error as Error });
    }
  }

  /** Takes a discarded letter's work off the trail, for the server's version if that is known. */
  private revert(letter: Posted) {
    const { trail, at } = this.state;
    const place = trail.findIndex(({ task }) => task.id === letter.sentence);
    const task = trail[place]?.task;
    if (!task) return;
    const { spans, save_id = null } = letter.refusal ?? {};
    const instead = (sheet: Sheet) => trail.map((old, index) => (index === place ? sheet : old));
    if (letter.kind === "flag") {
      const flags = task.flags.filter((flag) => flag.text !== letter.body.text || flag.answered_at);
      return this.set({ trail: instead({ ...(trail[place] as Sheet), task: { ...task, flags } }) });
    }
    this.drafts.forget(task.id);
    if (spans)
      return this.set({
        trail: instead(openSheet({ ...task, spans, save_id, requeued: false }, "saved")),
      });
    this.show(
      trail.filter((_, index) => index !== place),
      place < at ? at - 1 : at,
    );
    void this.refill();
  }

  private timed(sheet: Sheet): Sheet {
    const passed = Math.min(PAUSE_SECONDS, Math.max(0, Date.now() - this.timedAt) / 1000);
    this.timedAt = Date.now();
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
    this.timedAt = Date.now();
    if (!task) return this.set({ trail, at });
    const earlier = trail.filter((sheet) => sheet.task.id !== task.id).slice(-TRAIL);
    const sheet = this.drafts.open(withTerms(task, this.terms), "open");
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
