// How many requests to keep in one model's batch queue. A provider limits the tokens that an account has queued, and
// says so only by refusing a batch, which costs nothing. So the limit is halved after a refusal, and grows slowly as
// batches finish, in case other work was filling the queue.

const GROWTH = 1.1;
/** One request may be too large by itself. If this many in a row are refused, the queue has no room at all. */
const MOST_LONE_REFUSALS = 3;

export class QueueLimit {
  #requests = Number.POSITIVE_INFINITY;
  #loneRefusals = 0;

  /** Whether one more request may join this many. */
  hasRoom(queued: number): boolean {
    return this.#loneRefusals < MOST_LONE_REFUSALS && queued + 1 <= this.#requests;
  }

  /**
   * Notes that a batch was refused when `queued` requests were in the queue, counting its own. It gives true if they are
   * worth sending again, fewer at a time.
   */
  refused(queued: number): boolean {
    this.#requests = Math.min(this.#requests, Math.ceil(queued / 2));
    if (queued === 1) this.#loneRefusals++;
    return queued > 1;
  }

  finished(): void {
    this.#requests *= GROWTH;
    this.#loneRefusals = 0;
  }
}
