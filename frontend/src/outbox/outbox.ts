import { ApiError, api, ok, type Schemas } from "../api/client";
import { readStoredUnder, watchStorage } from "../state/localStorage";
import { Store } from "../state/store";

export type OutboxRequest =
  | { kind: "save"; body: Schemas["SaveRequest"] }
  | { kind: "flag"; body: Schemas["CommentRequest"] }
  | { kind: "skip" };

/** Why the server did not take an entry. With `spans` or `taken`, the person has a choice to make. */
export type Refusal = Partial<Schemas["StaleSave"]> & {
  detail: string;
  status?: number;
  taken?: boolean;
};

/** Browsers hold entries from earlier releases, so a field may be added here but not renamed. */
type NewEntry = OutboxRequest & {
  project: number;
  sentence: number;
  text: string;
  /** The save was made in a pass in which the spans cannot be changed. */
  spansFixed?: boolean;
  refusal?: Refusal;
};

/** An entry with its key in `localStorage`, which is `<prefix>/outbox/<time>/<uuid>`. */
export type OutboxEntry = NewEntry & { key: string };

/** Sends a save, and with it a request for the next sentences if one is given. */
export type SendSave = (next?: Schemas["QueueRequestRequest"]) => Promise<Schemas["Saved"]>;

/** The labelling page, while it is open. */
export interface OutboxListener {
  /** Must call `send`. It may add a request for the next sentences, to spare a round trip. */
  sendSave(entry: OutboxEntry, send: SendSave): Promise<unknown>;
  onDelivered(entry: OutboxEntry): void;
  onDiscarded(entry: OutboxEntry): void;
  /** Shows the entry's sentence in the editor. False if it is another project's. */
  open(entry: OutboxEntry): boolean;
}

const TIMEOUT_MS = 20_000;
const RETRY_MS = [500, 1000, 2000, 5000];
/** For an entry on which the server keeps failing. */
const SLOW_RETRY_MS = 30_000;
const REFUSAL_STATUSES = [400, 403, 404, 409, 413];

/** Whether the server failed, rather than refused, so that sending the entry again may work. */
export const isRetryable = ({ status }: Refusal) =>
  status !== undefined && !REFUSAL_STATUSES.includes(status);

/** Whether the server refused a save for what it holds, as when the schema has changed under it. */
export const needsCorrecting = ({ kind, refusal }: OutboxEntry) =>
  kind === "save" &&
  (refusal?.status === 400 || (refusal?.status === 409 && !refusal.spans && !refusal.taken));

/** Whether the site itself answered the request. A network, proxy or login error says nothing of it. */
const isSiteAnswer = (error: unknown): error is ApiError =>
  error instanceof ApiError &&
  ![0, 401].includes(error.status) &&
  (error.status < 502 || error.body.detail !== undefined);

export const isNotFound = (error: unknown): error is ApiError =>
  error instanceof ApiError && error.status === 404;

/**
 * A lane is a group of entries that must be sent in order. A sentence's saves and skips share one,
 * and each flag has its own.
 */
const laneOf = (entry: OutboxEntry) => (entry.kind === "flag" ? entry.key : entry.sentence);

/** `crypto.randomUUID` needs HTTPS, which a site on a LAN often lacks. */
export function uuid() {
  const digits = crypto.getRandomValues(new Uint8Array(32)).values();
  return "xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx".replace(/x/g, () =>
    ((digits.next().value ?? 0) % 16).toString(16),
  );
}

/**
 * One person's unsent work. Each entry is in the browser's storage before the editor moves on,
 * and leaves only when the server has it. Each has its own key, so tabs cannot overwrite each
 * other, and all are safe to send twice.
 */
export class Outbox extends Store<{ entries: OutboxEntry[]; offline: boolean }> {
  /** Starts every storage key that belongs to this person. */
  readonly storagePrefix: string;
  private listener?: OutboxListener;
  private running = false;
  private sending = false;
  /** The keys of the entries for which an attempt has failed. */
  private failed = new Set<string>();
  private retries = 0;
  /** The keys of the entries that get one more attempt even if they are refused. */
  private mayResend = new Set<string>();
  private timer?: number;

  constructor(readonly user: Schemas["User"]) {
    super({ entries: [], offline: false });
    this.storagePrefix = `zhupi/${user.id}/${encodeURIComponent(user.username)}`;
    this.read();
  }

  /** Sends until the function that it returns is called. */
  start() {
    const listening = new AbortController();
    const { signal } = listening;
    addEventListener("online", () => this.scheduleFlush(), { signal });
    const changedElsewhere = () => {
      this.read();
      // The tab that wrote an entry sends it, unless that tab closes first.
      this.scheduleFlush(3000);
    };
    watchStorage(`${this.storagePrefix}/outbox/`, changedElsewhere, signal);
    // What was refused on an earlier visit may be welcome now, as when a member is added again.
    for (const { key } of this.state.entries) this.mayResend.add(key);
    this.running = true;
    this.scheduleFlush();
    return () => {
      this.running = false;
      listening.abort();
    };
  }

  listen(signal: AbortSignal, listener: OutboxListener) {
    this.listener = listener;
    signal.addEventListener("abort", () => {
      this.listener = undefined;
    });
  }

  /** Throws if the browser cannot store the entry. */
  add(entry: NewEntry) {
    const last = Number(this.state.entries.at(-1)?.key.split("/").at(-2) ?? 0);
    this.write({
      ...entry,
      key: `${this.storagePrefix}/outbox/${Math.max(Date.now(), last + 1)}/${uuid()}`,
    });
    this.scheduleFlush();
  }

