// How fast to call one model. After a 429, Titer halves its concurrency and its rates. It speeds up again as calls
// succeed.
import type { Limits } from "./model.ts";

const MINUTE = 60_000;
const FIRST_PAUSE_MILLIS = 250;
const LONGEST_PAUSE_MILLIS = 30_000;
const SMALLEST_SHARE = 1 / 16;
/** How many replies it takes to return to the full declared rate. */
const REPLIES_TO_RECOVER = 50;

/** One shard's part of a model's limits. It keeps at least one call in flight. */
export const dividedAmong = (shards: number, limits: Limits): Limits => ({
  concurrency: limits.concurrency && Math.max(1, Math.floor(limits.concurrency / shards)),
  requests_per_minute: limits.requests_per_minute && limits.requests_per_minute / shards,
  tokens_per_minute: limits.tokens_per_minute && limits.tokens_per_minute / shards,
});

/** Times are in milliseconds. The caller passes them in, so this class needs no clock. */
export class Pace {
  readonly #limits: Limits;
  readonly #maxConcurrency: number;
  #concurrency: number;
  /** The share of the declared rates that is in use. */
  #share = 1;
  #pausedUntil = 0;
  #nextRequestAt = 0;
  #nextTokenAt = 0;
  /** Counts slow-downs, so that the 429s of calls which were sent together count as one. */
  #round = 0;
  #roundsWithoutReply = 0;

  constructor(limits: Limits, concurrency: number) {
    this.#limits = limits;
    this.#maxConcurrency = Math.min(concurrency, limits.concurrency ?? concurrency);
    this.#concurrency = this.#maxConcurrency;
  }

  get concurrency(): number {
    return Math.floor(this.#concurrency);
  }

  get readyAt(): number {
    return Math.max(this.#pausedUntil, this.#nextRequestAt, this.#nextTokenAt);
  }

  get roundsWithoutReply(): number {
    return this.#roundsWithoutReply;
  }

  /** Notes that a call was sent. It gives the current round, to pass to `throttled` if the call gets a 429. */
  sent(now: number, tokens: number): number {
    this.#nextRequestAt = now + this.#millisFor(1, this.#limits.requests_per_minute);
    this.#nextTokenAt = now + this.#millisFor(tokens, this.#limits.tokens_per_minute);
    return this.#round;
  }

  /** Notes a reply. `unusedTokens` were reserved when the call was sent, and are available again. */
  answered(unusedTokens: number): void {
    this.#nextTokenAt -= this.#millisFor(unusedTokens, this.#limits.tokens_per_minute);
    this.#roundsWithoutReply = 0;
    this.#concurrency = Math.min(this.#maxConcurrency, this.#concurrency + 1 / this.#concurrency);
    this.#share = Math.min(1, this.#share + 1 / REPLIES_TO_RECOVER);
  }

  pause(until: number): void {
    this.#pausedUntil = Math.max(this.#pausedUntil, until);
  }

  /**
   * Notes a 429. `jitter` is a random factor near 1. If the server named a wait, the first slow-down adds no pause of
   * its own.
   */
  throttled(round: number, now: number, jitter: number, serverNamedWait: boolean): void {
    if (round !== this.#round) return;
    this.#round++;
    this.#concurrency = Math.max(1, this.#concurrency / 2);
    this.#share = Math.max(SMALLEST_SHARE, this.#share / 2);
    const pause = Math.min(LONGEST_PAUSE_MILLIS, FIRST_PAUSE_MILLIS * 2 ** this.#roundsWithoutReply++);
    if (!serverNamedWait || this.#roundsWithoutReply > 1) this.pause(now + pause * jitter);
  }

  #millisFor(amount: number, perMinute: number | undefined): number {
    return perMinute === undefined ? 0 : (MINUTE * amount) / (perMinute * this.#share);
  }
}
