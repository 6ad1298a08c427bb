import * as Effect from "effect/Effect";
import type { RequestKey } from "../cache/digest.ts";
import type { LedgerError } from "../cache/ledger.ts";
import type { Reply } from "./reply.ts";
import type { Request, Target } from "./request.ts";

/** What is known of a call that can't be written yet. */
export interface Foreseen {
  /** How many replies that are still to come its prompt will quote. */
  readonly quotes: number;
  /** How many it could quote, if that depends on the length of an episode. */
  readonly mostQuotes?: number | undefined;
  /** False for a turn that an episode may end before. */
  readonly isCertain: boolean;
}

export interface ModelCaller {
  /** The recorded reply, sending the request first if there is none. `undefined` if it failed or may not be sent. */
  readonly ask: (request: Request) => Effect.Effect<Reply | undefined, LedgerError>;
  readonly isRecorded: (key: RequestKey) => Effect.Effect<boolean, LedgerError>;
  /** Whether this command paid for a reply that `ask` gave. It is known only under `retryFailed`. */
  readonly isNew: (key: RequestKey) => boolean;
  /** Counts a call that can't be written yet. By default it is certain, and will quote one reply that is still to come. */
  readonly foresee: (request: Request, foreseen?: Foreseen) => Effect.Effect<void>;
  /** The user has asked for invalid verdicts and prompts that were too long to be tried again. */
  readonly retryFailed: boolean;
  /**
   * How many requests a stage starts at once for each group of rows that it reads. It works on two or more groups
   * together, which keeps the server busy. More waiting requests would only take memory.
   */
  readonly maxInFlight: number;
}

/** What a stage is handed for one participant. */
export interface Caller extends ModelCaller {
  readonly target: Target;
}

/** Whether an output that stopped short of these attempts would still stop there. */
export const noneAskedSince = (caller: Caller, attempts: readonly RequestKey[]): Effect.Effect<boolean, LedgerError> =>
  Effect.every(attempts, (key) => (caller.retryFailed ? Effect.succeed(false) : Effect.negate(caller.isRecorded(key))));
