// The action cache. It maps a stage's key to the output that the stage gave for that key.
import * as Context from "effect/Context";
import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import { attempt } from "../base/attempt.ts";
import type { Json } from "../base/json.ts";
import { findRow, putRow } from "./blob-rows.ts";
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
    /** Gives undefined if there is no sound entry, or if the entry's output blob is gone. */
    readonly find: (key: ActionKey) => Effect.Effect<Action | undefined, StoreError>;
    readonly put: (key: ActionKey, action: Action) => Effect.Effect<void, StoreError>;
  }
>() {}

/** It depends on the ledger only for order: by then the ledger has indexed what other hosts recorded. */
export const ActionsLive: Layer.Layer<Actions, StoreError, Index | Blobs | Ledger> = Layer.effect(
  Actions,
  Effect.gen(function* () {
    const index = yield* Index;
    const blobs = yield* Blobs;
    // If two replies were recorded for one request, an older cache entry may have used the one that is no longer
    // chosen. The `upsets` table has a row for each such conflict. Their count is part of each row's key, so a new
    // conflict also makes a miss of what a command that began earlier goes on to store.
    const generation = yield* attempt(
      () => index.one<{ count: number }>("SELECT COUNT(*) AS count FROM upsets")?.count,
      indexError,
    );
    const rowKeyOf = (key: ActionKey): string => (generation ? `${key} ${generation}` : key);

    const find = (key: ActionKey): Effect.Effect<Action | undefined, StoreError> =>
      Effect.gen(function* () {
        const row = yield* attempt(() => findRow(index, "actions", rowKeyOf(key)), indexError);
        if (row === undefined || !(yield* blobs.has(row.blob))) return undefined;
        return { output: row.blob, facts: JSON.parse(row.note) as Json };
      });

    const put = (key: ActionKey, { output, facts }: Action): Effect.Effect<void, StoreError> =>
      attempt(() => putRow(index, "actions", rowKeyOf(key), { blob: output, note: JSON.stringify(facts) }), indexError);

    return { find, put };
  }),
);
