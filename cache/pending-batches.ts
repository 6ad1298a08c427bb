// The batches that were sent to a provider, and whose replies are not yet in the ledger. Each is one file, which holds
// no prompt text.
import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import * as Effect from "effect/Effect";
import * as Either from "effect/Either";
import * as Schema from "effect/Schema";
import { ACCESS_LEVELS } from "../base/access.ts";
import { attempt, inputErrorOr } from "../base/attempt.ts";
import { codeOf, type InputError, inputError } from "../base/errors.ts";
import { decodeVersioned } from "../base/versioned.ts";
import { checksumOf } from "./checksum.ts";
import { canonicalJson } from "./digest.ts";
import { syncFolder, writeDurably } from "./durable-file.ts";
import { type StoreError, storeError, storeWriteError } from "./errors.ts";
import { assertWritable, StoreFolder } from "./folder.ts";

/** Format 1 has no checksum. */
export const BATCH_FORMAT = 2;

const PendingBatch = Schema.Struct({
  format: Schema.Literal(1, BATCH_FORMAT),
  /** Titer's own name for the batch. It exists before the provider gives the batch an id. */
  name: Schema.String,
  model: Schema.String,
  owner: Schema.Struct({ benchmark: Schema.String, access: Schema.NullOr(Schema.Literal(...ACCESS_LEVELS)) }),
  /** When it was about to be sent, in milliseconds since 1970. */
  at: Schema.Number,
  /** The uploaded file of requests, where the provider takes one. */
  file: Schema.NullOr(Schema.String),
  /** The provider's id for the batch. Null if the command ended while the batch was being sent. */
  id: Schema.NullOr(Schema.String),
  /** Ids that seemed to be this batch's, and turned out to belong to other batches. */
  ruled_out: Schema.Array(Schema.String),
  /** The most that it can cost, in dollars. */
  most: Schema.Number,
  keys: Schema.Array(Schema.String),
});
export type PendingBatch = typeof PendingBatch.Type;

const StoredBatch = Schema.Struct({ ...PendingBatch.fields, checksum: Schema.optional(Schema.String) });

const checksumOfBatch = (batch: PendingBatch): string => checksumOf(canonicalJson(batch));

interface PendingBatches {
  readonly all: Effect.Effect<PendingBatch[], InputError | StoreError>;
  /**
   * Gives the batch that holds this request, if any. It also sees batches that other commands have saved since this one
   * began.
   */
  readonly batchWith: (key: string) => Effect.Effect<PendingBatch | undefined, InputError | StoreError>;
  readonly save: (batch: PendingBatch) => Effect.Effect<void, StoreError>;
  readonly remove: (batch: PendingBatch) => Effect.Effect<void, StoreError>;
}

const readBatch = (path: string): PendingBatch[] => {
  const fix = "Restore it from a backup, or delete it: then its requests are paid for again.";
  const damaged = (problem: string): InputError => inputError({ file: path }, problem, fix);
  try {
    const decoded = decodeVersioned(readFileSync(path, "utf8"), {
      file: path,
      format: BATCH_FORMAT,
      schema: StoredBatch,
      damaged,
    });
    const { checksum, ...batch } = Either.getOrThrowWith(decoded, (error) => error);
    if (checksum !== (batch.format === 1 ? undefined : checksumOfBatch(batch)))
      throw damaged("it is damaged, as it doesn't match its checksum.");
    return [batch];
  } catch (cause) {
    if (codeOf(cause) === "ENOENT") return [];
    throw cause;
  }
};

export const pendingBatches: Effect.Effect<PendingBatches, never, StoreFolder> = Effect.map(StoreFolder, (store) => {
  const folder = store.batches;
  const names = (): string[] => readdirSync(folder).filter((name) => name.endsWith(".json"));
  const readAll = (): PendingBatch[] => names().flatMap((name) => readBatch(join(folder, name)));
  const toError = inputErrorOr(storeError("read the store's batches"));
  let known = { listing: "", byKey: new Map<string, PendingBatch>() };

  /**
   * Whether the folder was empty earlier in this turn of the event loop. Many requests may ask in one turn, and this
   * saves listing it for each.
   */
  let wasJustEmpty = false;

  const batchWith: PendingBatches["batchWith"] = (key) =>
    attempt(() => {
      if (wasJustEmpty) return undefined;
      const listing = names().join();
      wasJustEmpty = listing === "";
      if (wasJustEmpty)
        setImmediate(() => {
          wasJustEmpty = false;
        });
      if (listing !== known.listing)
        known = { listing, byKey: new Map(readAll().flatMap((batch) => batch.keys.map((each) => [each, batch]))) };
      return known.byKey.get(key);
    }, toError);

  const save: PendingBatches["save"] = (batch) =>
    attempt(() => {
      assertWritable(store);
      const current = { ...batch, format: BATCH_FORMAT } as const;
      const checked = { ...current, checksum: checksumOfBatch(current) };
      writeDurably(join(folder, `${batch.name}.json`), `${JSON.stringify(checked)}\n`);
      syncFolder(folder);
    }, storeError("record a batch"));

  const remove: PendingBatches["remove"] = ({ name }) =>
    attempt(() => rmSync(join(folder, `${name}.json`), { force: true }), storeWriteError);

  return { all: attempt(readAll, toError), batchWith, save, remove };
});
