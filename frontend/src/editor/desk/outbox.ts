import { ApiError, api, ok, type Schemas } from "../../api/client";
import { storedUnder, watchStorage } from "./storage";
import { Store } from "./store";

export type Work =
  | { kind: "save"; body: Schemas["SaveRequest"] }
  | { kind: "flag"; body: Schemas["CommentRequest"] }
  | { kind: "skip" };

/** Why the server did not take a letter. With `spans` or `taken`, the person has a choice to make. */
export type Refusal = Partial<Schemas["StaleSave"]> & {
  detail: string;
  status?: number;
  taken?: boolean;
};

export type Letter = Work & {
  project: number;
  sentence: number;
  text: string;
  refusal?: Refusal;
};

/** A letter with its place in the browser's storage. */
export type Posted = Letter & { key: string };

/** Sends a save, and with it a request for the next sentences if one is given. */
export type SendSave = (next?: Schemas["QueueRequestRequest"]) => Promise<Schemas["Saved"]>;

/** Whoever wants the queue's answer after each letter. */
export interface Follower {
  save(letter: Posted, send: SendSave): Promise<unknown>;
  delivered(letter: Posted): void;
  discarded(letter: Posted): void;
}

const PATIENCE_MS = 20_000;
const RETRY_MS = [500, 1000, 2000, 5000];
/** For a letter on which the server keeps failing. */
const SLOW_RETRY_MS = 30_000;
const REFUSALS = [400, 403, 404, 409, 413];

/** Whether the server failed, rather than refused, so that sending the letter again may work. */
export const isRetried = ({ status }: Refusal) =>
  status !== undefined && !REFUSALS.includes(status);

/** Whether an error is the site's own answer about a letter: not the network's, a proxy's or a login's. */
const isAboutLetter = (error: unknown): error is ApiError =>
  error instanceof ApiError &&
  ![0, 401].includes(error.status) &&
  (error.status < 502 || error.body.detail !== undefined);

export const isNotFound = (error: unknown): error is ApiError =>
  error instanceof ApiError && error.status === 404;

/** Letters in one lane are sent in order. A sentence's saves and skips share one; a flag has its own. */
const laneOf = (letter: Posted) => (letter.kind === "flag" ? letter.key : letter.sentence);

/** `crypto.randomUUID` needs HTTPS, which a site on a LAN often lacks. */
export function uuid() {
  const digits = crypto.getRandomValues(new Uint8Array(32)).values();
  return "xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx".replace(/x/g, () =>
    ((digits.next().value ?? 0) % 16).toString(16),
  );
}

/**
 * One person's unsent work. Each letter is in the browser's storage before the editor moves on,
 * and leaves only when the server has it. Each has its own key, so tabs cannot overwrite each
 * other, and all are safe to send twice.
 */
export class Outbox extends Store<{ letters: Posted[]; offline: boolean }> {
  /** Starts every storage key that belongs to this person. */
  readonly owner: string;
  follower?: Follower;
  private running = false;
  private sending = false;
  /** The keys of the letters for which an attempt has failed. */
  private failed = new Set<string>();
  private retries = 0;
  /** The keys of the letters that get one more attempt even if they are refused. */
  private mayResend = new Set<string>();
  private timer?: number;

  constructor(readonly user: Schemas["User"]) {
    super({ letters: [], offline: false });
    this.owner = `zhupi/${user.id}/${encodeURIComponent(user.username)}`;
    this.read();
  }

  /** Sends until the function that it returns is called. */
  start() {
    const listening = new AbortController();
    const { signal } = listening;
    addEventListener("online", () => this.wake(), { signal });
    const changedElsewhere = () => {
      this.read();
      // The tab that wrote a letter sends it, unless that tab closes first.
      this.wake(3000);
    };
    watchStorage(`${this.owner}/outbox/`, changedElsewhere, signal);
    // What was refused on an earlier visit may be welcome now, as when a member is added again.
    for (const { key } of this.state.letters) this.mayResend.add(key);
    this.running = true;
    this.wake();
    return () => {
      this.running = false;
      listening.abort();
    };
  }

  /** Throws if the browser cannot store it. */
  add(letter: Letter) {
    const last = Number(this.state.letters.at(-1)?.key.split("/").at(-2) ?? 0);
    this.write({
      ...letter,
      key: `${this.owner}/outbox/${Math.max(Date.now(), last + 1)}/${uuid()}`,
    });
    this.wake();
  }

  /** The person's latest save of a sentence that the server does not have yet. */
  lastSave(sentence: number) {
    const saves = this.state.letters.filter((letter) => letter.kind === "save");
    return saves.filter((save) => save.sentence === sentence).at(-1);
  }

