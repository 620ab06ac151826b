import { ApiError, api, ok, type Schemas } from "../../api/client";
import { Store } from "./store";

export type Work =
  | { kind: "save"; body: Schemas["SaveRequest"] }
  | { kind: "flag"; body: Schemas["CommentRequest"] }
  | { kind: "skip" };

export type Letter = Work & {
  project: number;
  sentence: number;
  text: string;
  /** Why the server refused it. It then waits for the person's choice. */
  refusal?: Partial<Schemas["StaleSave"]> & { detail: string };
};

/** A letter with its place in the browser's storage. */
export type Posted = Letter & { key: string };

/** Sends a save, and with it a request for the next sentences if one is given. */
export type SendSave = (next?: Schemas["QueueRequestRequest"]) => Promise<Schemas["Saved"]>;

/** Whoever wants the queue's answer after each letter. */
export interface Follower {
  save(letter: Posted, send: SendSave): Promise<unknown>;
  delivered(letter: Posted): void;
}

const PATIENCE_MS = 20_000;
const RETRY_MS = [500, 1000, 2000, 5000];
const REFUSALS = [400, 403, 404, 409, 413];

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
export class Outbox extends Store<{ letters: Posted[]; stalled: boolean }> {
  /** Starts every storage key that belongs to this person. */
  readonly owner: string;
  follower?: Follower;
  private running = false;
  private sending = false;
  private failures = 0;
  private timer?: number;

  constructor(readonly user: Schemas["User"]) {
    super({ letters: [], stalled: false });
    this.owner = `zhupi/${user.id}/${encodeURIComponent(user.username)}`;
    this.read();
  }

  /** Sends until the function that it returns is called. */
  start() {
    const listening = new AbortController();
    const { signal } = listening;
    addEventListener("online", () => this.wake(), { signal });
    addEventListener(
      "storage",
      ({ key }) => {
        if (!key?.startsWith(`${this.owner}/outbox/`)) return;
        this.read();
        // The tab that wrote it sends it, unless that tab closes first.
        this.wake(3000);
      },
      { signal },
    );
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

  /** Sends a refused letter again, overruling the other version if there is one. */
  insist({ refusal, ...letter }: Posted) {
    if (letter.kind === "save" && refusal?.spans)
      letter.body = { ...letter.body, base: refusal.save_id };
    this.write(letter);
    this.wake();
  }

  discard(letter: Posted) {
    localStorage.removeItem(letter.key);
    this.read();
    this.wake();
  }

  private write({ key, ...letter }: Posted) {
    localStorage.setItem(key, JSON.stringify(letter));
    this.read();
  }

  private read(changes = {}) {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(`${this.owner}/outbox/`));
    const letters = keys.sort().flatMap((key) => {
      const stored = localStorage.getItem(key);
      return stored ? [{ ...JSON.parse(stored), key }] : [];
    });
    this.set({ letters, ...changes });
  }

  private wake(delay = 0) {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.flush(), delay);
  }

  /** The oldest letter that is not refused, nor behind a refused one about the same sentence. */
  private next() {
    const held = this.state.letters
      .filter(({ refusal }) => refusal)
      .map(({ sentence }) => sentence);
    return this.state.letters.find(({ sentence }) => !held.includes(sentence));
  }

  private async flush() {
    if (this.sending) return;
    this.sending = true;
    try {
      for (let letter = this.next(); letter && this.running; letter = this.next()) {
        await this.deliver(letter);
        this.failures = 0;
      }
      if (this.state.stalled) this.set({ stalled: false });
    } catch {
      this.set({ stalled: true });
      this.wake(RETRY_MS[this.failures++] ?? RETRY_MS.at(-1));
    } finally {
      this.sending = false;
    }
  }

  private async deliver(letter: Posted) {
    try {
      await this.send(letter);
      localStorage.removeItem(letter.key);
      this.read({ stalled: false });
      this.follower?.delivered(letter);
    } catch (error) {
      if (!(error instanceof ApiError && REFUSALS.includes(error.status))) throw error;
      // A skip holds no work, and another tab may have dealt with the letter meanwhile.
      if (letter.kind === "skip" || localStorage.getItem(letter.key) === null) this.discard(letter);
      else this.write({ ...letter, refusal: { ...error.body, detail: error.message } });
    }
  }

  private send(letter: Posted): Promise<unknown> {
    const params = { path: { project_id: letter.project, sentence_id: letter.sentence } };
    const request = { params, signal: AbortSignal.timeout(PATIENCE_MS) };
    const sentence = "/api/projects/{project_id}/sentences/{sentence_id}";
    if (letter.kind === "skip") return ok(api.POST(`${sentence}/skip`, request));
    // The server refuses it if another person has signed in, or its id now names another text.
    const user = this.user.id;
    if (letter.kind === "flag")
      return ok(api.POST(`${sentence}/comments`, { ...request, body: { ...letter.body, user } }));
    const body = { ...letter.body, user, text: letter.text };
    const save: SendSave = (next) =>
      ok(api.PUT(`${sentence}/annotation`, { ...request, body: { ...body, next } }));
    // After a failure, or with others waiting, it goes alone: trouble with the queue holds up no work.
    const alone = this.failures > 0 || this.state.letters.length > 1;
    return this.follower && !alone ? this.follower.save(letter, save) : save();
  }
}
