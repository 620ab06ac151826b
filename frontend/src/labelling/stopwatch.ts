/** A longer pause is a break, and not time spent on the sentence. */
const MAX_LAP_SECONDS = 60;

/** Times the work on a sentence, from one action to the next. */
export class Stopwatch {
  private startedAt = Date.now();

  restart() {
    this.startedAt = Date.now();
  }

  /** The seconds since the last lap or restart. */
  lap() {
    const seconds = Math.max(0, Date.now() - this.startedAt) / 1000;
    this.restart();
    return Math.min(seconds, MAX_LAP_SECONDS);
  }
}