  /** Sends a refused letter again, overruling the other version or the colleagues' head start. */
  insist({ refusal, ...letter }: Posted) {
    if (letter.kind === "save" && refusal?.spans)
      letter.body = { ...letter.body, base: refusal.save_id };
    if (letter.kind === "save" && refusal?.taken)
      letter.body = { ...letter.body, unless_taken: undefined };
    this.write(letter);
    this.wake();
  }

  /** Gives up a refused letter, and the later saves that build on it. */
  discard(letter: Posted) {
    for (const other of this.state.letters)
      if (laneOf(other) === laneOf(letter)) localStorage.removeItem(other.key);
    this.read();
    this.follower?.discarded(letter);
  }

  private write({ key, ...letter }: Posted) {
    localStorage.setItem(key, JSON.stringify(letter));
    this.read();
  }

  private read(changes = {}) {
    this.set({ letters: storedUnder<Letter>(`${this.owner}/outbox/`), ...changes });
  }

  private wake(delay = 0) {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.flush(), delay);
  }

  /** The oldest letter outside the `failing` lanes. A refused letter holds its own lane. */
  private next(failing: Set<string | number>) {
    const held = new Set(failing);
    return this.state.letters.find((letter) => {
      const { key, refusal } = letter;
      if (refusal && !isRetried(refusal) && !this.mayResend.has(key)) held.add(laneOf(letter));
      return !held.has(laneOf(letter));
    });
  }

  /** Tries each lane, so that a letter which fails holds up only those that depend on it. */
  private async flush() {
    if (this.sending) return;
    this.sending = true;
    const failing = new Set<string | number>();
    try {
      for (let letter = this.next(failing); letter && this.running; letter = this.next(failing)) {
        if (!(await this.deliver(letter))) failing.add(laneOf(letter));
      }
    } finally {
      this.sending = false;
    }
    if (failing.size === 0) this.retries = 0;
    else
      this.wake(RETRY_MS[this.retries++] ?? (this.state.offline ? RETRY_MS.at(-1) : SLOW_RETRY_MS));
  }

  /** False if the letter should be sent again later. */
  private async deliver(letter: Posted) {
    try {
      await this.send(letter);
      this.remove(letter);
      this.follower?.delivered(letter);
      return true;
    } catch (error) {
      const failedBefore = this.failed.has(letter.key);
      this.failed.add(letter.key);
      this.set({ offline: !isAboutLetter(error) });
      if (!isAboutLetter(error)) return false;
      this.mayResend.delete(letter.key);
      // A skip holds no work, and another tab may have dealt with the letter meanwhile.
      if (letter.kind === "skip" || localStorage.getItem(letter.key) === null) {
        this.remove(letter);
        return true;
      }
      const refusal = { ...error.body, detail: error.message, status: error.status };
      // One failure is not worth the person's attention.
      if (failedBefore || !isRetried(refusal)) this.refuse(letter, refusal);
      return !isRetried(refusal);
    }
  }

  private refuse(letter: Posted, refusal: Refusal) {
    try {
      this.write({ ...letter, refusal });
    } catch {
      // The storage is full. The letter is still in it, and only this tab learns why it waits.
      const { letters } = this.state;
      this.set({ letters: letters.map((it) => (it.key === letter.key ? { ...it, refusal } : it)) });
    }
  }

  private remove({ key }: Posted) {
    localStorage.removeItem(key);
    this.read({ offline: false });
  }

  private send(letter: Posted): Promise<unknown> {
    const params = { path: { project_id: letter.project, sentence_id: letter.sentence } };
    const request = { params, signal: AbortSignal.timeout(PATIENCE_MS) };
    const sentence = "/api/projects/{project_id}/sentences/{sentence_id}";
    if (letter.kind === "skip") return ok(api.POST(`${sentence}/skip`, request));
    // The server refuses it if another person has signed in, or its id now names another text.
    const user = this.user.id;
    if (letter.kind === "flag") {
      // Its key ends in a UUID, which is the same for each tab that sends it.
      const body = { ...letter.body, user, save_id: letter.key.split("/").at(-1) };
      return ok(api.POST(`${sentence}/comments`, { ...request, body }));
    }
    const body = { ...letter.body, user, text: letter.text };
    const save: SendSave = (next) =>
      ok(api.PUT(`${sentence}/annotation`, { ...request, body: { ...body, next } }));
    // After a failure, or with others waiting, it goes alone: trouble with the queue holds up no work.
    const alone = this.failed.has(letter.key) || this.state.letters.length > 1;
    return this.follower && !alone ? this.follower.save(letter, save) : save();
  }
}
