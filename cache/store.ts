// Opens a store and provides all of its parts.
import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import type { InputError } from "../base/errors.ts";
import { type Warnings, warn } from "../base/warnings.ts";
import { type Actions, ActionsLive } from "./actions.ts";
import { type Blobs, BlobsLive } from "./blobs.ts";
import { type Claims, ClaimsLive } from "./claims.ts";
import { StoreError } from "./errors.ts";
import { type StoreFolder, storeFolderAt } from "./folder.ts";
import { type Ledger, LedgerLive } from "./ledger.ts";
import { applyOtherPurges } from "./purges.ts";
import { type Snapshots, SnapshotsLive } from "./snapshots.ts";
import { discardIndex, type Index, IndexLive } from "./sqlite-index.ts";
import { type Writer, WriterLive } from "./writer.ts";

export type Store = Actions | Blobs | Claims | Index | Ledger | Snapshots | StoreFolder | Writer;

const partsOfStore: Layer.Layer<
  Exclude<Store, StoreFolder>,
  InputError | StoreError,
  StoreFolder | Warnings
> = Layer.mergeAll(ActionsLive, SnapshotsLive, ClaimsLive).pipe(
  Layer.provideMerge(Layer.merge(BlobsLive, LedgerLive)),
  Layer.provideMerge(Layer.effectDiscard(applyOtherPurges)),
  Layer.provideMerge(IndexLive),
  Layer.provideMerge(WriterLive),
);

/** If the index proves damaged at any point, it is replaced and the job starts again. */
export const withStore = <A, E, R>(
  root: string,
  job: Effect.Effect<A, E, R>,
): Effect.Effect<A, E | InputError | StoreError, Exclude<R, Store> | Warnings> => {
  const jobInStore = Effect.provide(job, partsOfStore);
  return Effect.catchIf(
    jobInStore,
    (error) => error instanceof StoreError && error.indexIsDamaged,
    () =>
      Effect.gen(function* () {
        yield* warn("The store's index was damaged, so it is rebuilt from the ledger. No reply is lost.");
        yield* discardIndex;
        return yield* jobInStore;
      }),
  ).pipe(Effect.provide(storeFolderAt(root))) as Effect.Effect<
    A,
    E | InputError | StoreError,
    Exclude<R, Store> | Warnings
  >;
};
