// A shard's heavy values go in the ledger: it is all that reaches another machine, through a folder or a remote store.

import * as Clock from "effect/Clock";
import * as Context from "effect/Context";
import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import * as Option from "effect/Option";
import * as Schema from "effect/Schema";
import { digestOf, type RequestKey } from "../../cache/digest.ts";
import { Ledger, type Owner } from "../../cache/ledger.ts";
import { EncoderEnvironment, encoderFolder } from "../../models/local/encoder-files.ts";
import { VALUES } from "../../models/shelf.ts";
import { Walk } from "../../pipeline/engine.ts";
import { Release } from "../../pipeline/release.ts";
import { Encoder, type KeptValues } from "../../stages/metric/encoder.ts";

const VALUES_FORMAT = 1;

const readValues = Schema.decodeUnknownOption(
  Schema.parseJson(Schema.Array(Schema.NullOr(Schema.Record({ key: Schema.String, value: Schema.Number })))),
);

/** Whether a whole run keeps its values too, as it does for a remote store. */
export class SharesValues extends Context.Reference<SharesValues>()("SharesValues", {
  defaultValue: (): boolean => false,
}) {}

/** Without an owner it only reads. The key covers Titer's code, as an action's does, so no value outlives it. */
export const encoderLayer = (owner?: Owner): Layer.Layer<Encoder, never, Ledger | Release | Walk> =>
  Layer.effect(
    Encoder,
    Effect.map(
      Effect.all([Ledger, Release, Walk, EncoderEnvironment]),
      ([ledger, { code }, { rehearsal }, env]): Encoder["Type"] => {
        const keyOf = (work: string): RequestKey =>
          digestOf(JSON.stringify(["values", VALUES_FORMAT, code, work])) as RequestKey;
        const kept: KeptValues = {
          find: (work) =>
            Effect.map(ledger.find(keyOf(work)), (entry) => Option.getOrUndefined(readValues(entry?.body))),
          keep: (work, trials) =>
            Effect.flatMap(Clock.currentTimeMillis, (at) =>
              owner
                ? ledger.record(owner, {
                    key: keyOf(work),
                    at,
                    millis: 0,
                    status: 200,
                    body: JSON.stringify(trials),
                    shelf: VALUES,
                  })
                : Effect.void,
            ),
        };
        return rehearsal ? { mode: "look up", kept } : { mode: "compute", kept, folder: encoderFolder(env) };
      },
    ),
  );
