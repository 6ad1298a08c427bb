// Claims on requests. They keep two processes that share a store from paying for the same request at the same time.
import * as Context from "effect/Context";
import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import { attempt } from "../base/attempt.ts";
import type { RequestKey } from "./digest.ts";
import { indexError } from "./errors.ts";
import { StoreFolder } from "./folder.ts";
import { Ledger, type LedgerError } from "./ledger.ts";
import { sharedClaims } from "./shared-claims.ts";
import { Index } from "./sqlite-index.ts";
import { Writer } from "./writer.ts";

export type Hold = <A, E, R>(key: RequestKey, effect: Effect.Effect<A, E, R>) => Effect.Effect<A, E | LedgerError, R>;

/**
 * `hold` runs an effect while it holds the claim on a key, and first waits for any live process that has it. The effect
 * should begin by looking in the ledger, since that process may have recorded the reply.
 */
export class Claims extends Context.Tag("Claims")<Claims, { readonly hold: Hold }>() {}

export const ClaimsLive: Layer.Layer<Claims, never, StoreFolder | Index | Writer | Ledger> = Layer.scoped(
  Claims,
  Effect.gen(function* () {
    const folder = yield* StoreFolder;
    if (folder.isShared && folder.overlay === undefined) return { hold: yield* sharedClaims };
    const index = yield* Index;
    const writer = yield* Writer;
    const ledger = yield* Ledger;

    const holderAfterClaiming = (key: RequestKey): string | undefined =>
      index.run("INSERT OR IGNORE INTO claims VALUES (?, ?)", key, writer.id) === 1
        ? writer.id
        : index.one<{ writer: string }>("SELECT writer FROM claims WHERE key = ?", key)?.writer;

    const claim = (key: RequestKey): Effect.Effect<void, LedgerError> =>
      Effect.gen(function* () {
        for (;;) {
          const holder = yield* index.grouped.write(() => holderAfterClaiming(key));
          if (holder === writer.id) return;
          if (holder === undefined) continue;
          if (writer.isAlive(holder)) {
            yield* Effect.sleep("25 millis");
          } else {
            yield* ledger.refresh;
            yield* attempt(() => index.run("DELETE FROM claims WHERE writer = ?", holder), indexError);
          }
        }
      });

    const release = (key: RequestKey): Effect.Effect<void> =>
      Effect.sync(() =>
        index.grouped.writeLater(() => index.run("DELETE FROM claims WHERE key = ? AND writer = ?", key, writer.id)),
      );

    const hold: Hold = (key, effect) => Effect.ensuring(Effect.andThen(claim(key), effect), release(key));
    return { hold };
  }),
);
