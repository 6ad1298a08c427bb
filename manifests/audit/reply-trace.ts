// Looks up a result's replies in the store's ledger: whether they are the ones it received, and when.
import { isDeepStrictEqual } from "node:util";
import * as Effect from "effect/Effect";
import * as Either from "effect/Either";
import * as Option from "effect/Option";
import { allSound, type Blobs } from "../../cache/blobs.ts";
import { Ledger, type LedgerError } from "../../cache/ledger.ts";
import { replyIn } from "../../models/recorded-reply.ts";
import type { CitedParticipant } from "../cited.ts";
import type { Manifest } from "../manifest.ts";
import type { AuditError } from "./outputs.ts";
import { forEachReply } from "./pinned.ts";

export interface ReplyTrace {
  /** Replies for which the ledger has the body that the provider sent. */
  received: number;
  /** Replies that reached the ledger only through an import. */
  imported: number;
  /** Imported replies for which this store itself received a different reply to the same request. */
  disputed: number;
  /** Replies for which the ledger has only different replies to the same request. */
  contradicted: number;
  /** Replies whose request is not in the ledger. */
  absent: number;
  /** The times of the first and the last received reply, in milliseconds since 1970. */
  period?: readonly [number, number];
}

/**
 * Looks up each of a participant's replies in the ledger. Returns `undefined` if there is no store, or if the store
 * lacks the participant's output.
 */
export const traceReplies = (
  manifest: Manifest,
  { model, node }: CitedParticipant,
): Effect.Effect<ReplyTrace | undefined, AuditError | LedgerError, Blobs> =>
  Effect.gen(function* () {
    const ledger = Option.getOrUndefined(yield* Effect.serviceOption(Ledger));
    if (ledger === undefined || !(yield* allSound([node.output]))) return undefined;
    const trace: ReplyTrace = { received: 0, imported: 0, disputed: 0, contradicted: 0, absent: 0 };
    yield* forEachReply(manifest, node, (key, reply) =>
      Effect.map(ledger.findAll(key), (entries) => {
        const equal = entries.filter((entry) => isDeepStrictEqual(Either.getOrNull(replyIn(entry, model.api)), reply));
        const at = equal.find(({ bundle }) => bundle === undefined)?.at;
        if (at === undefined) {
          const imported = entries.some(({ bundle }) => bundle === undefined) ? "disputed" : "imported";
          trace[equal.length > 0 ? imported : entries.length > 0 ? "contradicted" : "absent"]++;
        } else {
          const [first, last] = trace.period ?? [at, at];
          trace.period = [Math.min(first, at), Math.max(last, at)];
          trace.received++;
        }
      }),
    );
    return trace;
  });
