// Provides BERTScore's encoder, and keeps its values in the ledger. They are slow to compute, and the ledger is the
// only part of a store that reaches other machines both through a shared folder and through a remote store.
import * as Clock from "effect/Clock";
import * as Context from "effect/Context";
import * as Effect from "effect/Effect";
import * as Option from "effect/Option";
import * as Schema from "effect/Schema";
import { digestOf, type RequestKey } from "../../cache/digest.ts";
import { Ledger, type Owner } from "../../cache/ledger.ts";
import { EncoderEnvironment, encoderFolder } from "../../models/local/encoder-files.ts";
import { Walk } from "../../pipeline/engine.ts";
import { Release } from "../../pipeline/release.ts";
import { Encoder, type SavedValues } from "../../stages/metric/encoder.ts";

const VALUES_FORMAT = 1;

const readValues = Schema.decodeUnknownOption(
  Schema.parseJson(Schema.Array(Schema.NullOr(Schema.Record({ key: Schema.String, value: Schema.Number })))),
);

/** Whether a run that is not a shard also records its values. It does when it has a remote store to push to. */
export class SharesValues extends Context.Reference<SharesValues>()("SharesValues", {
  defaultValue: (): boolean => false,
}) {}

/**
 * Without an owner, it finds recorded values and records none. The key covers Titer's code, as an action's key does, so
 * a value is never used by another release.
 */
export const withEncoder = <A, E, R>(
  graph: Effect.Effect<A, E, R>,
  owner?: Owner,
): Effect.Effect<A, E, Exclude<R, Encoder> | Ledger | Release | Walk> =>
  Effect.provideServiceEffect(
    graph,
    Encoder,
    Effect.map(
      Effect.all([Ledger, Release, Walk, EncoderEnvironment]),
      ([ledger, { code }, { dryRun }, env]): Encoder["Type"] => {
        const keyOf = (work: string): RequestKey =>
          digestOf(JSON.stringify(["values", VALUES_FORMAT, code, work])) as RequestKey;
        const kept: SavedValues = {
          find: (work) =>
            Effect.map(ledger.findEntry("values", keyOf(work)), (entry) =>
              Option.getOrUndefined(readValues(entry?.body)),
            ),
          keep: (work, trials) =>
            Effect.flatMap(Clock.currentTimeMillis, (at) =>
              owner
                ? ledger.recordEntry(owner, { kind: "values", key: keyOf(work), at, body: JSON.stringify(trials) })
                : Effect.void,
            ),
        };
        return dryRun ? { mode: "look up", kept } : { mode: "compute", kept, folder: encoderFolder(env) };
      },
    ),
  );
