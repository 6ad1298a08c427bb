// Keeps a command's spending under --max-cost. Before a call is sent, the most that it could cost is set aside.
import * as Data from "effect/Data";
import * as Effect from "effect/Effect";

export class OverBudget extends Data.TaggedError("OverBudget") {}

/**
 * Is told the most that the command may have spent, before the money can be spent. Another process then knows the sum
 * even if this one is killed.
 */
export type OnCommit = (dollars: number) => void;

export class Budget {
  readonly #cap: number;
  readonly #onCommit: OnCommit | undefined;
  #spent = 0;
  #inBatches = 0;
  readonly #inFlight = new Set<{ readonly maxCost: number }>();
  #wasReached = false;

  constructor(cap = Number.POSITIVE_INFINITY, onCommit?: OnCommit) {
    this.#cap = cap;
    this.#onCommit = onCommit;
  }

  get #reservedInFlight(): number {
    return [...this.#inFlight].reduce((sum, { maxCost }) => sum + maxCost, 0);
  }

  #commit(): void {
    if (this.isCapped) this.#onCommit?.(this.#spent + this.#inBatches + this.#reservedInFlight);
  }

  /** Whether this cost would fit under the limit if the calls in flight cost nothing. */
  affords(maxCost: number): boolean {
    return maxCost === 0 || this.#spent + this.#inBatches + maxCost <= this.#cap;
  }

  get isCapped(): boolean {
    return Number.isFinite(this.#cap);
  }

  /** Whether the limit has stopped a call. */
  get wasReached(): boolean {
    return this.#wasReached;
  }

  noteReached(): void {
    this.#wasReached = true;
  }

  charge(cost: number): void {
    this.#spent += cost;
  }

  /** A negative amount releases what was set aside for a batch. */
  setAsideForBatch(maxCost: number): void {
    this.#inBatches += maxCost;
    this.#commit();
  }

  /**
   * Runs the call with its highest cost set aside. If that doesn't fit yet, it waits for the calls in flight, which
   * usually cost far less than was set aside for them. The call itself must `charge` what it cost.
   */
  within<A, E>(maxCostOf: () => number, call: Effect.Effect<A, E>): Effect.Effect<A, E | OverBudget> {
    if (!this.isCapped) return call;
    const reserve = (): { readonly maxCost: number } | undefined => {
      const reserved = { maxCost: maxCostOf() };
      if (reserved.maxCost > 0 && !this.affords(this.#reservedInFlight + reserved.maxCost)) return undefined;
      this.#inFlight.add(reserved);
      this.#commit();
      return reserved;
    };
    return Effect.acquireUseRelease(
      Effect.sync(reserve),
      (reserved): Effect.Effect<A, E | OverBudget> => {
        if (reserved) return call;
        return this.affords(maxCostOf())
          ? Effect.delay(
              Effect.suspend(() => this.within(maxCostOf, call)),
              "10 millis",
            )
          : new OverBudget();
      },
      (reserved) => Effect.sync(() => reserved && this.#inFlight.delete(reserved) && this.#commit()),
    );
  }
}