  /** Adds a save in the place of its sentence's earlier entries, which go only once it is stored. */
  replace(entry: NewEntry) {
    const earlier = this.state.entries.filter((other) => laneOf(other) === entry.sentence);
    this.add(entry);
    for (const { key } of earlier) localStorage.removeItem(key);
    this.read();
  }

  /** The save of a sentence that the person must correct before any other can be sent. */
  toCorrect(sentence: number) {
    return this.state.entries.find((it) => it.sentence === sentence && needsCorrecting(it));
  }

  /** False if the labelling page of the entry's project is not open. */
  openInEditor(entry: OutboxEntry) {
    return this.listener?.open(entry) ?? false;
  }

  /** The person's latest save of a sentence that the server does not have yet. */
  lastSave(sentence: number) {
    const saves = this.state.entries.filter((entry) => entry.kind === "save");
    return saves.filter((save) => save.sentence === sentence).at(-1);
  }

  /** Sends a refused entry again, over another tab's version or as a second opinion. */
  resend({ refusal, ...entry }: OutboxEntry) {
    if (entry.kind === "save" && refusal?.spans)
      entry.body = { ...entry.body, base: refusal.save_id };
    if (entry.kind === "save" && refusal?.taken)
      entry.body = { ...entry.body, unless_taken: undefined };
    this.write(entry);
    this.scheduleFlush();
  }

  /** Gives up a refused entry, and the later saves that build on it. */
  discard(entry: OutboxEntry) {
    for (const other of this.state.entries)
      if (laneOf(other) === laneOf(entry)) localStorage.removeItem(other.key);
    this.read();
    this.listener?.onDiscarded(entry);
  }

  private write({ key, ...entry }: OutboxEntry) {
    localStorage.setItem(key, JSON.stringify(entry));
    this.read();
  }

  private read(changes = {}) {
    this.set({ entries: readStoredUnder<NewEntry>(`${this.storagePrefix}/outbox/`), ...changes });
  }

  private scheduleFlush(delay = 0) {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.flush(), delay);
  }

  /** The oldest entry outside the `failing` lanes. A refused entry holds its own lane. */
  private nextToSend(failing: Set<string | number>) {
    const held = new Set(failing);
    return this.state.entries.find((entry) => {
      const { key, refusal } = entry;
      if (refusal && !isRetryable(refusal) && !this.mayResend.has(key)) held.add(laneOf(entry));
      return !held.has(laneOf(entry));
    });
  }

  /** Tries each lane, so that an entry which fails holds up only those that depend on it. */
  private async flush() {
    if (this.sending) return;
    this.sending = true;
    const failing = new Set<string | number>();
    try {
      for (
        let entry = this.nextToSend(failing);
        entry && this.running;
        entry = this.nextToSend(failing)
      ) {
        if (!(await this.deliver(entry))) failing.add(laneOf(entry));
      }
    } finally {
      this.sending = false;
    }
    if (failing.size === 0) this.retries = 0;
    else
      this.scheduleFlush(
        RETRY_MS[this.retries++] ?? (this.state.offline ? RETRY_MS.at(-1) : SLOW_RETRY_MS),
      );
  }

  /** False if the entry should be sent again later. */
  private async deliver(entry: OutboxEntry) {
    try {
      await this.send(entry);
      this.remove(entry);
      this.listener?.onDelivered(entry);
      return true;
    } catch (error) {
      const failedBefore = this.failed.has(entry.key);
      this.failed.add(entry.key);
      this.set({ offline: !isSiteAnswer(error) });
      if (!isSiteAnswer(error)) return false;
      this.mayResend.delete(entry.key);
      // A skip holds no work, and another tab may have dealt with the entry meanwhile.
      if (entry.kind === "skip" || localStorage.getItem(entry.key) === null) {
        this.remove(entry);
        return true;
      }
      const refusal = { ...error.body, detail: error.message, status: error.status };
      // One failure is not worth the person's attention.
      if (failedBefore || !isRetryable(refusal)) this.refuse(entry, refusal);
      return !isRetryable(refusal);
    }
  }

  private refuse(entry: OutboxEntry, refusal: Refusal) {
    try {
      this.write({ ...entry, refusal });
    } catch {
      // The storage is full. The entry is still in it, and only this tab learns why it waits.
      const { entries } = this.state;
      this.set({ entries: entries.map((it) => (it.key === entry.key ? { ...it, refusal } : it)) });
    }
  }

  private remove({ key }: OutboxEntry) {
    localStorage.removeItem(key);
    this.read({ offline: false });
  }

  private send(entry: OutboxEntry): Promise<unknown> {
    const params = { path: { project_id: entry.project, sentence_id: entry.sentence } };
    const request = { params, signal: AbortSignal.timeout(TIMEOUT_MS) };
    const sentence = "/api/projects/{project_id}/sentences/{sentence_id}";
    if (entry.kind === "skip") return ok(api.POST(`${sentence}/skip`, request));
    // With `user` and `text`, the server refuses work if another person has signed in, or if the
    // sentence's id names another text after a restore.
    const user = this.user.id;
    if (entry.kind === "flag") {
      // The entry's key ends in a UUID, so the flag is stored once however many tabs send it.
      const body = { ...entry.body, user, save_id: entry.key.split("/").at(-1) };
      return ok(api.POST(`${sentence}/comments`, { ...request, body }));
    }
    const body = { ...entry.body, user, text: entry.text };
    const save: SendSave = (next) =>
      ok(api.PUT(`${sentence}/annotation`, { ...request, body: { ...body, next } }));
    // After a failure, or with others waiting, a save goes without a request for the next
    // sentences, so that a fault in the queue holds up no work.
    const alone = this.failed.has(entry.key) || this.state.entries.length > 1;
    return this.listener && !alone ? this.listener.sendSave(entry, save) : save();
  }
}
