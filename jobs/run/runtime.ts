// How long a run's calls took when they were made. Only the ledger knows, since outputs hold no time.
import * as Effect from "effect/Effect";
import * as Either from "effect/Either";
import * as Stream from "effect/Stream";
import type { Blob, Blobs } from "../../cache/blobs.ts";
import type { RequestKey } from "../../cache/digest.ts";
import { Ledger, type LedgerError } from "../../cache/ledger.ts";
import type { ReplyEntry } from "../../cache/ledger-entry.ts";
import * as Records from "../../cache/records.ts";
import type { Model } from "../../models/model.ts";
import { replyIn } from "../../models/recorded-reply.ts";
import { isSameReply, type Reply } from "../../models/reply.ts";
import { runsInProcess } from "../../models/transport.ts";
import type { Runtime } from "../../report/types.ts";

import type { Replies } from "../../stages/records.ts";

interface Asked {
  readonly model: Pick<Model, "api">;
  readonly node: { readonly output: Blob };
}

/** The mean is over the first `most` instances. */
export const runtimeOf = (
  { replies: { model, node } }: { readonly replies: Asked },
  most = Number.MAX_SAFE_INTEGER,
): Effect.Effect<Runtime, LedgerError | Records.ReadError, Ledger | Blobs> =>
  Effect.gen(function* () {
    const ledger = yield* Ledger;
    let [millis, n, untimed] = [0, 0, 0];
    const entryOf = (key: RequestKey, reply: Reply): Effect.Effect<ReplyEntry | undefined, LedgerError> =>
      Effect.flatMap(ledger.find(key), (first) => {
        const holdsIt = (entry: ReplyEntry): boolean => isSameReply(Either.getOrNull(replyIn(entry, model.api)), reply);
        if (first === undefined || holdsIt(first)) return Effect.succeed(first);
        return Effect.map(ledger.findAll(key), (entries) => entries.find(holdsIt) ?? first);
      });
    const count = ({ request, reply }: Replies["trials"][number]): Effect.Effect<void, LedgerError> =>
      reply === null
        ? Effect.void
        : Effect.map(entryOf(request, reply), (entry) => {
            // A reply from a batch or a bundle is recorded as taking no time.
            if (entry && entry.bundle === undefined && (entry.millis > 0 || runsInProcess(model))) {
              millis += entry.millis;
              n++;
            } else untimed++;
          });
    const instances = Records.read<Replies>(node.output).pipe(Stream.flattenIterables, Stream.take(most));
    yield* Stream.runForEachChunk(instances, (batch) =>
      Effect.forEach(
        [...batch].flatMap(({ trials }) => trials),
        count,
        { discard: true },
      ),
    );
    return { mean: n === 0 ? null : millis / n / 1000, n, untimed };
  });
