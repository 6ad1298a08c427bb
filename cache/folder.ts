// The store's folder: private to its owner, ignored by git, and marked with its format.
import { randomUUID } from "node:crypto";
import { chmodSync, existsSync, mkdirSync, readdirSync, readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import * as Context from "effect/Context";
import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import * as Option from "effect/Option";
import * as Schema from "effect/Schema";
import { attempt } from "../base/attempt.ts";
import { type InputError, inputError } from "../base/input-error.ts";
import { newerFormat } from "../base/versioned.ts";
import { nameOnce, writeDurably } from "./durable-file.ts";
import { type StoreError, storeError } from "./errors.ts";
import { indexFolderFor } from "./index-place.ts";

const STORE_FORMAT = 1;
const MARKER = "store.json";
const PARTS = [
  "blobs",
  "ledger",
  "arrivals",
  "batches",
  "manifests",
  "added",
  "partials",
  "purges",
  "writers",
] as const;
const OWN_NAME = new RegExp(
  `^(${[...PARTS, "claims", "lock", "receipts", "shortcuts", "store\\.json.*", "index\\.sqlite.*", "lost\\+found", "\\.gitignore.*"].join("|")})$`,
);

const readMarker = Schema.decodeUnknownOption(
  Schema.parseJson(
    Schema.Struct({ format: Schema.Int, id: Schema.optionalWith(Schema.String, { default: () => "" }) }),
  ),
);

type Parts = Readonly<Record<(typeof PARTS)[number], string>>;

export interface Folder extends Parts {
  /** Tells the segments written here from those copied in. */
  readonly id: string;
  readonly root: string;
  /** The root, unless the index is kept elsewhere. */
  readonly indexFolder: string;
  /** Whether it has ever been used with an index elsewhere. Then no index sees all that happens to it. */
  readonly isShared: boolean;
  readonly claims: string;
}

export class StoreFolder extends Context.Tag("StoreFolder")<StoreFolder, Folder>() {}

export const isStore = (root: string): boolean => existsSync(join(root, MARKER));

export const storeFolderAt = (root: string): Layer.Layer<StoreFolder, InputError | StoreError> =>
  Layer.effect(
    StoreFolder,
    Effect.gen(function* () {
      const toError = storeError(`open the store at ${root}`);
      const names = yield* attempt(() => (existsSync(root) ? readdirSync(root) : []), toError);
      if (!names.includes(MARKER) && !names.every((name) => OWN_NAME.test(name))) {
        const fix = "Point TITER_STORE at a store, or at a new or empty folder.";
        return yield* inputError({ file: root }, "this folder holds other files, and is not a store.", fix);
      }
      const path = join(root, MARKER);
      const read = (): ReturnType<typeof readMarker> => readMarker(existsSync(path) ? readFileSync(path, "utf8") : "");
      const mark = (): { readonly format: number; readonly id: string } => {
        const marker = { format: STORE_FORMAT, id: randomUUID() };
        mkdirSync(root, { recursive: true });
        chmodSync(root, 0o700);
        // Of several commands that make a store at once, all take the first one's id.
        writeDurably(path, `${JSON.stringify(marker)}\n`, names.includes(MARKER) ? renameSync : nameOnce);
        return Option.getOrElse(read(), () => marker);
      };
      const { format, id } = yield* attempt(() => Option.getOrElse(read(), mark), toError);
      if (format > STORE_FORMAT) return yield* newerFormat(path, format);
      const indexFolder = yield* indexFolderFor(root, id);
      const isShared = indexFolder !== root || names.includes("claims");
      yield* attempt(() => {
        if (!names.includes(".gitignore")) writeDurably(join(root, ".gitignore"), "*\n");
        for (const part of isShared ? [...PARTS, "claims"] : PARTS)
          if (!names.includes(part)) mkdirSync(join(root, part), { recursive: true });
      }, toError);
      const parts = Object.fromEntries(PARTS.map((part) => [part, join(root, part)])) as Parts;
      return { ...parts, id, root, indexFolder, isShared, claims: join(root, "claims") };
    }),
  );
