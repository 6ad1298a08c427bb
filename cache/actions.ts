// The action cache: which output a stage gave for a key.
import * as Context from "effect/Context";
import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import { attempt } from "../base/attempt.ts";
import type { Json } from "../base/json.ts";
import { type Blob, Blobs } from "./blobs.ts";
import type { ActionKey } from "./digest.ts";
import type { StoreError } from "./errors.ts";
import { indexError } from "./errors.ts";
import type { Ledger } from "./ledger.ts";
import { Index } from "./sqlite-index.ts";

interface Action {
  readonly output: Blob;
  /** A few figures about the output, kept here so that a rerun need not open it. */
  readonly facts: Json;
}

export class Actions extends Context.Tag("Actions")<
  Actions,
  {
    /** An entry whose output is gone is a miss. */
    readonly find: (key: ActionKey) => Effect.Effect<Action | undefined, StoreError>;
    readonly put: (key: ActionKey, action: Action) => Effect.Effect<void, StoreError>;
  }
>() {}

/** It is made after the ledger, which has by then taken in what other hosts recorded. */
export const ActionsLive: Layer.Layer<Actions, StoreError, Index | Blobs | Ledger> = Layer.effect(
  Actions,
  Effect.gen(function* () {
    const index = yield* Index;
    const blobs = yield* Blobs;
    // An entry made before an upset may rest on the reply that lost, so each upset starts the cache afresh.
    const era = yield* attempt(() => index.one<{ era: number }>("SELECT COUNT(*) AS era FROM upsets")?.era, indexError);
    const rowOf = (key: ActionKey): string => (era ? `${key} ${era}` : key);

    const find = (key: ActionKey): Effect.Effect<Action | undefined, StoreError> =>
      Effect.gen(function* () {
        const row = yield* attempt(
          () => index.one<Blob & { facts: string }>("SELECT * FROM actions WHERE key = ?", rowOf(key)),
          indexError,
        );
        if (row === undefined || !(yield* blobs.has(row))) return undefined;
        return { output: { digest: row.digest, bytes: row.bytes }, facts: JSON.parse(row.facts) as Json };
      });

    const put = (key: ActionKey, { output, facts }: Action): Effect.Effect<void, StoreError> =>
      attempt(() => {
        index.run(
          "REPLACE INTO actions VALUES (?, ?, ?, ?)",
          rowOf(key),
          output.digest,
          output.bytes,
          JSON.stringify(facts),
        );
      }, indexError);

    return { find, put };
  }),
);
