// Looks up a result's replies in the store's ledger: whether they are the ones it received, and when.
import { isDeepStrictEqual } from "node:util";
import * as Effect from "effect/Effect";
import * as Either from "effect/Either";
import * as Option from "effect/Option";
import { allSound, type Blobs } from "../../cache/blobs.ts";
import { Ledger, type LedgerError } from "../../cache/ledger.ts";
import { replyIn } from "../../models/recorded-reply.ts";
import type { Respondent } from "../cited.ts";
import type { Manifest } from "../manifest.ts";
import type { AuditError } from "./outputs.ts";
import { forEachReply } from "./pinned.ts";

export interface ReplyTrace {
  /** The ledger has the body that the provider sent. */
  received: number;
  /** The ledger has the reply from a bundle. */
  imported: number;
  /** It is from a bundle, and the ledger received another. */
  disputed: number;
  /** The ledger has only other replies to the request. */
  contradicted: number;
  absent: number;
  /** When the first and the last of those received came, in milliseconds since 1970. */
  period?: readonly [number, number];
}

/** `undefined` where there is no store, or it lacks the output. */
export const traceReplies = (
  manifest: Manifest,
  { model, node }: Respondent,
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
