// Creates or opens the store's folder. Only its owner can read it, git ignores it, and store.json records its format.
import { randomUUID } from "node:crypto";
import {
  accessSync,
  chmodSync,
  constants,
  copyFileSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import * as Context from "effect/Context";
import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import * as Option from "effect/Option";
import * as Schema from "effect/Schema";
import type * as Scope from "effect/Scope";
import { attempt } from "../base/attempt.ts";
import { codeOf, type InputError, inputError } from "../base/errors.ts";
import { newerFormat } from "../base/versioned.ts";
import { readChecked, writeChecked } from "./checksum.ts";
import { linkIfAbsent, writeDurably } from "./durable-file.ts";
import { type StoreError, storeError } from "./errors.ts";
import { INDEX_FILE, indexFolderFor } from "./index-location.ts";

const STORE_FORMAT = 1;
const MARKER = "store.json";
/** A second copy of the id. With a wrong id, the store's own replies would count as new, and lose to pulled ones. */
const ID_COPY = `${MARKER}.id`;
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
  /**
   * Set only if the store is read-only. It is a private temporary folder, which takes a copy of the index and whatever
   * the command computes, and is deleted when the command ends.
   */
  readonly overlay?: string;
}

export class StoreFolder extends Context.Tag("StoreFolder")<StoreFolder, Folder>() {}

export const isStore = (root: string): boolean => existsSync(join(root, MARKER));

/** Call this before writing anything that must outlast the command. */
export const assertWritable = ({ root, overlay }: Folder): void => {
  if (overlay !== undefined) throw new Error(`the store at ${root} is read-only`);
};

const isReadOnly = (path: string): boolean => {
  try {
    accessSync(path, constants.W_OK);
    return false;
  } catch (cause) {
    return ["EROFS", "EACCES", "EPERM"].includes(codeOf(cause) ?? "");
  }
};

type Marker = { readonly format: number; readonly id: string };

/** Reads store.json. It writes the file if it is missing or damaged, unless the store is read-only. */
const markerOf = (root: string, isWritable: boolean): Marker => {
  const [path, copyPath] = [join(root, MARKER), join(root, ID_COPY)];
  const read = (): Marker | undefined =>
    Option.getOrUndefined(readMarker(existsSync(path) ? readFileSync(path, "utf8") : ""));
  const copied = readChecked(copyPath);
  const [existed, found] = [existsSync(path), read()];
  let marker = { format: found?.format ?? STORE_FORMAT, id: copied ?? found?.id ?? randomUUID() };
  if (!isWritable || marker.format > STORE_FORMAT) return marker;
  if (found?.id !== marker.id) {
    mkdirSync(root, { recursive: true });
    chmodSync(root, 0o700);
    // If several commands create the store at once, they all use the id that the first one wrote.
    writeDurably(path, `${JSON.stringify(marker)}\n`, existed ? renameSync : linkIfAbsent);
    marker = read() ?? marker;
  }
  if (copied === undefined) writeChecked(copyPath, marker.id);
  return marker;
};

const subfoldersIn = (parentOf: (subfolder: string) => string): Subfolders =>
  Object.fromEntries(SUBFOLDERS.map((subfolder) => [subfolder, join(parentOf(subfolder), subfolder)])) as Subfolders;

/** A new folder in the system's temporary folder. It is deleted when the scope closes. */
export const temporaryFolder = (
  toError: (cause: unknown) => StoreError = storeError("make a scratch folder"),
): Effect.Effect<string, StoreError, Scope.Scope> =>
  Effect.acquireRelease(
    attempt(() => mkdtempSync(join(tmpdir(), "titer-")), toError),
    (path) => Effect.sync(() => rmSync(path, { recursive: true, force: true })),
  );

/** The overlay also stands in for the subfolders that are missing, since an archive may leave out empty ones. */
const withOverlay = (folder: Folder, names: readonly string[]): Effect.Effect<Folder, StoreError, Scope.Scope> =>
  Effect.gen(function* () {
    const toError = storeError("make a temporary folder, which a read-only store needs");
    const overlay = yield* temporaryFolder(toError);
    yield* attempt(() => {
      for (const subfolder of SUBFOLDERS) mkdirSync(join(overlay, subfolder));
      for (const name of [INDEX_FILE, `${INDEX_FILE}-wal`].filter((each) =>
        existsSync(join(folder.indexFolder, each)),
      )) {
        copyFileSync(join(folder.indexFolder, name), join(overlay, name));
        chmodSync(join(overlay, name), 0o600);
      }
    }, toError);
    const isInStore = (name: string): boolean => names.includes(name) && name !== "writers" && name !== "partials";
    return {
      ...folder,
      ...subfoldersIn((name) => (isInStore(name) ? folder.root : overlay)),
      indexFolder: overlay,
      overlay,
    };
  });

export const storeFolderAt = (root: string): Layer.Layer<StoreFolder, InputError | StoreError> =>
  Layer.scoped(
    StoreFolder,
    Effect.gen(function* () {
      const toError = storeError(`open the store at ${root}`);
      const names = yield* attempt(() => (existsSync(root) ? readdirSync(root) : []), toError);
      if (!names.includes(MARKER) && !names.every((name) => OWN_NAME.test(name))) {
        const fix = "Point TITER_STORE at a store, or at a new or empty folder.";
        return yield* inputError({ file: root }, "this folder holds other files, and is not a store.", fix);
      }
      const isWritable = !names.includes(MARKER) || !isReadOnly(root);
      const { format, id } = yield* attempt(() => markerOf(root, isWritable), toError);
      if (format > STORE_FORMAT) return yield* newerFormat(join(root, MARKER), format);
      const indexFolder = yield* indexFolderFor(root, id);
      const isShared = indexFolder !== root || names.includes("claims");
      const folder = { ...subfoldersIn(() => root), id, root, indexFolder, isShared, claims: join(root, "claims") };
      if (!isWritable) return yield* withOverlay(folder, names);
      yield* attempt(() => {
        if (!names.includes(".gitignore")) writeDurably(join(root, ".gitignore"), "*\n");
        for (const subfolder of isShared ? [...SUBFOLDERS, "claims"] : SUBFOLDERS)
          if (!names.includes(subfolder)) mkdirSync(join(root, subfolder), { recursive: true });
      }, toError);
      return folder;
    }),
  );
