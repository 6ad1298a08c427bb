// Creates or opens the store's folder. Only its owner can read it, git ignores it, and store.json records its format.
import { randomUUID } from "node:crypto";
import { chmodSync, existsSync, mkdirSync, readdirSync, readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import * as Context from "effect/Context";
import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import * as Option from "effect/Option";
import * as Schema from "effect/Schema";
import { attempt } from "../base/attempt.ts";
import { type InputError, inputError } from "../base/errors.ts";
import { newerFormat } from "../base/versioned.ts";
import { linkIfAbsent, writeDurably } from "./durable-file.ts";
import { type StoreError, storeError } from "./errors.ts";
import { indexFolderFor } from "./index-location.ts";

const STORE_FORMAT = 1;
const MARKER = "store.json";
const SUBFOLDERS = [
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
/** The names that a store's folder may hold. Only the first release creates `shortcuts`. */
const OWN_NAME = new RegExp(
  `^(${[...SUBFOLDERS, "claims", "lock", "receipts", "shortcuts", "store\\.json.*", "index\\.sqlite.*", "lost\\+found", "\\.gitignore.*"].join("|")})$`,
);

const readMarker = Schema.decodeUnknownOption(
  Schema.parseJson(
    Schema.Struct({ format: Schema.Int, id: Schema.optionalWith(Schema.String, { default: () => "" }) }),
  ),
);

type Subfolders = Readonly<Record<(typeof SUBFOLDERS)[number], string>>;

export interface Folder extends Subfolders {
  /** The store's random id. It tells segments that were written here from those that were copied in. */
  readonly id: string;
  readonly root: string;
  /** Where the SQLite index is: the root, unless the index is kept outside the store. */
  readonly indexFolder: string;
  /**
   * Whether the store has ever been used with an index outside it. If so, no one index sees every change to the store.
   */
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
        // If several commands create the store at once, they all use the id that the first one wrote.
        writeDurably(path, `${JSON.stringify(marker)}\n`, names.includes(MARKER) ? renameSync : linkIfAbsent);
        return Option.getOrElse(read(), () => marker);
      };
      const { format, id } = yield* attempt(() => Option.getOrElse(read(), mark), toError);
      if (format > STORE_FORMAT) return yield* newerFormat(path, format);
      const indexFolder = yield* indexFolderFor(root, id);
      const isShared = indexFolder !== root || names.includes("claims");
      yield* attempt(() => {
        if (!names.includes(".gitignore")) writeDurably(join(root, ".gitignore"), "*\n");
        for (const subfolder of isShared ? [...SUBFOLDERS, "claims"] : SUBFOLDERS)
          if (!names.includes(subfolder)) mkdirSync(join(root, subfolder), { recursive: true });
      }, toError);
      const subfolders = Object.fromEntries(
        SUBFOLDERS.map((subfolder) => [subfolder, join(root, subfolder)]),
      ) as Subfolders;
      return { ...subfolders, id, root, indexFolder, isShared, claims: join(root, "claims") };
    }),
  );
